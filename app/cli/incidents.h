#pragma once

#include "app/cli/jobs.h"
#include "app/cli/listing.h"

namespace Pilothouse {

/// The Overview's rows, in its order.
Task<Result<Listing>> listIncidents(Session &session, Invocation invocation, StopToken stop);

/// The last lines of the container whose crash is that first cause, if it is one, and then what to do about it.
Task<> printNextStep(Session &session, ObjectId cause, StopToken stop);

} // namespace Pilothouse
