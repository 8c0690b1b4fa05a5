#include "ui/detail/actionbar.h"

#include "ui/detail/consent.h"
#include "ui/theme/label.h"

#include <QEvent>
#include <QGridLayout>
#include <QProgressBar>
#include <QPushButton>

namespace Pilothouse {
namespace {

QString rightFor(const Step &step)
{
    const ObjectId &id = step.target;
    return QStringList{verbName(step.verb), id.type.group, id.type.kind, step.subresource, id.namespaceName}.join(u' ');
}

} // namespace

ActionBar::ActionBar(Session &session, Reconciler &reconciler)
    : m_session(session)
    , m_reconciler(reconciler)
    , m_outcome(new Label)
    , m_busy(new QProgressBar)
    , m_cancel(new QPushButton(tr("Stop waiting")))
    , m_hint(new Label({}, Label::Tone::Muted))
    , m_grid(new QGridLayout)
    , m_jobs(reconciler)
{
    m_outcome->setObjectName(u"outcome"_s);
    m_outcome->makeParagraph();
    m_hint->setObjectName(u"hint"_s);
    m_hint->makeParagraph();
    m_busy->setRange(0, 0);
    m_busy->setTextVisible(false);
    m_busy->setAccessibleName(tr("Working"));
    m_cancel->setObjectName(u"cancel"_s);
    m_grid->setSpacing(6);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 12, 16, 14);
    layout->setSpacing(8);
    layout->addWidget(m_outcome);
    layout->addWidget(m_busy);
    layout->addWidget(m_cancel);
    layout->addWidget(m_hint);
    layout->addLayout(m_grid); // Last, so that the buttons stay put while the rest comes and goes.

    connect(m_cancel, &QPushButton::clicked, this, [this] {
        setFocus();
        m_jobs.cancel(m_id);
    });
    connect(&m_jobs, &JobBoard::changed, this, &ActionBar::refresh);
    connect(&session.gate(), &WriteGate::lockChanged, this, &ActionBar::refresh);
}

void ActionBar::present(const ObjectId &id, const QList<Action> &actions)
{
    // Only when needed, since it has the whole window laid out again.
    for (qsizetype position = 0; position < actions.size() && actions.size() != m_actions.size(); ++position)
        place(buttonAt(position), position, actions.size());
    if (std::exchange(m_id, id) != id) {
        m_rightsCheck = std::make_unique<Scope>();
        m_objections.clear();
    }
    m_actions = actions;
    for (const Action &action : actions) {
        for (const Step &step : action.plan.value_or(Plan()).steps()) {
            if (step.destination == clusterDestination && !m_objections.contains(rightFor(step)))
                checkRights(step, m_rightsCheck->token());
        }
    }
    refresh();
    announceInView();
}

bool ActionBar::takeKey(int key)
{
    const QHash<int, QStringList> names{{Qt::Key_R, {m_reconciler.info().reconcileAction}},
                                        {Qt::Key_S, {u"suspend"_s, u"resume"_s}}};
    for (qsizetype position = 0; position < m_actions.size(); ++position) {
        if (!names.value(key).contains(m_actions.at(position).name))
            continue;
        m_buttons.at(position)->setFocus(Qt::ShortcutFocusReason);
        return true;
    }
    return false;
}

bool ActionBar::eventFilter(QObject *watched, QEvent *event)
{
    const bool arrives = event->type() == QEvent::Enter || event->type() == QEvent::FocusIn;
    if (arrives || event->type() == QEvent::Leave || event->type() == QEvent::FocusOut) {
        m_inView = m_buttons.indexOf(arrives ? watched : m_buttons.first());
        announceInView();
        emit aimChanged(arrives && m_buttons.at(m_inView)->isEnabled());
    }
    // By the second click of a double click, the button may stand for another action.
    return event->type() == QEvent::MouseButtonDblClick;
}

