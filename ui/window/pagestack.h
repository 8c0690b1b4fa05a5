#pragma once

#include "ui/window/workspace.h"

#include <QWidget>

class QStackedWidget;

namespace Pilothouse {

class Page;
class Repository;
class Sidebar;

/// The sidebar and the pages of one session.
class PageStack : public QWidget
{
    Q_OBJECT

public:
    PageStack(Session &session, Workspace &workspace, Repository &repository);

    [[nodiscard]] Page *current() const;
    /// \a name is a controller's, "checkout", "overview" or "activity". An unknown one shows the first controller.
    void showPage(const QString &name);
    void setNamespace(const QString &name);

signals:
    void currentChanged();
    void repositoryRequested();

private:
    void addPage(Page *page);
    [[nodiscard]] QList<Page *> pages() const;
    void countFailures();

    Session &m_session;
    QString m_namespace;
    Sidebar *m_sidebar;
    QStackedWidget *m_pages;
};

} // namespace Pilothouse
