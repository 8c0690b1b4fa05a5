#include "ui/window/pagestack.h"

#include "controllers/kustomizations/kustomizationcontroller.h"
#include "ui/activity/activitypage.h"
#include "ui/checkout/checkoutpage.h"
#include "ui/checkout/repository.h"
#include "ui/kustomizations/kustomizationspage.h"
#include "ui/overview/inspector.h"
#include "ui/overview/overviewpage.h"
#include "ui/page/controllerpage.h"
#include "ui/window/sidebar.h"

#include <QAction>
#include <QBoxLayout>
#include <QScopedValueRollback>
#include <QShortcut>
#include <QStackedWidget>

namespace Pilothouse {

PageStack::PageStack(Session &session, Workspace &workspace, Repository &repository)
    : m_session(session)
    , m_repository(repository)
    , m_sidebar(new Sidebar)
    , m_pages(new QStackedWidget)
{
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_sidebar);
    layout->addWidget(m_pages, 1);
    setFocusProxy(m_sidebar);

    addEntry(u"overview"_s, tr("Overview"), [this] { return makeOverview(); });
    for (Reconciler *reconciler : session.mainReconcilers()) {
        addEntry(reconciler->info().name, reconciler->info().title,
                 [this, &workspace, reconciler] { return workspace.makePage(m_session, *reconciler).release(); });
        connect(reconciler, &Reconciler::statusChanged, this, &PageStack::countFailures);
    }
    addEntry(CheckoutPage::name, tr("Checkout"), [this] { return makeCheckout(); });
    addEntry(u"activity"_s, tr("Activity"), [&workspace] { return new ActivityPage(workspace.journal()); });

    countCheckoutFailures();
    connect(&repository, &Repository::changed, this, &PageStack::countCheckoutFailures);
    connect(m_sidebar, &QListWidget::currentRowChanged, this, &PageStack::showRow);
    new QShortcut(QKeySequence::Find, this, this, [this] { current()->focusFilter(); });
}

Page *PageStack::current() const
{
    return qobject_cast<Page *>(m_pages->currentWidget());
}

void PageStack::showPage(const QString &name)
{
    m_sidebar->setCurrentRow(std::max(rowOf(name), 0));
}

void PageStack::showObject(const ObjectId &id)
{
    showOn(authorityOn(m_session, id), id);
}

void PageStack::showOn(const Reconciler *own, const ObjectId &id)
{
    if (!m_namespace.isEmpty() && id.namespaceName != m_namespace)
        emit allNamespacesRequested();
    visit({own ? own->info().name : u"overview"_s, id});
    noteVisit();
}

void PageStack::go(int steps)
{
    if (!canGo(steps))
        return;
    visit(m_history.go(steps));
    emit moved();
}

void PageStack::visit(const Visit &visit)
{
    const QScopedValueRollback travelling(m_isTravelling, true);
    showPage(visit.page);
    if (!visit.object.name.isEmpty())
        current()->select(visit.object);
}

void PageStack::noteVisit()
{
    if (m_isTravelling)
        return;
    m_history.note({current()->objectName(), current()->shown()});
    emit moved();
}

void PageStack::setNamespace(const QString &name)
{
    m_namespace = name;
    m_session.cluster().addKnownNamespace(name);
    for (const Entry &entry : std::as_const(m_entries)) {
        if (entry.page)
            entry.page->setNamespace(name);
    }
    countFailures();
}

void PageStack::addEntry(const QString &name, const QString &title, std::function<Page *()> make)
{
    const int row = m_sidebar->count();
    m_entries.append({name, std::move(make)});
    m_sidebar->addItem(title);
    const QKeySequence keys(u"Ctrl+%1"_s.arg(row + 1));
    m_sidebar->item(row)->setToolTip(keys.toString(QKeySequence::NativeText));
    QAction *action = m_pageActions.emplaceBack(new QAction(title, this));
    action->setShortcut(keys);
    connect(action, &QAction::triggered, this, [this, row] { m_sidebar->setCurrentRow(row); });
}

int PageStack::rowOf(const QString &name) const
{
    const auto found = std::ranges::find(m_entries, name, &Entry::name);
    return found == m_entries.cend() ? -1 : static_cast<int>(found - m_entries.cbegin());
}

void PageStack::showRow(int row)
{
    Entry &entry = m_entries[row];
    if (!entry.page) {
        entry.page = entry.make();
        if (auto *kustomizations = qobject_cast<KustomizationsPage *>(entry.page))
            kustomizations->offerToApplyFrom(m_repository);
        entry.page->setNamespace(m_namespace);
        m_pages->addWidget(entry.page);
        connect(entry.page, &Page::selected, this, &PageStack::noteVisit);
        connect(entry.page, &Page::panelResized, this, &PageStack::panelResized);
    }
    entry.page->setPanelWidth(m_panelWidth);
    m_pages->setCurrentWidget(entry.page);
    entry.page->activate();
    noteVisit();
}

Page *PageStack::makeOverview()
{
    auto *overview = new OverviewPage(m_session);
    connect(overview, &OverviewPage::openRequested, this,
            [this](const ObjectId &id) { showOn(m_session.reconcilerOf(id), id); });
    return overview;
}

Page *PageStack::makeCheckout()
{
    auto *page = new CheckoutPage(m_repository, m_session.reconciler(Flux::KustomizationController::describe().name));
    connect(page, &CheckoutPage::openRequested, this, &PageStack::repositoryRequested);
    return page;
}

void PageStack::countFailures()
{
    for (const Reconciler *reconciler : m_session.mainReconcilers()) {
        const Tally tally = reconciler->tally(m_namespace);
        // Zero is a claim that all is well, which needs rows, all decided from live data.
        const bool isKnown =
            tally.failing > 0
            || (tally.rows > 0 && reconciler->isSettled() && reconciler->controller().status().isLive());
        m_sidebar->setFailureCount(rowOf(reconciler->info().name),
                                   isKnown ? std::optional(tally.failing) : std::nullopt);
    }
}

void PageStack::countCheckoutFailures()
{
    const Flux::LiveCheckout *checkout = m_repository.checkout();
    const QList<Flux::Row> rows = checkout ? checkout->report().listedRows() : QList<Flux::Row>();
    const auto count = static_cast<int>(std::ranges::count_if(rows, isFailing, &Node::state));
    const bool isKnown = count > 0 || (!rows.isEmpty() && std::ranges::count(rows, State::Pending, &Node::state) == 0);
    m_sidebar->setFailureCount(rowOf(CheckoutPage::name), isKnown ? std::optional(count) : std::nullopt);
}

} // namespace Pilothouse
