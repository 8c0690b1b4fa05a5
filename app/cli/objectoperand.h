#pragma once

#include "app/cli/command.h"
#include "core/objects/object.h"

namespace Pilothouse {

class Cluster;

/// From "KIND/NS/NAME" or "KIND/NAME". The kind stays as it was typed, and may have a group after a dot.
std::optional<ObjectId> objectOperand(const QString &text, const Invocation &invocation);
/// With its kind as the server spells it, and the context's namespace if it needs one.
Task<Result<ObjectId>> resolveObject(Cluster *cluster, ObjectId typed, StopToken stop);

} // namespace Pilothouse
