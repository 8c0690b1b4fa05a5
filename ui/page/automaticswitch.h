#pragma once

#include "core/session/session.h"

#include <QPushButton>

namespace Pilothouse {

/// Turns one controller's automatic mode off, or on once the user has seen what it will write.
class AutomaticSwitch : public QPushButton
{
    Q_OBJECT

public:
    AutomaticSwitch(Session &session, Reconciler &reconciler);

    /// Where automatic mode will write when it is next turned on; empty for everywhere.
    void setNamespace(const QString &name) { m_namespace = name; }

protected:
    void nextCheckState() override;

private:
    void askToTurnOn(const QStringList &namespaces);
    void refresh();

    Session &m_session;
    Reconciler &m_reconciler;
    AutomaticMode &m_mode;
    QString m_namespace;
};

} // namespace Pilothouse
