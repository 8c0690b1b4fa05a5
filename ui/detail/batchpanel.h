#pragma once

#include "core/session/session.h"

#include <QWidget>

class QComboBox;
class QProgressBar;
class QPushButton;
class QTimer;

namespace Pilothouse {

class DocumentView;
class Label;

/// Several rows as one plan, and one button for all of it.
class BatchPanel : public QWidget
{
    Q_OBJECT

public:
    BatchPanel(Session &session, Reconciler &reconciler);

    void present(const QList<ObjectId> &ids);
    /// False if it is disabled.
    bool focusButton();

private:
    struct Progress
    {
        QList<ManualRun> waiting;
        int done = 0;
        QStringList failures = {};
    };

    void offerActions();
    void refresh();
    void refreshButtons();
    Task<> run(QList<ManualRun> requests, StopToken stop);
    Task<> workThrough(Progress *progress, StopToken stop);

    Session &m_session;
    Reconciler &m_reconciler;
    QList<ObjectId> m_ids;
    QList<ManualRun> m_requests; ///< What is in view, and so what a click approves.
    Plan m_whole;
    Label *m_title;
    QComboBox *m_action;
    Label *m_summary;
    DocumentView *m_plan;
    Label *m_outcome;
    QProgressBar *m_progress;
    QPushButton *m_cancel;
    Label *m_hint;
    QPushButton *m_button;
    QTimer *m_throttle;
    bool m_isRunning = false;
    std::unique_ptr<Scope> m_run;
};

} // namespace Pilothouse
