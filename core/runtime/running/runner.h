#pragma once

#include "core/runtime/plans/approval.h"
#include "core/runtime/running/controller.h"
#include "core/runtime/running/workqueue.h"
#include "core/runtime/writing/executor.h"

namespace Pilothouse {

/// A plan that was made just now, and what follows from it.
struct Pass
{
    enum class Sequel {
        UntilEmpty, ///< Passes follow until one has nothing to do.
        RetryOnly, ///< It is planned again only after a conflict.
        OnSuccess, ///< Passes follow if it succeeds, but it is never tried twice.
        None,
    };

    Plan plan;
    Sequel sequel = Sequel::UntilEmpty;
    QString summary = {}; ///< The run's result, if it ends well here. Empty for what its last wait said.
    std::function<Conclusion(const RunReport &)> conclude = {}; ///< Called after a stop too.
};

/// Work that a person has asked for, on one row.
struct Run
{
    std::optional<ObjectId> row; ///< No value to leave the row's own passes running, as while waiting for Flux.
    WriteOrigin origin;
    Approval approval;
    std::function<Task<Result<Pass>>(StopToken)> nextPass;
    ProgressHandler onProgress = {};
    /// False to leave out the runs after it.
    std::function<bool(const RunReport &)> onEnded = {};
};

/// The one place where plans are claimed, approved, run and retried: for a row, an action or a chain alike.
class Runner
{
public:
    Runner(WorkQueue &queue, Executor &executor, EventRecorder &events);

    /// One after another. All their rows are claimed throughout, so automatic mode never comes between two of them.
    Task<> runInOrder(QList<Run> runs, StopToken stop);
    /// Runs one pass and records its Events. The caller has the row already, and needs no approval.
    Task<std::pair<RunReport, Conclusion>> apply(Pass pass, WriteOrigin origin, ProgressHandler onProgress,
                                                 StopToken stop);

private:
    Task<RunReport> runToTheEnd(Run run, StopToken stop);

    WorkQueue &m_queue;
    Executor &m_executor;
    EventRecorder &m_events;
};

} // namespace Pilothouse
