#include "ui/shell/menus/gomenu.h"

#include "ui/detail/objectsummary.h"
#include "ui/shell/navigation/pagestack.h"

namespace Pilothouse {

GoMenu::GoMenu(QWidget *window)
    : QMenu(tr("&Go"), window)
{
    addAction(tr("&Search…"), Qt::CTRL | Qt::Key_K, this, &GoMenu::searchRequested);
    addSeparator();
    m_pages = addMenu(tr("&Page"));
    m_contexts = addMenu(tr("&Context"));
    m_windows = addMenu(tr("Context in Its Own &Window"));
}

void GoMenu::follow(PageStack &pages)
{
    for (const int steps : {-1, 1}) {
        auto *action = new QAction(steps < 0 ? tr("&Back") : tr("&Forward"), &pages);
        action->setShortcut(Qt::ALT | (steps < 0 ? Qt::Key_Left : Qt::Key_Right));
        action->setEnabled(false);
        insertAction(m_pages->menuAction(), action);
        connect(action, &QAction::triggered, &pages, [&pages, steps] { pages.go(steps); });
        connect(&pages, &PageStack::moved, action, [action, &pages, steps] { action->setEnabled(pages.canGo(steps)); });
    }
    m_pages->addActions(pages.pageActions());
}

void GoMenu::setContexts(const QStringList &names)
{
    // Later, since one of them may be what has led here.
    for (QAction *old : m_contexts->actions() + m_windows->actions()) {
        old->setVisible(false);
        old->deleteLater();
    }
    for (const QString &name : names) {
        m_contexts->addAction(buttonText(name), this, [this, name] { emit contextRequested(name); });
        m_windows->addAction(buttonText(name), this, [this, name] { emit windowRequested(name); });
    }
    m_contexts->setEnabled(!names.isEmpty());
    m_windows->setEnabled(!names.isEmpty());
}

} // namespace Pilothouse
