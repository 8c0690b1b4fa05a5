#pragma once

#include "controllers/kustomizations/apply/rendering/liverenderer.h"

namespace Pilothouse::Flux {

/// Flux's tests of dependsOn, in order, on fresh reads. \a revision is the one that would be applied.
Task<Result<>> checkDependencies(Access home, ResolvedKustomization resolved, QString revision, const Round *round,
                                 StopToken stop);

} // namespace Pilothouse::Flux
