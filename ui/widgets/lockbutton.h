#pragma once

#include "core/session/workspace.h"

#include <QPushButton>

namespace Pilothouse {

/// Shows and works the cluster's lock. Unlocking asks first, and names the server and the identity.
class LockButton : public QPushButton
{
    Q_OBJECT

public:
    LockButton(Session &session, Workspace &workspace);

    [[nodiscard]] bool isFor(const Session &session) const { return &session == &m_session; }
    /// For one beside the window's own.
    void giveUpShortcut();

signals:
    void settingsFailed(const Pilothouse::Error &error);

private:
    void askToUnlock();
    void lock();
    void remember(bool staysUnlocked);
    void refresh();

    Session &m_session;
    Workspace &m_workspace;
    QKeySequence m_keys{Qt::CTRL | Qt::Key_L};
};

} // namespace Pilothouse
