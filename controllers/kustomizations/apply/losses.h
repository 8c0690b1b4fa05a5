#pragma once

#include "controllers/kustomizations/apply/access.h"

namespace Pilothouse::Flux {

/// Whether deleting one takes other objects, or data, along.
bool takesOthersAlong(const GroupKind &type);

/// Says what goes with such an object, volumes first.
Task<QString> describeLosses(Access access, ObjectId doomed, StopToken stop);

} // namespace Pilothouse::Flux
