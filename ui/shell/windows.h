#pragma once

#include "ui/shell/mainwindow.h"

namespace Pilothouse {

/// The open windows, at most one that was asked for on each context. The last to close is where the next start is.
class Windows : public QObject
{
    Q_OBJECT

public:
    using CatalogFactory = std::function<std::unique_ptr<PageCatalog>()>;

    /// \a makeCatalog is for the windows after the first.
    Windows(Workspace &workspace, CatalogFactory makeCatalog);

    /// Where \a start is silent, the first window is as the last one was left.
    MainWindow &resume(std::unique_ptr<PageCatalog> catalog, MainWindow::Place start);
    [[nodiscard]] QList<MainWindow *> all() const;

signals:
    void changed();

private:
    MainWindow &open(std::unique_ptr<PageCatalog> catalog, const MainWindow::Place &start);
    void show(const QString &context);
    void retire(MainWindow *window);

    Workspace &m_workspace;
    CatalogFactory m_makeCatalog;
    std::vector<std::unique_ptr<MainWindow>> m_windows;
};

} // namespace Pilothouse
