#pragma once

#include "app/cli/terminal.h"
#include "app/invocation.h"
#include "controllers/kustomizations/render/report.h"

namespace Pilothouse {

/// Runs any command but the window, connecting unless it is about a checkout.
Task<Result<Exit>> runCommand(Invocation invocation, StopToken stop);

// Each of these is given a session that is connected and locked.
Task<Result<Exit>> statusCommand(Session &session, Invocation invocation, StopToken stop);
Task<Result<Exit>> planCommand(Session &session, Invocation invocation, StopToken stop);
Task<Result<Exit>> reconcileCommand(Session &session, Invocation invocation, StopToken stop);
Task<Result<Exit>> automaticCommand(Session &session, Invocation invocation, StopToken stop);
Task<Result<Exit>> graphCommand(Session &session, Invocation invocation, StopToken stop);
Task<Result<Exit>> whyCommand(Session &session, Invocation invocation, StopToken stop);

// These read no kubeconfig.
Task<Result<Exit>> renderCommand(Invocation invocation, TunableValues tuning, StopToken stop);
Task<Result<Exit>> diffCommand(Invocation invocation, TunableValues tuning, StopToken stop);

// And these are graph and why for a checkout that has been rendered.
Task<Result<Exit>> printGraph(Flux::Report report, Invocation invocation, StopToken stop);
Result<Exit> printCauses(const Flux::Report &report, const Invocation &invocation, const QString &listingCommand);

} // namespace Pilothouse
