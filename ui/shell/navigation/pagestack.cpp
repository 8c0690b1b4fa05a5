#include "ui/shell/navigation/pagestack.h"

#include "ui/shell/navigation/sidebar.h"

#include <QAction>
#include <QBoxLayout>
#include <QScopedValueRollback>
#include <QShortcut>
#include <QStackedWidget>

namespace Pilothouse {

PageStack::PageStack(Session &session, std::vector<PageDescription> descriptions)
    : m_session(session)
    , m_descriptions(std::move(descriptions))
    , m_sidebar(new Sidebar)
    , m_pages(new QStackedWidget)
{
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_sidebar);
    layout->addWidget(m_pages, 1);
    setFocusProxy(m_sidebar);

    for (const PageDescription &description : m_descriptions)
        addRow(description.title);
    countFailures();

    connect(&session, &Session::statusChanged, this, &PageStack::countFailures);
    connect(m_sidebar, &QListWidget::currentRowChanged, this, &PageStack::showRow);
    new QShortcut(QKeySequence::Find, this, this, [this] { current()->focusFilter(); });
}

Page *PageStack::current() const
{
    return qobject_cast<Page *>(m_pages->currentWidget());
}

void PageStack::showPage(const QString &view)
{
    {
        // The page's usual section is no step on the way.
        const QScopedValueRollback travelling(m_isTravelling, true);
        m_sidebar->setCurrentRow(std::max(rowOf(view.section(u'/', 0, 0)), 0));
        if (view.contains(u'/'))
            current()->showSection(view.section(u'/', 1));
    }
    noteVisit();
}

void PageStack::showKind(const QString &name)
{
    showPage(pageOfKinds() + u'/' + name);
}

QString PageStack::pageOfKinds() const
{
    const auto found = std::ranges::find_if(m_descriptions, &PageDescription::showsAnyKind);
    return (found == m_descriptions.cend() ? m_descriptions.front() : *found).name;
}

void PageStack::showObject(const ObjectId &id)
{
    showOn(m_session.authorityOn(id), id);
}

void PageStack::showOnOwnPage(const ObjectId &id)
{
    if (const Reconciler *own = m_session.reconcilerOf(id)) {
        showOn(own, id);
        return;
    }
    visit({pageOfKinds(), id});
    noteVisit();
}

void PageStack::showOn(const Reconciler *own, const ObjectId &id)
{
    if (!m_namespace.isEmpty() && !id.namespaceName.isEmpty() && id.namespaceName != m_namespace)
        emit allNamespacesRequested();
    const Node node = m_session.tracer().map().graph().nodes().value(id, {id, State::Ready});
    const bool isServed = std::ranges::contains(m_session.cluster().discovery().known(), id.type, &ApiResource::type);
    const bool staysAmongKinds = current()->objectName() == pageOfKinds() && !node.missing;
    const bool goesToItsKind = isServed && (!isFailing(node.state) || staysAmongKinds);
    const QString other = goesToItsKind ? pageOfKinds() : m_descriptions.front().name;
    visit({own ? own->info().name : other, id});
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
    m_history.note({current()->view(), current()->shown()});
    emit moved();
}

void PageStack::setNamespace(const QString &name)
{
    m_namespace = name;
    m_session.cluster().addKnownNamespace(name);
    for (Page *page : std::as_const(m_pageInRow))
        page->setNamespace(name);
    countFailures();
}

void PageStack::addRow(const QString &title)
{
    const int row = m_sidebar->count();

    m_sidebar->addItem(title);
    const QKeySequence keys(row < 9 ? u"Ctrl+%1"_s.arg(row + 1) : QString());
    m_sidebar->item(row)->setToolTip(keys.toString(QKeySequence::NativeText));
    QAction *action = m_pageActions.emplaceBack(new QAction(title, this));
    action->setShortcut(keys);
    connect(action, &QAction::triggered, this, [this, row] { m_sidebar->setCurrentRow(row); });
}

int PageStack::rowOf(const QString &name) const
{
    const auto found = std::ranges::find(m_descriptions, name, &PageDescription::name);
    return found == m_descriptions.cend() ? -1 : static_cast<int>(found - m_descriptions.cbegin());
}

void PageStack::showRow(int row)
{
    Page *&page = m_pageInRow[row];
    if (!page) {
        page = m_descriptions.at(row).make().release();
        page->setNamespace(m_namespace);
        m_pages->addWidget(page);
        connect(page, &Page::selected, this, &PageStack::noteVisit);
        connect(page, &Page::panelResized, this, &PageStack::panelResized);
        connect(page, &Page::objectRequested, this, &PageStack::showObject);
        connect(page, &Page::ownPageRequested, this, &PageStack::showOnOwnPage);
    }
    page->setPanelWidth(m_panelWidth);
    m_pages->setCurrentWidget(page);
    page->activate();
    noteVisit();
}

void PageStack::countFailures()
{
    for (const PageDescription &description : m_descriptions) {
        if (description.countFailures)
            m_sidebar->setFailureCount(rowOf(description.name), description.countFailures(m_namespace));
    }
}

} // namespace Pilothouse