void ActionBar::announceInView()
{
    emit inViewChanged(m_actions.isEmpty() ? std::nullopt
                                           : std::optional(m_actions.value(m_inView, m_actions.first())));
}

void ActionBar::refresh()
{
    using Phase = JobBoard::Job::Phase;
    const JobBoard::Job job = m_jobs.job(m_id);
    const bool isRunning = job.phase == Phase::Running;
    m_outcome->showText(job.text.left(600));
    m_outcome->setTone(job.phase == Phase::Failed ? Label::Tone::Bad : Label::Tone::Normal);
    m_busy->setVisible(isRunning);
    m_cancel->setVisible(isRunning);

    for (qsizetype position = 0; position < std::max(m_actions.size(), m_buttons.size()); ++position) {
        QPushButton *button = buttonAt(position);
        button->setVisible(position < m_actions.size());
        if (position >= m_actions.size())
            continue;
        const Action &action = m_actions.at(position);
        const QString obstacle = obstacleTo(action);
        button->setObjectName(action.name.isEmpty() ? u"reconcile"_s : action.name);
        button->setText(action.label);
        button->setToolTip(plainToolTip(obstacle));
        button->setEnabled(!isRunning && obstacle.isEmpty() && !action.plan.value_or(Plan()).isEmpty());
    }
    m_hint->showText(m_actions.isEmpty() || isRunning ? QString() : obstacleTo(m_actions.first()));
    setVisible(!m_actions.isEmpty() || job.phase != Phase::None);
}

QPushButton *ActionBar::buttonAt(qsizetype position)
{
    if (position < m_buttons.size())
        return m_buttons.at(position);
    auto *button = new QPushButton(this);
    button->installEventFilter(this);
    button->setProperty("primary", position == 0);
    connect(button, &QPushButton::clicked, this, [this, position] { take(m_actions.at(position)); });
    return m_buttons.emplaceBack(button);
}

/// The first has a row to itself; the rest go two to a row.
void ActionBar::place(QPushButton *button, qsizetype position, qsizetype count)
{
    const int cell = position == 0 ? 0 : static_cast<int>(position) + 1;
    const bool isAlone = position == 0 || (cell % 2 == 0 && position == count - 1);
    m_grid->removeWidget(button);
    m_grid->addWidget(button, cell / 2, cell % 2, 1, isAlone ? 2 : 1);
}

QString ActionBar::obstacleTo(const Action &action) const
{
    if (!action.plan)
        return action.plan.error().text();
    if (action.plan->isEmpty() && isFailing(m_reconciler.rows().value(m_id).state))
        return tr("No write from here would mend it. The next step is in the Plan tab.");
    // Unlocking would not help with a right that is lacking, so that is said first.
    for (const Step &step : action.plan->steps()) {
        if (QString objection = m_objections.value(rightFor(step)); !objection.isEmpty())
            return objection;
    }
    return Pilothouse::obstacleTo(*action.plan, m_session, m_reconciler);
}

void ActionBar::take(Action action)
{
    // The button is about to be disabled, and Qt would hand its focus to whatever comes next in the window.
    setFocus();
    const Plan plan = action.plan.value_or(Plan());
    withConsentTo(plan, m_session, this,
                  [this, request = ManualRun{m_id, action.name, plan}] { m_jobs.start(request); });
}

Task<> ActionBar::checkRights(Step step, StopToken stop)
{
    m_objections.insert(rightFor(step), {});
    const QString verb = verbName(step.verb == Verb::Apply ? Verb::Patch : step.verb);
    const Result<bool> allowed = co_await m_session.cluster().allows(verb, step.target, step.subresource, stop);
    if (allowed.value_or(true))
        co_return;
    m_objections[rightFor(step)] = tr("%1 may not %2 %3. Ask for that right, or use another context.")
                                       .arg(m_session.cluster().identity(), verb, step.targetText());
    refresh();
}

} // namespace Pilothouse
