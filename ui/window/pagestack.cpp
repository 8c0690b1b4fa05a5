#include "ui/window/pagestack.h"

#include "controllers/kustomizations/kustomizationcontroller.h"
#include "ui/activity/activitypage.h"
#include "ui/checkout/checkoutpage.h"
#include "ui/checkout/repository.h"
#include "ui/overview/overviewpage.h"
#include "ui/page/controllerpage.h"
#include "ui/window/sidebar.h"

#include <QBoxLayout>
#include <QShortcut>
#include <QStackedWidget>

namespace Pilothouse {

PageStack::PageStack(Session &session, Workspace &workspace, Repository &repository)
    : m_session(session)
    , m_sidebar(new Sidebar)
    , m_pages(new QStackedWidget)
{
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_sidebar);
    layout->addWidget(m_pages, 1);
    setFocusProxy(m_sidebar);

    auto *overview = new OverviewPage(session);
    addPage(overview);
    for (Reconciler *reconciler : session.reconcilers()) {
        addPage(workspace.makePage(session, *reconciler).release());
        connect(reconciler, &Reconciler::statusChanged, this, &PageStack::countFailures);
    }
    auto *checkout = new CheckoutPage(repository, session.reconciler(Flux::KustomizationController::describe().name));
    addPage(checkout);
    addPage(new ActivityPage(workspace.journal()));

    const auto countCheckoutFailures = [this, checkout, &repository] {
        const QList<Flux::Row> rows =
            repository.checkout() ? repository.checkout()->report().listedRows() : QList<Flux::Row>();
        const auto count = static_cast<int>(std::ranges::count_if(rows, isFailing, &Node::state));
        const bool isKnown =
            count > 0 || (!rows.isEmpty() && std::ranges::count(rows, State::Pending, &Node::state) == 0);
        m_sidebar->setFailureCount(m_pages->indexOf(checkout), isKnown ? std::optional(count) : std::nullopt);
    };
    countCheckoutFailures();
    connect(&repository, &Repository::changed, this, countCheckoutFailures);
    connect(checkout, &CheckoutPage::openRequested, this, &PageStack::repositoryRequested);

    connect(overview, &OverviewPage::openRequested, this, [this](const QString &controller, const ObjectId &id) {
        showPage(controller);
        m_pages->findChild<ControllerPage *>(controller)->select(id);
    });
    connect(m_sidebar, &QListWidget::currentRowChanged, this, [this](int row) {
        m_pages->setCurrentIndex(row);
        current()->activate();
        emit currentChanged();
    });
    new QShortcut(QKeySequence::Find, this, this, [this] { current()->focusFilter(); });
}

Page *PageStack::current() const
{
    return qobject_cast<Page *>(m_pages->currentWidget());
}

void PageStack::showPage(const QString &name)
{
    const int row = m_pages->indexOf(m_pages->findChild<Page *>(name, Qt::FindDirectChildrenOnly));
    m_sidebar->setCurrentRow(name.isEmpty() || row < 0 ? 1 : row);
}

void PageStack::setNamespace(const QString &name)
{
    m_namespace = name;
    m_session.cluster().addKnownNamespace(name);
    for (Page *page : pages())
        page->setNamespace(name);
    countFailures();
}

void PageStack::addPage(Page *page)
{
    const int row = m_pages->addWidget(page);
    m_sidebar->addItem(page->title());
    const QKeySequence keys(u"Ctrl+%1"_s.arg(row + 1));
    m_sidebar->item(row)->setToolTip(keys.toString(QKeySequence::NativeText));
    new QShortcut(keys, this, this, [this, row] { m_sidebar->setCurrentRow(row); });
}

QList<Page *> PageStack::pages() const
{
    return m_pages->findChildren<Page *>(Qt::FindDirectChildrenOnly);
}

void PageStack::countFailures()
{
    for (Page *page : pages()) {
        const Reconciler *reconciler = m_session.reconciler(page->objectName());
        if (!reconciler)
            continue;
        const RowFilter filter{m_namespace};
        const auto fails = [&filter](const Decision &row) {
            return !row.missing && isFailing(row.state) && filter.isInNamespace(row);
        };
        const auto count = static_cast<int>(std::ranges::count_if(reconciler->rows(), fails));
        // Zero is a claim that all is well, which needs rows, all decided from live data.
        const bool hasRows =
            std::ranges::any_of(reconciler->rows(), [&filter](const Node &row) { return filter.isInNamespace(row); });
        const bool isKnown =
            count > 0 || (hasRows && reconciler->isSettled() && reconciler->controller().status().isLive());
        m_sidebar->setFailureCount(m_pages->indexOf(page), isKnown ? std::optional(count) : std::nullopt);
    }
}

} // namespace Pilothouse
