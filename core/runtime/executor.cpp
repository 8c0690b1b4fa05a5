#include "core/runtime/executor.h"

#include "core/base/text.h"

namespace Pilothouse {
namespace {

constexpr auto waitCheckInterval = 100ms;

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
        const qsizetype firstOutcome = report.outcomes.size();
        for (const Step &planned : stage.steps) {
            onProgress(u"Sending: %1 %2"_s.arg(verbName(planned.verb), planned.targetText()));
            const Step step = planned.filledIn(m_clock.now());
            const Result<WriteReply> reply = co_await m_gate.write(step, origin, stop);
            note(report, {step, reply});
            if (!reply
                && (stage.onError == Stage::OnError::Stop || stage.stopsAt == reply.error().kind
                    || stop.stop_requested()))
                co_return report;
        }
        const auto hasFailed = [](const StepOutcome &outcome) { return !outcome.reply; };
        if (stage.onError == Stage::OnError::StopAfterStage
            && std::ranges::any_of(report.outcomes.sliced(firstOutcome), hasFailed))
            co_return report;
        if (!stage.wait)
            continue;
        const auto waited = co_await await(*stage.wait, report.outcomes.sliced(firstOutcome), onProgress, stop);
        if (report.result)
            report.result = waited;
        if (!waited)
            co_return report;
    }
    co_return report;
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
    do {
        const Result<Wait::Progress> progress = wait.check(outcomes);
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
    } while (co_await sleepFor(m_clock, waitCheckInterval, stop));
    co_return failure(Error::Kind::Cancelled, u"Stopped waiting. What was already sent stands."_s);
}

} // namespace Pilothouse
