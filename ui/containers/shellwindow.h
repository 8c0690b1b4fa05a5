#pragma once

#include "core/containers/podset.h"
#include "core/containers/shell.h"
#include "core/session/session.h"

#include <QWidget>

class QComboBox;
class QPushButton;

namespace Pilothouse {

class Label;
class Terminal;

/// A window with a shell in one container of a pod or a workload. It deletes itself, and goes with its parent.
class ShellWindow : public QWidget
{
    Q_OBJECT

public:
    ShellWindow(QWidget *parent, Session &session, const ObjectId &id);

private:
    Task<> findContainers(ObjectId id, StopToken stop);
    void connectToChosen();
    Task<> run(LogSource container, StopToken stop);

    QComboBox *m_choice;
    QPushButton *m_again;
    Label *m_status;
    Terminal *m_terminal;
    QList<LogSource> m_containers;
    PodSet m_pods;
    Shell m_shell;
    std::unique_ptr<Scope> m_run;
    Scope m_scope;
};

} // namespace Pilothouse
