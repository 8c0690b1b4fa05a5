#pragma once

#include "app/features/consolepages.h"
#include "app/features/features.h"

#include "controllers/kustomizations/programs/program.h"
#include "tests/support/testing.h"
#include "ui/pages/graph/graphview.h"
#include "ui/shell/mainwindow.h"
#include "ui/shell/navigation/sidebar.h"

#include <QAbstractButton>
#include <QLabel>
#include <QMenu>
#include <QTabBar>
#include <QTemporaryDir>
#include <QTextEdit>
#include <QTreeView>

/// The real window, worked by clicks and keys. It finds only what a user could see.
class WindowDriver
{
public:
    /// \a home holds the file "kubeconfig", and gets the settings and the journal.
    static std::unique_ptr<Workspace> workspaceIn(const QTemporaryDir &home)
    {
        const Workspace::Places places{{{home.filePath("kubeconfig")}}, home.filePath("settings.json"), home.path()};
        return std::make_unique<Workspace>(places, Settings::load(places.settingsFile, tunables()).value(), tunables(),
                                           TunableValues{{"editor", home.filePath("my-editor")}});
    }

    static std::unique_ptr<ConsolePages> pagesFor(Workspace &workspace, const WindowStart &start = {})
    {
        Flux::BuildOptions options{Flux::findProgram("kustomize"), Flux::findProgram("helm")};
        options.fetching.isOffline = true;
        return std::make_unique<ConsolePages>(workspace, options, start);
    }

    WindowDriver(const QTemporaryDir &home, const WindowStart &start)
        : m_workspace(workspaceIn(home))
        , m_pages(pagesFor(*m_workspace, start).release())
        , window(*m_workspace, std::unique_ptr<PageCatalog>(m_pages), start.place())
    {
        window.resize(1280, 720);
        window.show();
        QVERIFY(QTest::qWaitForWindowActive(&window));
        EVENTUALLY(window.isSettled());
    }

    template<typename Widget = QWidget>
    [[nodiscard]] Widget *find(const QString &name = {}) const
    {
        const QList<Widget *> all =
            name.isEmpty() ? window.findChildren<Widget *>() : window.findChildren<Widget *>(name);
        const auto visible = std::ranges::find_if(all, &QWidget::isVisible);
        return visible == all.end() ? nullptr : *visible;
    }

    /// All the text that the named widget shows; empty if it is not in view.
    [[nodiscard]] QString text(const QString &name) const
    {
        const QWidget *widget = find(name);
        if (!widget)
            return {};
        QString shown = widget->property("text").toString() + widget->property("plainText").toString();
        for (const QLabel *label : widget->findChildren<QLabel *>())
            shown += label->isVisible() ? label->text() : QString();
        return shown;
    }

    [[nodiscard]] const Repository &repository() const { return m_pages->repository(); }
    [[nodiscard]] Workspace &workspace() const { return *m_workspace; }
    [[nodiscard]] Journal &journal() const { return m_workspace->journal(); }

    [[nodiscard]] bool canClick(const QString &name) const { return find(name) && find(name)->isEnabled(); }

    void click(const QString &name) const
    {
        QVERIFY2(QTest::qWaitFor([&] { return canClick(name); }, waitLimit), qPrintable(name + " cannot be clicked"));
        QTest::mouseClick(find(name), Qt::LeftButton);
    }

    /// Types into the palette, and takes the first match once that is \a title.
    static void goIn(QWidget &target, const QString &words, const QString &title)
    {
        // With no window manager, the end of the last popup is still under way, and would close this one.
        QCoreApplication::processEvents();
        target.activateWindow();
        EVENTUALLY(QApplication::activeWindow() == &target);
        QTest::keyClick(&target, Qt::Key_K, Qt::ControlModifier);
        QWidget *palette = QApplication::activePopupWidget();
        QVERIFY(palette);
        QTest::keyClicks(palette->focusWidget(), words);
        EVENTUALLY_EQUAL(palette->findChild<QTreeView *>()->currentIndex().data(), title);
        QTest::keyClick(palette->focusWidget(), Qt::Key_Return);
        QCoreApplication::sendPostedEvents();
    }

    void go(const QString &words, const QString &title) { goIn(window, words, title); }

    void unlock() const
    {
        click("lock");
        click("confirm");
        // With no window manager, nothing gives the focus back after a dialog.
        find("lock")->activateWindow();
        EVENTUALLY(QApplication::activeWindow() == &window);
    }

    [[nodiscard]] QModelIndex sidebarEntry(const QString &title) const { return rowOf(find<Sidebar>(), 0, title); }
    [[nodiscard]] QVariant failureCount(const QString &title) const
    {
        return sidebarEntry(title).data(Sidebar::failureCountRole);
    }

    void openPage(const QString &title) const
    {
        clickOn(find<Sidebar>(), sidebarEntry(title));
        EVENTUALLY(window.isSettled());
    }

