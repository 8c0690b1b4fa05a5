#pragma once

#include "app/cli/terminal.h"
#include "app/invocation.h"

namespace Pilothouse {

/// Connects, and runs any command but the window.
Task<Result<Exit>> runCommand(Invocation invocation, StopToken stop);

// Each of these is given a session that is connected and locked.
Task<Result<Exit>> statusCommand(Session &session, Invocation invocation, StopToken stop);
Task<Result<Exit>> planCommand(Session &session, Invocation invocation, StopToken stop);
Task<Result<Exit>> reconcileCommand(Session &session, Invocation invocation, StopToken stop);
Task<Result<Exit>> automaticCommand(Session &session, Invocation invocation, StopToken stop);
Task<Result<Exit>> graphCommand(Session &session, Invocation invocation, StopToken stop);
Task<Result<Exit>> whyCommand(Session &session, Invocation invocation, StopToken stop);

} // namespace Pilothouse
