#pragma once

#include "core/session/session.h"
#include "ui/detail/jobboard.h"

#include <QFrame>

class QGridLayout;
class QProgressBar;
class QPushButton;

namespace Pilothouse {

class Label;

/// The buttons under the plan, why they are disabled if they are, and how the last run went.
class ActionBar : public QFrame
{
    Q_OBJECT

public:
    ActionBar(Session &session, Reconciler &reconciler);

    /// A click approves exactly the plan given here, which is the one in view.
    void present(const ObjectId &id, const QList<Action> &actions);
    /// "R" gives the focus to reconciling, and "S" to suspending or resuming. So the plan is seen before Enter sends
    /// it.
    bool takeKey(int key);

signals:
    /// The action whose plan is to be shown: the one under the pointer or with the focus, and else the first.
    void inViewChanged(const std::optional<Pilothouse::Action> &action);
    /// Whether the pointer or the focus is on a button that would write.
    void aimChanged(bool isAiming);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void announceInView();
    void refresh();
    QPushButton *buttonAt(qsizetype position);
    void place(QPushButton *button, qsizetype position, qsizetype count);
    [[nodiscard]] QString obstacleTo(const Action &action) const;
    void take(Action action);
    Task<> checkRights(Step step, StopToken stop);

    Session &m_session;
    Reconciler &m_reconciler;
    ObjectId m_id;
    QList<Action> m_actions;
    qsizetype m_inView = 0;
    QHash<QString, QString> m_objections; ///< By each right that was asked about; empty unless it is lacking.
    Label *m_outcome;
    QProgressBar *m_busy;
    QPushButton *m_cancel;
    Label *m_hint;
    QGridLayout *m_grid;
    QList<QPushButton *> m_buttons;
    JobBoard m_jobs;
    std::unique_ptr<Scope> m_rightsCheck = std::make_unique<Scope>();
};

} // namespace Pilothouse
