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

signals:
    void settingsFailed(const Pilothouse::Error &error);

private:
    void askToUnlock();
    void lock();
    void remember(bool staysUnlocked);
    void refresh();

    Session &m_session;
    Workspace &m_workspace;
};

} // namespace Pilothouse
