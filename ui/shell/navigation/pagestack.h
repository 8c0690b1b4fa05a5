#pragma once

#include "ui/page/pagecatalog.h"
#include "ui/shell/navigation/history.h"

#include <QWidget>

class QStackedWidget;

namespace Pilothouse {

class Sidebar;

/// The sidebar and the pages of one session. A page is made when it is first shown.
class PageStack : public QWidget
{
    Q_OBJECT

public:
    PageStack(Session &session, std::vector<PageDescription> descriptions);

    [[nodiscard]] Page *current() const;
    [[nodiscard]] const std::vector<PageDescription> &descriptions() const { return m_descriptions; }
    /// As --view takes it. An unknown one shows the first page.
    void showPage(const QString &view);
    void showKind(const QString &name);
    /// On the page that says most of it: its controller's; else the first if it is failing; else that of its kind.
    void showObject(const ObjectId &id);
    void setNamespace(const QString &name);
    void countFailures();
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

private:
    void addRow(const QString &title);
    [[nodiscard]] int rowOf(const QString &name) const;
    [[nodiscard]] QString pageOfKinds() const;
    void showRow(int row);
    void showOnOwnPage(const ObjectId &id);
    void showOn(const Reconciler *own, const ObjectId &id);
    void visit(const Visit &visit);
    void noteVisit();

    Session &m_session;
    std::vector<PageDescription> m_descriptions;
    QMap<int, Page *> m_pageInRow;
    QList<QAction *> m_pageActions;
    QString m_namespace;
    History m_history;
    bool m_isTravelling = false;
    int m_panelWidth = 0;
    Sidebar *m_sidebar;
    QStackedWidget *m_pages;
};

} // namespace Pilothouse
