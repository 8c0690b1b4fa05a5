#pragma once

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
    /// \a name is a controller's, "checkout", "overview" or "activity". An unknown one shows the first controller.
    void showPage(const QString &name);
    void setNamespace(const QString &name);

signals:
    void currentChanged();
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
    Page *makeOverview();
    Page *makeCheckout();
    void countFailures();
    void countCheckoutFailures();

    Session &m_session;
    Repository &m_repository;
    QList<Entry> m_entries;
    QString m_namespace;
    Sidebar *m_sidebar;
    QStackedWidget *m_pages;
};

} // namespace Pilothouse