    void openTab(int index) const
    {
        auto *tabs = find<QTabBar>();
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
    }

    void openTab(const QString &title) const
    {
        auto *tabs = find<QTabBar>();
        int index = 0;
        while (index < tabs->count() && tabs->tabText(index) != title)
            ++index;
        QVERIFY2(index < tabs->count() && tabs->isTabVisible(index), qPrintable("There is no tab " + title));
        // It may be scrolled out of view, and the keys reach it all the same.
        while (tabs->currentIndex() != index)
            QTest::keyClick(tabs, tabs->currentIndex() < index ? Qt::Key_Right : Qt::Key_Left);
    }

    /// On the link that holds \a words, in the named document.
    void clickLink(const QString &name, const QString &words) const
    {
        auto *view = find<QTextEdit>(name);
        QTextCursor link = view->document()->find(words);
        QVERIFY2(!link.isNull(), qPrintable(lackOf(view->toPlainText(), words)));
        link.setPosition(link.selectionStart() + 3);
        view->setTextCursor(link);
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->cursorRect(link).center());
    }

    [[nodiscard]] QTreeView *table() const { return find<QTreeView>("table"); }
    void clickRow(const QString &name) const { clickOn(table(), rowOf(table(), 1, name)); }

    [[nodiscard]] QStringList column(int number) const
    {
        QStringList cells;
        for (int row = 0; table() && row < table()->model()->rowCount(); ++row)
            cells.append(table()->model()->index(row, number).data().toString());
        return cells;
    }

    /// Empty if the table has no such heading.
    [[nodiscard]] QStringList columnNamed(const QString &heading) const
    {
        for (int number = 0; table() && number < table()->model()->columnCount(); ++number) {
            if (table()->model()->headerData(number, Qt::Horizontal) == heading && !table()->isColumnHidden(number))
                return column(number);
        }
        return {};
    }

    /// From the panel's Actions menu.
    void takeAction(const QString &label) const
    {
        EVENTUALLY(find("actions"));
        QTest::keyClick(find("actions"), 'a');
        auto *menu = find<QMenu>("objectMenu");
        QVERIFY(menu);
        for (QAction *action : menu->actions()) {
            if (action->text().section('\t', 0, 0) != label)
                continue;
            menu->setActiveAction(action);
            QTest::keyClick(menu, Qt::Key_Return);
            return;
        }
        QFAIL(qPrintable("There is no action " + label));
    }

    [[nodiscard]] GraphView *graph() const { return find<GraphView>(); }

    [[nodiscard]] QMap<QString, const NodeItem *> nodes() const
    {
        QMap<QString, const NodeItem *> byName;
        QList<const NodeItem *> all;
        for (QGraphicsItem *item : graph() ? graph()->items() : QList<QGraphicsItem *>()) {
            if (const auto *node = qgraphicsitem_cast<NodeItem *>(item))
                all.append(node);
        }
        // A release is often named like its Kustomization.
        std::ranges::stable_partition(all,
                                      [](const NodeItem *node) { return node->node().id.type.kind != "HelmRelease"; });
        for (const NodeItem *node : all) {
            const ObjectId &id = node->node().id;
            byName.insert(byName.contains(id.name) && id.type.kind == "HelmRelease" ? "release " + id.name : id.name,
                          node);
        }
        return byName;
    }

    [[nodiscard]] QStringList nodesWhere(const std::function<bool(const NodeItem *)> &holds) const
    {
        QMap<QString, const NodeItem *> all = nodes();
        all.removeIf([&holds](auto entry) { return !holds(entry.value()); });
        return all.keys();
    }

    [[nodiscard]] QStringList litNodes() const
    {
        return nodesWhere([](const NodeItem *node) { return node->emphasis() >= Emphasis::Lit; });
    }

    [[nodiscard]] State stateOf(const QString &name) const { return nodes().value(name)->node().state; }

    void clickNode(const QString &name) const
    {
        QVERIFY(nodes().contains(name));
        QTest::keyClick(graph(), Qt::Key_0);
        QTest::mouseClick(graph()->viewport(), Qt::LeftButton, {},
                          graph()->mapFromScene(nodes().value(name)->box().center()));
    }

private:
    static QModelIndex rowOf(const QAbstractItemView *view, int column, const QString &text)
    {
        return view->model()
            ->match(view->model()->index(0, column), Qt::DisplayRole, text, 1, Qt::MatchExactly)
            .value(0);
    }

    static void clickOn(QAbstractItemView *view, const QModelIndex &index)
    {
        QVERIFY(index.isValid());
        view->scrollTo(index);
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(index).center());
    }

    std::unique_ptr<Workspace> m_workspace;
    ConsolePages *m_pages; ///< The window owns them.

public:
    MainWindow window;
};
