#pragma once

#include "ui/window/mainwindow.h"

namespace Pilothouse {

/// The open windows, at most one that was asked for on each context. The last to close is where the next start is.
class Windows : public QObject
{
    Q_OBJECT

public:
    explicit Windows(Workspace &workspace);

    /// Where \a start is silent, the first window is as the last one was left.
    MainWindow &resume(MainWindow::Start start);
    [[nodiscard]] QList<MainWindow *> all() const;

signals:
    void changed();

private:
    MainWindow &open(const MainWindow::Start &start);
    void show(const QString &context);
    void retire(MainWindow *window);

    Workspace &m_workspace;
    std::vector<std::unique_ptr<MainWindow>> m_windows;
};

} // namespace Pilothouse
