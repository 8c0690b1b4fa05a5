#pragma once

#include "core/base/tunable.h"

#include <QDialog>

namespace Pilothouse {

class Label;
class Reconciler;
class Session;
class Workspace;

/// One controller's settings for the open context. Show it with open(); it deletes itself.
class SettingsDialog : public QDialog
{
    Q_OBJECT

public:
    SettingsDialog(QWidget *parent, Session &session, Reconciler &reconciler, Workspace &workspace);

    void accept() override;

private:
    [[nodiscard]] Result<TunableValues> changes() const;

    Session &m_session;
    Reconciler &m_reconciler;
    Workspace &m_workspace;
    QList<Tunable> m_tunables;
    TunableValues m_values;
    Label *m_fault;
};

} // namespace Pilothouse
