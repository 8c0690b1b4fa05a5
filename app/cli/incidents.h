#pragma once

#include "app/cli/jobs.h"

namespace Pilothouse {

/// Prints the Overview's rows, in its order.
Task<Result<Exit>> printIncidents(OutputFormat output, Session &session, Invocation invocation, StopToken stop);

/// The last lines of the container whose crash is that first cause, if it is one, and then what to do about it.
Task<> printNextStep(Session &session, ObjectId cause, StopToken stop);

} // namespace Pilothouse
