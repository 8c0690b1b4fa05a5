#pragma once

#include "core/session/workspace.h"

#include <QWidget>

namespace Pilothouse {

class Label;
class LockButton;
class NamespacePicker;

/// The part of the top bar that belongs to an open context: namespace, connection, identity and lock.
class SessionBar : public QWidget
{
    Q_OBJECT

public:
    SessionBar(Session &session, Workspace &workspace, const QString &namespaceName);

    [[nodiscard]] NamespacePicker *namespacePicker() const { return m_namespace; }
    [[nodiscard]] LockButton *lockButton() const { return m_lock; }
    void refresh();

private:
    Session &m_session;
    NamespacePicker *m_namespace;
    Label *m_connection;
    Label *m_identity;
    LockButton *m_lock;
};

} // namespace Pilothouse
