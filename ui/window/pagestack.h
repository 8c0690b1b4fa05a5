#pragma once

#include "ui/window/history.h"
#include "ui/window/workspace.h"

#include <QWidget>

class QStackedWidget;

namespace Pilothouse {

class Page;
class Repository;
class Sidebar;

/// The sidebar and the pages of one session. A page is made when it is first shown.
class PageStack : public QWidget
{
    Q_OBJECT

public:
    PageStack(Session &session, Workspace &workspace, Repository &repository);

    [[nodiscard]] Page *current() const;
    /// \a name is a controller's, "checkout", "overview" or "activity". An unknown one shows the Overview.
    void showPage(const QString &name);
    /// On the page that says most of it: its controller's, or else the Overview.
    void showObject(const ObjectId &id);
    void setNamespace(const QString &name);
    [[nodiscard]] const QList<QAction *> &pageActions() const { return m_pageActions; }

    /// -1 is back, and 1 forward.
    [[nodiscard]] bool canGo(int steps) const { return m_history.canGo(steps); }
    void go(int steps);
    void setPanelWidth(int width) { m_panelWidth = width; }

signals:
    /// To another page, or another object.
    void moved();
    void panelResized(int width);
    /// An object was asked for that the chosen namespace would hide.
    void allNamespacesRequested();
    void repositoryRequested();

private:
    struct Entry
    {
        QString name;
        std::function<Page *()> make;
        Page *page = nullptr;
    };

    void addEntry(const QString &name, const QString &title, std::function<Page *()> make);
    [[nodiscard]] int rowOf(const QString &name) const;
    void showRow(int row);
    void showOn(const Reconciler *own, const ObjectId &id);
    void visit(const Visit &visit);
    void noteVisit();
    Page *makeOverview();
    Page *makeCheckout();
    void countFailures();
    void countCheckoutFailures();

    Session &m_session;
    Repository &m_repository;
    QList<Entry> m_entries;
    QList<QAction *> m_pageActions;
    QString m_namespace;
    History m_history;
    bool m_isTravelling = false;
    int m_panelWidth = 0;
    Sidebar *m_sidebar;
    QStackedWidget *m_pages;
};

} // namespace Pilothouse
