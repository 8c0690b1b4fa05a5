#pragma once

#include "controllers/kustomizations/objects/fluxobject.h"
#include "core/health/nextstep.h"

namespace Pilothouse::Flux {

/// A sentence to go before Flux's own words on a source that cannot sign in, or has no such version. Otherwise empty.
QString leadFor(const FluxObject &object, const Condition &failure);
/// For one that has failed, or is suspended.
NextStep nextStepFor(const FluxObject &object);

} // namespace Pilothouse::Flux
