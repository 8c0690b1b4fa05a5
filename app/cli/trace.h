#pragma once

#include "core/session/session.h"

namespace Pilothouse {

/// Starts the tracer, and waits until its map is complete, or has only slow controllers left. False if stopped.
Task<bool> traceAll(Session &session, StopToken stop);

/// Has the session's tracer map an object, whatever its kind. It fails if the controller of
/// that kind cannot look, and only remarks on others that are slow. Gives the kind as the map spells it.
Task<Result<QString>> trace(Session &session, QString kind, QString path, StopToken stop);

} // namespace Pilothouse
