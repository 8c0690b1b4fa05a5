#include "core/runtime/writing/executor.h"

#include "core/base/text.h"

namespace Pilothouse {
namespace {

constexpr Duration waitCheckInterval = 100ms;
constexpr Duration longestPollInterval = 2s;

void note(RunReport &report, const StepOutcome &outcome)
{
    report.outcomes.append(outcome);
    if (!outcome.reply && report.result)
        report.result = failure(outcome.reply.error());
}

} // namespace

Executor::Executor(WriteGate &gate, Clock &clock)
    : m_gate(gate)
    , m_clock(clock)
{
}

Task<RunReport> Executor::run(Plan plan, WriteOrigin origin, ProgressHandler onProgress, StopToken stop)
{
    if (!onProgress)
        onProgress = [](const QString &) {};
    RunReport report;
    for (const Stage &stage : std::as_const(plan.stages)) {
        if (co_await runStage(stage, &report, origin, onProgress, stop))
            continue;
        const bool isRecorded =
            stage.onFailure && !stop.stop_requested() && !failedWith(report.result, Error::Kind::Refused);
        for (const Step &planned : isRecorded ? stage.onFailure(report.result.error()) : QList<Step>()) {
            const Step step = planned.filledIn(m_clock.now());
            const Result<WriteReply> reply = co_await m_gate.write(step, origin, stop);
            note(report, {step, reply});
        }
        break;
    }
    co_return report;
}

Task<bool> Executor::runStage(Stage stage, RunReport *report, WriteOrigin origin, ProgressHandler onProgress,
                              StopToken stop)
{
    if (stage.needsDryRun) {
        const Plan alone{{stage}};
        if (const RunReport trial = co_await dryRun(alone, stop); !trial.result) {
            report->result = trial.result;
            co_return false;
        }
    }
    const qsizetype firstOutcome = report->outcomes.size();
    for (const Step &planned : std::as_const(stage.steps)) {
        onProgress(u"Sending: %1 %2"_s.arg(verbName(planned.verb), planned.targetText()));
        const Step step = planned.filledIn(m_clock.now());
        const Result<WriteReply> reply = co_await m_gate.write(step, origin, stop);
        note(*report, {step, reply});
        if (!reply
            && (stage.onError == Stage::OnError::Stop || stage.stopsAt == reply.error().kind || stop.stop_requested()))
            co_return false;
    }
    const QList<StepOutcome> outcomes = report->outcomes.sliced(firstOutcome);
    const auto hasFailed = [](const StepOutcome &outcome) { return !outcome.reply; };
    if (stage.onError == Stage::OnError::StopAfterStage && std::ranges::any_of(outcomes, hasFailed))
        co_return false;
    if (!stage.wait)
        co_return true;
    const Result<QString> waited = co_await await(*stage.wait, outcomes, onProgress, stop);
    if (report->result)
        report->result = waited;
    co_return waited.has_value();
}

Task<RunReport> Executor::dryRun(Plan plan, StopToken stop)
{
    RunReport report;
    for (const Step &planned : plan.steps()) {
        const Step step = planned.filledIn(m_clock.now());
        const Result<WriteReply> reply = co_await m_gate.dryRun(step, stop);
        note(report, {step, reply});
    }
    co_return report;
}

Task<Result<QString>> Executor::await(Wait wait, QList<StepOutcome> outcomes, ProgressHandler onProgress,
                                      StopToken stop)
{
    const Instant deadline = m_clock.steady() + wait.timeout;
    QString lastMessage;
    Duration interval = waitCheckInterval;
    do {
        Result<Wait::Progress> progress;
        if (wait.poll) {
            progress = co_await wait.poll(stop);
            interval = std::min(interval * 2, longestPollInterval);
        } else {
            progress = wait.check(outcomes);
        }
        if (stop.stop_requested())
            break;
        if (!progress)
            co_return failure(progress.error());
        if (progress->done)
            co_return progress->message;
        if (std::exchange(lastMessage, progress->message) != progress->message)
            onProgress(lastMessage);
        if (m_clock.steady() >= deadline) {
            co_return failure(Error::Kind::Failed,
                              u"Timed out after %1. %2"_s.arg(shortDuration(wait.timeout), lastMessage));
        }
    } while (co_await sleepFor(m_clock, interval, stop));
    co_return failure(Error::Kind::Cancelled, u"Stopped waiting. What was already sent stands."_s);
}

} // namespace Pilothouse
