#pragma once

#include "app/cli/terminal.h"
#include "app/invocation.h"
#include "controllers/kustomizations/apply/round.h"

namespace Pilothouse {

/// What the flags of --local say. It opens the checkout, if there is one, and says which commit that is.
Task<Result<Flux::Choices>> localChoices(Invocation invocation, StopToken stop);

/// plan and reconcile, with --local. It is given a session that is connected and locked.
Task<Result<Exit>> localCommand(Session &session, Invocation invocation, StopToken stop);

} // namespace Pilothouse
