#include "ui/tabs/dependentsview.h"

#include "core/incidents/dependents.h"
#include "ui/tabs/detailtext.h"

namespace Pilothouse {
namespace {

constexpr qsizetype maxShown = 500;

QList<Paragraph> describe(const Incidents::Dependents &dependents)
{
    QList<Paragraph> text;
    if (!dependents.caveat.isEmpty())
        text.append({{{dependents.caveat, Span::Style::Warning}}});
    for (const Incidents::Dependent &dependent : dependents.all.mid(0, maxShown)) {
        const ObjectId &id = dependent.id;
        text.append({{{id.type.kind + u' '}, {id.path(), Span::Style::Strong}}, Paragraph::Shape::Section});
        text += remark(dependent.how());
    }
    if (dependents.all.size() > maxShown)
        text += remark(DependentsView::tr("And %1 more.").arg(dependents.all.size() - maxShown));
    return dependents.all.isEmpty()
               ? text + remark(DependentsView::tr("Nothing that Pilothouse knows of depends on it."))
               : text;
}

} // namespace

DependentsView::DependentsView(Session &session)
    : DocumentView(u"dependents"_s, tr("What depends on it"))
    , m_session(session)
{
}

void DependentsView::present(const ObjectId &id)
{
    m_id = id;
    lookAgain();
}

void DependentsView::showEvent(QShowEvent *event)
{
    DocumentView::showEvent(event);
    lookAgain();
}

void DependentsView::lookAgain()
{
    m_load = std::make_unique<Scope>();
    setParagraphs(remark(tr("Looking…")));
    if (isVisible())
        load(m_load->token());
}

Task<> DependentsView::load(StopToken stop)
{
    Incidents::Tracer &tracer = m_session.tracer();
    tracer.start();
    if (!co_await until(&tracer, &Incidents::Tracer::changed, [&tracer] { return tracer.isComplete(); }, stop))
        co_return;
    const Incidents::Dependents dependents = co_await dependentsOf(&m_session.cluster(), tracer.map(), m_id, stop);
    if (!stop.stop_requested())
        setParagraphs(describe(dependents));
}

} // namespace Pilothouse
