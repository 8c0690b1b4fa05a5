#include "ui/detail/batchpanel.h"

#include "core/base/text.h"
#include "ui/detail/consent.h"
#include "ui/tabs/detailtext.h"
#include "ui/theme/label.h"
#include "ui/widgets/zoombutton.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

namespace Pilothouse {
namespace {

constexpr int concurrentRuns = 8;

} // namespace

BatchPanel::BatchPanel(Session &session, Reconciler &reconciler)
    : m_session(session)
    , m_reconciler(reconciler)
    , m_title(new Label)
    , m_action(new QComboBox)
    , m_summary(new Label)
    , m_plan(new DocumentView(u"plan"_s, tr("Plan")))
    , m_outcome(new Label)
    , m_progress(new QProgressBar)
    , m_cancel(new QPushButton(tr("Stop")))
    , m_hint(new Label({}, Label::Tone::Muted))
    , m_button(new QPushButton)
    , m_throttle(new QTimer(this))
{
    m_title->setObjectName(u"name"_s);
    m_summary->setObjectName(u"why"_s);
    m_outcome->setObjectName(u"outcome"_s);
    m_cancel->setObjectName(u"cancel"_s);
    m_hint->setObjectName(u"hint"_s);
    m_button->setObjectName(u"reconcile"_s);
    m_button->setProperty("primary", true);
    m_progress->setTextVisible(false);
    m_progress->setAccessibleName(tr("Progress"));
    for (Label *label : {m_title, m_summary, m_outcome, m_hint})
        label->makeParagraph();

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    const auto addPadded = [layout](const QWidgetList &widgets) {
        auto *column = new QVBoxLayout;
        column->setContentsMargins(16, 12, 16, 12);
        for (QWidget *widget : widgets)
            column->addWidget(widget);
        layout->addLayout(column);
    };
    addPadded({m_title, m_action, m_summary});
    offerActions();
    layout->addWidget(m_plan, 1);
    new ZoomButton(m_plan);
    addPadded({m_outcome, m_progress, m_cancel, m_hint, m_button});

    m_throttle->setSingleShot(true);
    m_throttle->setInterval(200ms);
    connect(m_throttle, &QTimer::timeout, this, &BatchPanel::refresh);
    connect(&reconciler, &Reconciler::statusChanged, this, [this] {
        if (!m_ids.isEmpty() && !m_throttle->isActive())
            m_throttle->start();
    });
    connect(&session.gate(), &WriteGate::lockChanged, this, &BatchPanel::refreshButtons);
    connect(m_cancel, &QPushButton::clicked, this, [this] { m_run->stop(); });
    connect(m_button, &QPushButton::clicked, this, [this] {
        setFocus();
        withConsentTo(m_whole, m_session, this, [this, requests = m_requests] {
            m_run = std::make_unique<Scope>();
            run(requests, m_run->token());
        });
    });
}

void BatchPanel::offerActions()
{
    m_action->setObjectName(u"batchAction"_s);
    m_action->setAccessibleName(tr("What to do to them"));
    m_action->addItem(tr("Reconcile"), QString());
    for (const auto &[name, label] : m_reconciler.info().batchActions)
        m_action->addItem(label, name);
    m_action->setVisible(m_action->count() > 1);
    connect(m_action, &QComboBox::activated, this, &BatchPanel::refresh);
}

void BatchPanel::present(const QList<ObjectId> &ids)
{
    m_ids = ids;
    std::ranges::sort(m_ids);
    if (!m_isRunning)
        m_outcome->showText({});
    refresh();
}

bool BatchPanel::focusButton()
{
    m_button->setFocus();
    return m_button->isEnabled();
}

void BatchPanel::refresh()
{
    m_requests.clear();
    m_whole = {};
    qsizetype leftOut = 0;
    const QString action = m_action->currentData().toString();
    for (const ObjectId &id : std::as_const(m_ids)) {
        const Result<Plan> plan = m_reconciler.planFor(id, action);
        if (!plan || m_reconciler.rows().value(id).isManualOnly) {
            ++leftOut;
        } else if (!plan->isEmpty()) {
            m_requests.append({id, action, *plan});
            m_whole.stages += plan->stages;
            m_whole.foreseen += plan->foreseen;
            m_whole.remarks += plan->remarks;
        }
    }
    QString summary = tr("There is nothing to write.");
    if (!m_requests.isEmpty())
        summary =
            tr("One plan for %1 of them: %2.").arg(m_requests.size()).arg(tallyOf(m_whole.steps() + m_whole.foreseen));
    if (leftOut > 0)
        summary += u' ' + tr("It leaves out %1; select one alone to see why.").arg(leftOut);
    m_title->showText(tr("%1 selected").arg(counted(m_ids.size(), u"row"_s)));
    m_summary->showText(summary);
    m_plan->setParagraphs(describeRuns(m_requests));
    refreshButtons();
}

void BatchPanel::refreshButtons()
{
    const QString obstacle = obstacleTo(m_whole, m_session, m_reconciler);
    m_hint->showText(m_isRunning ? QString() : obstacle);
    m_progress->setVisible(m_isRunning);
    m_cancel->setVisible(m_isRunning);
    const QString verb = m_action->currentText();
    m_button->setText(m_requests.isEmpty() ? verb : u"%1 %2"_s.arg(verb).arg(m_requests.size()));
    m_action->setEnabled(!m_isRunning);
    m_button->setEnabled(!m_isRunning && obstacle.isEmpty() && !m_requests.isEmpty());
}

Task<> BatchPanel::run(QList<ManualRun> requests, StopToken stop)
{
    m_isRunning = true;
    m_progress->setRange(0, static_cast<int>(requests.size()));
    m_progress->setValue(0);
    m_outcome->showText({});
    refreshButtons();

    Progress progress{requests};
    std::vector<Task<>> workers(concurrentRuns);
    std::ranges::generate(workers, [&] { return workThrough(&progress, stop); });
    for (Task<> &worker : workers)
        co_await worker;

    m_isRunning = false;
    const QString count = tr("%1 of %2 done.").arg(progress.done).arg(requests.size());
    m_outcome->setTone(progress.failures.isEmpty() ? Label::Tone::Normal : Label::Tone::Bad);
    m_outcome->showText((QStringList{count} + progress.failures.mid(0, 3)).join(u'\n'));
    refreshButtons();
}

Task<> BatchPanel::workThrough(Progress *progress, StopToken stop)
{
    while (!progress->waiting.isEmpty() && !stop.stop_requested()) {
        const ManualRun request = progress->waiting.takeFirst();
        const RunReport report = co_await m_reconciler.run(request, stop);
        if (report.result)
            ++progress->done;
        else
            progress->failures.append(u"%1: %2"_s.arg(request.id.path(), oneLine(report.result.error().message, 200)));
        m_progress->setValue(m_progress->value() + 1);
    }
}

} // namespace Pilothouse
