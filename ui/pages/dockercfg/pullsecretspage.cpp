#include "ui/pages/dockercfg/pullsecretspage.h"

#include "controllers/dockercfg/dockercfgcontroller.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"
#include "ui/detail/detailpanel.h"
#include "ui/pages/dockercfg/chainview.h"
#include "ui/table/rowtable.h"
#include "ui/theme/label.h"
#include "ui/widgets/banner.h"

#include <QAbstractButton>
#include <QBoxLayout>

namespace Pilothouse {
namespace {

using Dockercfg::Standing;

QString describe(const Dockercfg::RegistryWatch::Entry &entry)
{
    if (!entry.service)
        return entry.id.path() + (entry.isVisible ? u" (not found)"_s : u" (you may not read it)"_s);
    if (entry.service->urls({}).isEmpty())
        return entry.id.path() + u" (no cluster IP or no port)"_s;
    return u"%1 (%2, port %3)"_s.arg(entry.id.path(), entry.service->clusterIp).arg(entry.service->port);
}

ChainView::Link podsLink(const Result<QList<ObjectId>> &pods, bool isFed)
{
    QStringList names;
    for (const ObjectId &pod : pods.value_or(QList<ObjectId>()))
        names.append(pod.name);
    if (names.isEmpty())
        return {QObject::tr("Pods"), pods ? QObject::tr("none") : pods.error().message, State::Skipped};
    return {QObject::tr("Pods"), listed(names, 2), isFed ? State::Ready : State::Blocked};
}

QList<ChainView::Link> chainOf(const ObjectId &account, const Standing &standing, const Result<QList<ObjectId>> &pods)
{
    const auto linkFor = [](const QString &kind, const QString &name) {
        return name.isEmpty() ? ChainView::Link{kind, QObject::tr("none"), State::Skipped}
                              : ChainView::Link{kind, name};
    };
    const bool isBound = standing.pull && standing.pull->isBound;
    QList<ChainView::Link> links{
        linkFor(QObject::tr("Account"), account.name),
        linkFor(QObject::tr("Token"), isBound ? QObject::tr("bound to the Secret") : standing.tokenName),
        linkFor(QObject::tr("Pull Secret"), standing.pullName),
        podsLink(pods, standing.brokenAt() == Standing::Break::None)};
    if (standing.brokenAt() != Standing::Break::None) {
        ChainView::Link &broken = links[std::to_underlying(standing.brokenAt()) - 1];
        broken.state = State::Failed;
        broken.fault = standing.name();
    }
    return links;
}

} // namespace

PullSecretsPage::PullSecretsPage(const EmbeddedController &embedded, const Dockercfg::DockercfgController &controller)
    : ControllerPage(embedded)
    , m_controller(controller)
    , m_registries(new Label({}, Label::Tone::Muted))
    , m_offer(new Banner(u"offer"_s, this))
    , m_chain(new ChainView)
    , m_pods(new RowTable(Dockercfg::podColumns(), embedded.session.clock(), tr("Pods that are failing to pull")))
    , m_viewButtons(addSecondView(m_pods, tr("Accounts"), tr("Failing pulls")))
{
    m_registries->setObjectName(u"registries"_s);
    m_registries->makeParagraph();
    addStrip(m_registries);
    panel()->addAboveTabs(m_chain);

    connect(&embedded.reconciler, &Reconciler::rowsChanged, this, &PullSecretsPage::updatePods);
    connect(&embedded.reconciler, &Reconciler::statusChanged, this, [this] {
        showRegistries();
        showChain();
        offerToRewrite();
    });
    connect(m_pods, &RowTable::picked, this, &ControllerPage::select);
    connect(this, &ControllerPage::filterChanged, this, [this](const RowFilter &filter) {
        m_namespace = filter.namespaceName;
        m_pods->rows().setFilter(filter);
        updatePods({});
        offerToRewrite();
    });
    connect(this, &ControllerPage::selected, this, [this](const ObjectId &id) {
        m_selected = id;
        m_pods->select(id);
        if (!id.name.isEmpty())
            qobject_cast<QAbstractButton *>(m_viewButtons.at(id.type == podKind ? 1 : 0))->click();
        showChain();
    });
    connect(m_offer, &Banner::actionClicked, this, [this] {
        qobject_cast<QAbstractButton *>(m_viewButtons.first())->click();
        selectMany(staleInView());
    });
}

void PullSecretsPage::updatePods(const QList<ObjectId> &ids)
{
    QList<RowModel::Row> present;
    QList<ObjectId> gone;
    for (const ObjectId &id : ids) {
        const Decision row = reconciler().rows().value(id);
        if (row.id.type == podKind)
            present.append(row);
        else
            gone.append(id);
        if (m_controller.hasStaleUrls(id) && !row.plan.isEmpty())
            m_stale.insert(id);
        else
            m_stale.remove(id);
    }
    m_pods->rows().update(present, gone);
    m_pods->select(m_selected);
    m_viewButtons.last()->setProperty("text", tr("Failing pulls (%1)").arg(m_pods->model()->rowCount()));
}

void PullSecretsPage::showRegistries()
{
    QStringList services;
    for (const Dockercfg::RegistryWatch::Entry &entry : m_controller.registries()) {
        if (entry.service || entry.wasAskedFor || !entry.isVisible)
            services.append(describe(entry));
    }
    const QStringList &urls = m_controller.urls().urls;
    QStringList lines;
    if (!services.isEmpty())
        lines.append(tr("Registry: %1").arg(services.join(u", ")));
    if (!urls.isEmpty())
        lines.append(tr("URLs: %1").arg(listed(urls, 12)));
    else if (m_controller.urls().isComplete())
        lines.append(tr("No registry is known. Name its Service or its URL in the settings."));
    else
        lines.append(tr("Its URLs are not known. You can name them in the settings."));
    m_registries->setText(m_controller.status().isLoading() ? tr("Looking for registries…") : lines.join(u'\n'));
}

void PullSecretsPage::showChain()
{
    const std::optional<Standing> standing = m_controller.standingOf(m_selected);
    if (!standing || reconciler().rows().value(m_selected).uid.isEmpty()) {
        m_chain->setLinks({});
        return;
    }
    const ObjectId secret{secretKind, m_selected.namespaceName, standing->pullName};
    m_chain->setLinks(chainOf(m_selected, *standing, m_controller.podsUsing(secret)));
}

QList<ObjectId> PullSecretsPage::staleInView() const
{
    QList<ObjectId> ids = m_stale.values();
    ids.removeIf([this](const ObjectId &id) { return !RowFilter{m_namespace}.isInNamespace({id}); });
    return ids;
}

void PullSecretsPage::offerToRewrite()
{
    const qsizetype stale = staleInView().size();
    if (const Result<> allowed = m_controller.mayReconcile(); !allowed && m_controller.status().isLive())
        m_offer->present(allowed.error().message);
    else if (stale > 1)
        m_offer->present(tr("The pull Secrets of %1 accounts do not hold these URLs.").arg(stale),
                         tr("Review one plan"));
    else
        m_offer->present({});
}

} // namespace Pilothouse
