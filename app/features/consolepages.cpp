#include "app/features/consolepages.h"

#include "app/features/features.h"
#include "controllers/kustomizations/kustomizationcontroller.h"
#include "ui/pages/activity/activitypage.h"
#include "ui/pages/checkout/checkoutpage.h"
#include "ui/pages/fleet/fleetpage.h"
#include "ui/pages/overview/overviewpage.h"
#include "ui/pages/release/fluxdetails.h"
#include "ui/pages/repository/repositoryactions.h"
#include "ui/pages/resources/resourcespage.h"
#include "ui/pages/timeline/timelinepage.h"

namespace Pilothouse {

MainWindow::Place WindowStart::place() const
{
    const bool isAboutRepository =
        !repository.entry.isEmpty() && (view.isEmpty() || view == Flux::KustomizationController::describe().name);
    return {context, namespaceName, isAboutRepository ? CheckoutPage::name : view};
}

QStringList ConsolePages::names()
{
    return controllerNames() + QStringList{CheckoutPage::name, OverviewPage::name, ResourcesPage::name,
                                           ActivityPage::name, TimelinePage::name, FleetPage::name};
}

ConsolePages::ConsolePages(Workspace &workspace, Flux::BuildOptions options, const WindowStart &start)
    : m_workspace(workspace)
    , m_repository(workspace, std::move(options))
{
    m_repository.setBase(start.base);
    if (!start.repository.entry.isEmpty())
        m_repository.open(start.repository);
    connect(&m_repository, &Repository::changed, this, &PageCatalog::changed);
    connect(&m_repository, &Repository::failed, this, &PageCatalog::failed);
}

std::vector<PageDescription> ConsolePages::install(Session &session)
{
    std::vector<PageDescription> pages;
    const Inspector::Furnisher furnish = std::bind_front(addFluxDetails, std::ref(session), std::ref(m_repository));
    pages.push_back({OverviewPage::name, tr("Overview"),
                     [&session, furnish] { return std::make_unique<OverviewPage>(session, furnish); }});

    const auto makeResources = [this, &session, furnish] {
        return std::make_unique<ResourcesPage>(session, m_workspace, furnish);
    };
    pages.push_back(
        {.name = ResourcesPage::name, .title = tr("Resources"), .make = makeResources, .showsAnyKind = true});

    const TunableValues values = m_workspace.optionsFor(session.cluster().config());
    for (const Feature &feature : features()) {
        const Feature::Installed installed = feature.install(session, values);
        const EmbeddedController embedded{m_workspace, session, installed.reconciler, feature.tunables,
                                          installed.reconfigure};
        pages.push_back(
            PageDescription::of(embedded, std::bind_front(installed.makePage, embedded, std::ref(m_repository))));
    }

    pages.push_back(describeCheckout(&session));
    pages.push_back({ActivityPage::name, tr("Activity"),
                     [this, &session] { return std::make_unique<ActivityPage>(m_workspace.journal(), session); }});
    session.timeline().enable();
    pages.push_back(
        {TimelinePage::name, tr("Timeline"), [&session] { return std::make_unique<TimelinePage>(session); }});
    const auto makeFleet = [this] {
        auto page = std::make_unique<FleetPage>(m_workspace);
        connect(page.get(), &FleetPage::windowRequested, this, &PageCatalog::windowRequested);
        return page;
    };
    pages.push_back({FleetPage::name, tr("Fleet"), makeFleet});
    return pages;
}

std::optional<PageDescription> ConsolePages::pageWithoutCluster()
{
    if (m_repository.isOpening() || !m_repository.folder().isEmpty() || !m_repository.outcome())
        return describeCheckout(nullptr);
    return std::nullopt;
}

void ConsolePages::startOn(const QString &name)
{
    if (name == CheckoutPage::name)
        m_repository.resume();
}

void ConsolePages::addFileActions(QMenu &menu)
{
    m_actions = new RepositoryActions(m_repository, menu);
    connect(m_actions, &RepositoryActions::opened, this, [this] { emit pageRequested(CheckoutPage::name); });
}

PageDescription ConsolePages::describeCheckout(Session *session)
{
    const auto make = [this, session] {
        Reconciler *kustomizations =
            session ? session->reconciler(Flux::KustomizationController::describe().name) : nullptr;
        auto page = std::make_unique<CheckoutPage>(m_repository, kustomizations);
        m_repository.setClusterCrds(session ? new Flux::ClusterCrds(session->cluster(), page.get()) : nullptr);
        connect(page.get(), &CheckoutPage::openRequested, m_actions, &RepositoryActions::askForFolder);
        return page;
    };
    const auto countFailures = [this](const QString & /*namespaceName*/) { return m_repository.failureCount(); };
    return {CheckoutPage::name, tr("Checkout"), make, countFailures};
}

} // namespace Pilothouse
