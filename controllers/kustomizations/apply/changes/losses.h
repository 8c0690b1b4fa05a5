#pragma once

#include "controllers/kustomizations/apply/cluster/access.h"

namespace Pilothouse::Flux {

/// Whether deleting one takes other objects, or data, along.
bool cascadesOnDeletion(const GroupKind &type);

/// Says what goes with such an object, volumes first.
Task<QString> describeLosses(Access access, ObjectId doomed, StopToken stop);

} // namespace Pilothouse::Flux
