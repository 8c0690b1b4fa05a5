#include "ui/tabs/relatedtab.h"

#include "core/containers/podset.h"
#include "core/incidents/dependents.h"
#include "core/kube/kinds/consumer.h"
#include "core/kube/kinds/lineage.h"
#include "core/objects/kinds.h"
#include "core/objects/podspec.h"
#include "ui/tabs/detailtext.h"

#include <QBoxLayout>

namespace Pilothouse {
namespace {

constexpr qsizetype mostRelatedShown = 500;

Paragraph linkToObject(const ObjectId &id, const QString &note = {})
{
    return {{{id.type.kind + u' ' + id.path(), Span::Style::Link, QVariant::fromValue(id)},
             {note.isEmpty() ? note : u"  "_s + note, Span::Style::Muted}}};
}

QList<Paragraph> sectionOf(const QString &title, const QList<Paragraph> &lines)
{
    if (lines.size() <= mostRelatedShown)
        return lines.isEmpty() ? lines : heading(title) + lines;
    return heading(title) + lines.first(mostRelatedShown)
           + remark(RelatedTab::tr("And %1 more.").arg(lines.size() - mostRelatedShown));
}

QList<Paragraph> linksTo(const QList<ObjectId> &ids)
{
    QList<Paragraph> lines;
    for (const ObjectId &id : ids)
        lines.append(linkToObject(id));
    return lines;
}

Task<QList<Paragraph>> describeOwnRelations(Cluster *cluster, ObjectId id, StopToken stop)
{
    const Lineage lineage = co_await Lineage::of(cluster, id, stop);
    QList<Paragraph> text =
        sectionOf(RelatedTab::tr("Managed by"), lineage.manager ? linksTo({*lineage.manager}) : QList<Paragraph>());
    text += sectionOf(RelatedTab::tr("Owned by"), linksTo(lineage.owners));
    if (!PodSet::isDefinedFor(id.type) && id.type != cronJobKind)
        co_return text;

    PodSet pods(*cluster);
    if (id.type != podKind && id.type != cronJobKind)
        co_await pods.follow(id, stop);
    QList<Paragraph> podLines;
    for (const LivePodPtr &pod : pods.pods())
        podLines.append(linkToObject(pod->id, pod->isReady ? QString() : RelatedTab::tr("not ready")));

    const QJsonObject object = (co_await cluster->fetch(id, stop)).value_or(QJsonObject());
    QList<ObjectId> used = Consumer(id.type, object).used.values();
    if (const QString node = object.value(u"spec")[u"nodeName"].toString(); !node.isEmpty())
        used.append({nodeKind, {}, node});
    std::ranges::sort(used);
    co_return text + sectionOf(RelatedTab::tr("Pods"), podLines) + sectionOf(RelatedTab::tr("Uses"), linksTo(used));
}

QList<Paragraph> describeDependents(const Incidents::Dependents &dependents)
{
    QList<Paragraph> lines;
    for (const Incidents::Dependent &dependent : dependents.all)
        lines.append(linkToObject(dependent.id, dependent.how()));
    if (lines.isEmpty())
        lines = remark(RelatedTab::tr("Nothing that Pilothouse knows of."));
    if (!dependents.caveat.isEmpty())
        lines.prepend({{{dependents.caveat, Span::Style::Warning}}});
    return sectionOf(RelatedTab::tr("Used by"), lines);
}

} // namespace

RelatedTab::RelatedTab(Session &session)
    : m_session(session)
    , m_text(new DocumentView(u"related"_s, tr("Related objects")))
{
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_text);
    setFocusProxy(m_text);
    connect(m_text, &DocumentView::linkClicked, this, &ObjectTab::linkClicked);
}

void RelatedTab::clear()
{
    m_text->setParagraphs(remark(tr("Looking…")));
}

Task<> RelatedTab::load(StopToken stop)
{
    const ObjectId id = shown();
    Incidents::Tracer &tracer = m_session.tracer();
    tracer.start();
    const QList<Paragraph> own = co_await describeOwnRelations(&m_session.cluster(), id, stop);
    if (stop.stop_requested())
        co_return;
    m_text->setParagraphs(own + heading(tr("Used by")) + remark(tr("Looking…")));
    if (!co_await until(&tracer, &Incidents::Tracer::changed, [&tracer] { return tracer.isComplete(); }, stop))
        co_return;
    const Incidents::Dependents dependents = co_await dependentsOf(&m_session.cluster(), tracer.map(), id, stop);
    if (!stop.stop_requested())
        m_text->setParagraphs(own + describeDependents(dependents));
}

} // namespace Pilothouse
