#pragma once

#include "controllers/kustomizations/apply/liverenderer.h"

namespace Pilothouse::Flux {

/// Flux's tests of dependsOn, in order, on fresh reads. \a revision is the one that would be applied.
Task<Attempt<void>> checkDependencies(Access home, Recipe recipe, QString revision, const Round *round, StopToken stop);

} // namespace Pilothouse::Flux
