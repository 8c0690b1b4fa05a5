#include "ui/shell/windows.h"

#include <QScreen>

namespace Pilothouse {

Windows::Windows(Workspace &workspace, CatalogFactory makeCatalog)
    : m_workspace(workspace)
    , m_makeCatalog(std::move(makeCatalog))
{
}

MainWindow &Windows::resume(std::unique_ptr<PageCatalog> catalog, MainWindow::Place start)
{
    const Preferences last = m_workspace.preferences();
    if (start.context.isEmpty()
        && m_workspace.kubeconfig().current().value_or(Kubeconfig()).contexts.contains(last.context))
        start.context = last.context;
    if (start.namespaceName.isEmpty() && start.context == last.context && isNamespaceName(last.namespaceName))
        start.namespaceName = last.namespaceName;
    if (start.view.isEmpty())
        start.view = last.view;
    return open(std::move(catalog), start);
}

QList<MainWindow *> Windows::all() const
{
    QList<MainWindow *> windows;
    for (const std::unique_ptr<MainWindow> &window : m_windows)
        windows.append(window.get());
    return windows;
}

MainWindow &Windows::open(std::unique_ptr<PageCatalog> catalog, const MainWindow::Place &start)
{
    MainWindow *window =
        m_windows.emplace_back(std::make_unique<MainWindow>(m_workspace, std::move(catalog), start)).get();
    if (!window->restoreGeometry(m_workspace.preferences().geometry))
        window->resize(window->size().boundedTo(window->screen()->availableSize()));
    if (m_windows.size() > 1)
        window->move(window->pos() + QPoint(32, 32));
    window->show();
    connect(window, &MainWindow::windowRequested, this, &Windows::show);
    connect(window, &MainWindow::closed, this, [this, window] { retire(window); }, Qt::QueuedConnection);
    return *window;
}

void Windows::show(const QString &context)
{
    for (MainWindow *window : all()) {
        if (window->place().context == context) {
            window->raise();
            window->activateWindow();
            return;
        }
    }
    open(m_makeCatalog(), {context});
}

void Windows::retire(MainWindow *window)
{
    if (!all().contains(window))
        return;
    // There is nowhere left to say that it could not be saved.
    std::ignore = m_workspace.changePreferences([window](Preferences &preferences) {
        preferences.context = window->place().context;
        preferences.namespaceName = window->place().namespaceName;
        preferences.view = window->place().view;
        preferences.geometry = window->saveGeometry();
        preferences.panelWidth = window->panelWidth();
    });
    std::erase_if(m_windows, [window](const std::unique_ptr<MainWindow> &any) { return any.get() == window; });
    emit changed();
}

} // namespace Pilothouse
