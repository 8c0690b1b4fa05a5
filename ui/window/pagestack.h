#pragma once

#include "ui/window/workspace.h"

#include <QWidget>

class QStackedWidget;

namespace Pilothouse {

class Page;
class Sidebar;

/// The sidebar and the pages of one session.
class PageStack : public QWidget
{
    Q_OBJECT

public:
    PageStack(Session &session, Workspace &workspace);

    [[nodiscard]] Page *current() const;
    /// \a name is a controller's, "overview" or "activity". An unknown one shows the first controller.
    void showPage(const QString &name);
    void setNamespace(const QString &name);

signals:
    void currentChanged();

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
