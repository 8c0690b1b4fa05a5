#pragma once

#include "core/session/session.h"

#include <QPushButton>

namespace Pilothouse {

class Workspace;

/// Consul's own lock. Unlocking the cluster does not open it, unless the user has asked for that.
class ConsulLock : public QPushButton
{
    Q_OBJECT

public:
    ConsulLock(Session &session, Workspace &workspace);

    /// It hides while \a url is empty.
    void setUrl(const QString &url);

signals:
    void settingsFailed(const Pilothouse::Error &error);

private:
    void askToUnlock();
    void remember(bool staysUnlocked);
    void refresh();

    Session &m_session;
    Workspace &m_workspace;
    QString m_url;
    bool m_wasClusterLocked = true;
};

} // namespace Pilothouse
