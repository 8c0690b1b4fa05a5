#pragma once

#include "core/changes/proposal.h"

#include <QDialog>

class QCheckBox;
class QPushButton;
class QSplitter;
class QVBoxLayout;

namespace Pilothouse {

class DocumentView;
class Label;

/// One change by hand: its plan, the server's verdict on that, what Flux will make of it, and the button.
/// Show it with open(); it deletes itself.
class ChangeDialog : public QDialog
{
    Q_OBJECT

public:
    /// \a verb is on the button, and before the object's name in the title.
    ChangeDialog(QWidget *parent, Session &session, const ObjectId &id, const QString &verb);

    /// Replaces the one in view. An error is shown in place of a plan.
    void propose(const Result<Changes::Change> &change);

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void addAbovePlan(QWidget *widget);
    void addBesidePlan(QWidget *widget);

private:
    Task<> preview(StopToken stop);
    Task<> apply(StopToken stop);
    void say(const QString &verdict, bool isFault);
    void refreshButtons();

    Session &m_session;
    Changes::Request m_request;
    Plan m_shown; ///< Empty unless the server has passed it.
    bool m_isApplying = false;
    QVBoxLayout *m_column;
    QSplitter *m_sides;
    Label *m_fluxWarning;
    QCheckBox *m_suspends;
    DocumentView *m_plan;
    Label *m_verdict;
    QPushButton *m_unlock;
    QPushButton *m_apply;
    std::unique_ptr<Scope> m_work;
};

} // namespace Pilothouse
