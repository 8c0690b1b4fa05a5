#pragma once

#include "core/objects/object.h"

namespace Pilothouse::Flux {

// The Flux Operator's.
inline const GroupKind resourceSetKind{u"fluxcd.controlplane.io"_s, u"ResourceSet"_s};
inline const GroupKind inputProviderKind{resourceSetKind.group, u"ResourceSetInputProvider"_s};

} // namespace Pilothouse::Flux
