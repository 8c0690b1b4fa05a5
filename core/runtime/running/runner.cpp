#include "core/runtime/running/runner.h"

#include "core/base/log.h"

#include <QScopeGuard>

namespace Pilothouse {
namespace {

constexpr int maxPassesPerRun = 12;
constexpr int maxConflicts = 5;

} // namespace

Runner::Runner(WorkQueue &queue, Executor &executor, EventRecorder &events)
    : m_queue(queue)
    , m_executor(executor)
    , m_events(events)
{
}

Task<> Runner::runInOrder(QList<Run> runs, StopToken stop)
{
    // Always in the same order, so that two series never wait for each other.
    QMap<ObjectId, ProgressHandler> wanted;
    for (const Run &run : std::as_const(runs)) {
        if (run.row)
            wanted.insert(*run.row, run.onProgress);
    }
    QList<ObjectId> claimed;
    const auto release = qScopeGuard([&] {
        for (const ObjectId &row : std::as_const(claimed))
            m_queue.done(row);
    });
    for (const ObjectId &row : wanted.keys()) {
        if (const ProgressHandler onProgress = wanted.value(row); onProgress && m_queue.isBusy(row))
            onProgress(u"Waiting for the pass that is under way."_s);
        if (!co_await until(&m_queue, &WorkQueue::changed, [&] { return m_queue.claim(row); }, stop))
            break;
        claimed.append(row);
    }

    for (const Run &run : std::as_const(runs)) {
        RunReport report{{}, cancelled()};
        if (!stop.stop_requested())
            report = co_await runToTheEnd(run, stop);
        if (run.onEnded && !run.onEnded(report))
            break;
    }
}

Task<RunReport> Runner::runToTheEnd(Run run, StopToken stop)
{
    QList<StepOutcome> outcomes;
    for (int passes = 0, conflicts = 0; passes < maxPassesPerRun; ++passes) {
        const Result<Pass> pass = co_await run.nextPass(stop);
        if (!pass)
            co_return RunReport{outcomes, failure(pass.error())};
        if (pass->plan.isEmpty())
            co_return RunReport{outcomes, pass->summary};
        if (!run.approval.covers(pass->plan)) {
            qCInfo(runLog).noquote() << run.origin.runId << "refused: its plan has changed since it was shown";
            co_return RunReport{outcomes, failure(planChanged())};
        }

        const auto applied = co_await apply(*pass, run.origin, run.onProgress, stop);
        const auto &[report, conclusion] = applied;
        outcomes += report.outcomes;
        run.approval.advance(report.outcomes);
        if (conclusion.needsAnotherPass)
            run.approval.abandonShownPlan();

        using enum Pass::Sequel;
        if (report.result && (pass->sequel == RetryOnly || pass->sequel == None))
            co_return RunReport{outcomes, pass->summary.isEmpty() ? report.result : pass->summary};
        const bool isConflict = failedWith(report.result, Error::Kind::Conflict) && ++conflicts < maxConflicts;
        const bool mayRetry = pass->sequel == UntilEmpty || pass->sequel == RetryOnly;
        if (!report.result && !(mayRetry && (isConflict || conclusion.needsAnotherPass)))
            co_return RunReport{outcomes, report.result};
    }
    co_return RunReport{outcomes,
                        failure(Error::Kind::Failed, u"It keeps changing; something else is writing to it."_s)};
}

Task<std::pair<RunReport, Conclusion>> Runner::apply(Pass pass, WriteOrigin origin, ProgressHandler onProgress,
                                                     StopToken stop)
{
    qCInfo(runLog).noquote() << origin.runId << origin.controller
                             << "starts a pass; steps:" << pass.plan.steps().size();
    const RunReport report = co_await m_executor.run(pass.plan, origin, std::move(onProgress), stop);
    qCInfo(runLog).noquote() << origin.runId << (report.result ? "succeeded" : "failed");
    const Conclusion conclusion = pass.conclude ? pass.conclude(report) : Conclusion();
    for (const EventNote &event : conclusion.events)
        m_events.record(event, origin);
    co_return std::pair(report, conclusion);
}

} // namespace Pilothouse
