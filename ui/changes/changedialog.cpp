#include "ui/changes/changedialog.h"

#include "core/base/text.h"
#include "ui/tabs/detailtext.h"
#include "ui/theme/label.h"
#include "ui/widgets/keys.h"

#include "ui/widgets/lockbutton.h"
#include <QBoxLayout>
#include <QCheckBox>
#include <QPushButton>
#include <QSplitter>

namespace Pilothouse {
namespace {

/// So that typing does not ask the server after each key.
constexpr Duration pauseBeforePreview = 150ms;

} // namespace

ChangeDialog::ChangeDialog(QWidget *parent, Session &session, const ObjectId &id, const QString &verb)
    : QDialog(parent)
    , m_session(session)
    , m_request{id, {}}
    , m_column(new QVBoxLayout(this))
    , m_sides(new QSplitter)
    , m_fluxWarning(new Label({}, Label::Tone::Warning))
    , m_suspends(new QCheckBox)
    , m_plan(new DocumentView(u"changePlan"_s, tr("Plan")))
    , m_verdict(new Label)
    , m_unlock(new QPushButton(tr("Unlock…")))
    , m_apply(new QPushButton(verb))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("%1 in %2").arg(verb, oneLine(session.cluster().config().name)));
    resize(640, 460);
    auto *title =
        new Label(tr("%1 %2 %3 in %4").arg(verb, id.type.kind, id.path(), oneLine(session.cluster().config().name)));
    title->setObjectName(u"noticeTitle"_s);
    m_fluxWarning->setObjectName(u"fluxWarning"_s);
    m_suspends->setObjectName(u"suspendsFlux"_s);
    m_verdict->setObjectName(u"verdict"_s);
    m_unlock->setObjectName(u"unlock"_s);
    m_apply->setObjectName(u"applyChange"_s);
    m_apply->setProperty("primary", true);
    m_apply->setMinimumWidth(110);
    for (Label *label : {title, m_fluxWarning, m_verdict})
        label->makeParagraph();
    m_fluxWarning->hide();
    m_suspends->hide();
    m_sides->setChildrenCollapsible(false);
    m_sides->addWidget(m_plan);
    auto *cancel = new QPushButton(tr("Cancel"));

    auto *buttons = new QHBoxLayout;
    buttons->addWidget(m_verdict, 1);
    for (QPushButton *button : {cancel, m_unlock, m_apply}) {
        // Enter in a field must neither write nor lose what was typed.
        button->setAutoDefault(false);

        buttons->addWidget(button, 0, Qt::AlignBottom);
    }
    m_column->setSpacing(10);
    for (QWidget *widget : QWidgetList{title, m_fluxWarning, m_suspends})
        m_column->addWidget(widget);
    m_column->addWidget(m_sides, 1);
    m_column->addLayout(buttons);

    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_unlock, &QPushButton::clicked, this, [this] {
        // The cluster's own lock asks the question, and offers to remember the answer.
        for (LockButton *lock : parentWidget()->window()->findChildren<LockButton *>()) {
            if (lock->isFor(m_session))
                lock->click();
        }
    });
    connect(m_suspends, &QCheckBox::toggled, this, [this](bool isOn) {
        m_request.suspendsFlux = isOn;
        if (m_request.change)
            propose(m_request.change);
    });
    connect(m_apply, &QPushButton::clicked, this, [this] {
        m_work = std::make_unique<Scope>();
        apply(m_work->token());
    });
    connect(&session.gate(), &WriteGate::lockChanged, this, &ChangeDialog::refreshButtons);
    say(tr("Loading…"), false);
}

void ChangeDialog::keyPressEvent(QKeyEvent *event)
{
    if (!pressFocusedButton(*event))
        QDialog::keyPressEvent(event);
}

void ChangeDialog::addAbovePlan(QWidget *widget)
{
    m_column->insertWidget(1, widget);
}

void ChangeDialog::addBesidePlan(QWidget *widget)
{
    m_sides->insertWidget(0, widget);
    m_sides->setSizes({600, 400});
}

void ChangeDialog::propose(const Result<Changes::Change> &change)
{
    if (m_isApplying)
        return;
    m_work = std::make_unique<Scope>();
    m_shown = {};
    m_request.change = change.value_or(Changes::Change());
    if (!change) {
        m_plan->setParagraphs({});
        say(change.error().text(), true);
        return;
    }

    say(tr("Asking the server…"), false);
    preview(m_work->token());
}

Task<> ChangeDialog::preview(StopToken stop)
{
    co_await sleepFor(Clock::system(), pauseBeforePreview, stop);
    Result<Changes::Proposal> proposal;
    RunReport trial;
    // A busy object may change between the reading and the dry run.
    for (int attempt = 0; attempt == 0 || (attempt < 5 && failedWith(trial.result, Error::Kind::Conflict)); ++attempt) {
        proposal = co_await Changes::Proposal::of(&m_session, m_request, stop);
        trial = co_await m_session.executor().dryRun(proposal.value_or(Changes::Proposal()).plan, stop);
    }
    if (stop.stop_requested())
        co_return;
    const Changes::Proposal shown = proposal.value_or(Changes::Proposal());
    m_plan->setParagraphs(proposal ? describePlan(shown.plan) : QList<Paragraph>());
    m_fluxWarning->showText(shown.fluxWarning);
    m_suspends->setVisible(shown.undoneBy.has_value());
    if (shown.undoneBy)
        m_suspends->setText(tr("Suspend the %1 %2 first").arg(shown.undoneBy->type.kind, shown.undoneBy->name));

    if (!proposal || !trial.result) {
        say(proposal ? tr("The server refuses it: %1").arg(trial.result.error().message) : proposal.error().text(),
            true);
        co_return;
    }
    m_shown = shown.plan;
    if (const QStringList warnings = trial.warnings(); !warnings.isEmpty())
        say(tr("The server warns: %1").arg(warnings.join(u"; ")), true);
    else
        say(m_shown.isEmpty() ? tr("Nothing would change.") : tr("It has passed the server's dry run."), false);
}

Task<> ChangeDialog::apply(StopToken stop)
{
    m_isApplying = true;
    setEnabled(false);
    say(tr("Writing…"), false);
    const RunReport report = co_await Changes::apply(&m_session, m_request, m_shown, stop);
    m_isApplying = false;
    if (stop.stop_requested())
        co_return;
    setEnabled(true);
    if (report.result) {
        accept();
        co_return;
    }
    co_await preview(stop);
    if (!stop.stop_requested())
        say(report.result.error().text(), true);
}

void ChangeDialog::say(const QString &verdict, bool isFault)
{
    m_verdict->setTone(isFault ? Label::Tone::Bad : Label::Tone::Muted);
    m_verdict->showText(verdict.left(700));
    refreshButtons();
}

void ChangeDialog::refreshButtons()
{
    const bool isLocked = m_session.gate().isLocked();
    m_unlock->setVisible(isLocked);
    m_apply->setEnabled(!isLocked && !m_isApplying && !m_shown.isEmpty());
    m_apply->setToolTip(isLocked ? tr("The cluster is locked.") : QString());
}

} // namespace Pilothouse
