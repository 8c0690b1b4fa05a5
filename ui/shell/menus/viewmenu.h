#pragma once

#include "core/session/workspace.h"

#include <QMenu>

namespace Pilothouse {

/// The theme, the context's colour, and notifications.
class ViewMenu : public QMenu
{
    Q_OBJECT

public:
    ViewMenu(Workspace &workspace, QWidget *window);

    /// Empty while none is open.
    void setContext(const QString &name);

signals:
    void preferencesChanged();
    void failed(const Pilothouse::Error &error);

private:
    void addAppearances();
    void change(const std::function<void(Preferences &)> &how);

    Workspace &m_workspace;
    QString m_context;
    QMenu *m_colors;
};

} // namespace Pilothouse
