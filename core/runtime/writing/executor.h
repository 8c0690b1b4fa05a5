#pragma once

#include "core/runtime/writing/writegate.h"

namespace Pilothouse {

using ProgressHandler = std::function<void(const QString &)>;

/// Runs plans. A click, automatic mode, the command line and the tests all come through here.
class Executor
{
public:
    Executor(WriteGate &gate, Clock &clock);

    Task<RunReport> run(Plan plan, WriteOrigin origin, ProgressHandler onProgress, StopToken stop);
    /// Has the server validate and admit every step without storing it. Waits are left out.
    Task<RunReport> dryRun(Plan plan, StopToken stop);

private:
    /// Adds to \a report. False if the plan ends here.
    Task<bool> runStage(Stage stage, RunReport *report, WriteOrigin origin, ProgressHandler onProgress, StopToken stop);
    Task<Result<QString>> await(Wait wait, QList<StepOutcome> outcomes, ProgressHandler onProgress, StopToken stop);

    WriteGate &m_gate;
    Clock &m_clock;
};

} // namespace Pilothouse
