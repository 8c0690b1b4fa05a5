#pragma once

#include <QMenu>
#include <QPointer>

namespace Pilothouse {

class PageStack;

/// Search, back and forward, the pages and the contexts.
class GoMenu : public QMenu
{
    Q_OBJECT

public:
    explicit GoMenu(QWidget *window);

    /// Its entries go when \a pages does.
    void follow(PageStack &pages);
    void setContexts(const QStringList &names);

signals:
    void searchRequested();
    void contextRequested(const QString &name);
    void windowRequested(const QString &context);

private:
    QMenu *m_pages;
    QMenu *m_contexts;
    QMenu *m_windows;
};

} // namespace Pilothouse
