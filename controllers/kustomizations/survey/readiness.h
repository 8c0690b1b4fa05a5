#pragma once

#include "controllers/kustomizations/specs/kustomization.h"
#include "core/graph/state.h"

namespace Pilothouse::Flux {

/// Why a dependency's readyExpr does not let a Kustomization go ahead, and the state that this leaves it in.
struct Objection
{
    State state;
    QString message;
};

/// Tests \a expression on the two objects as a cluster would have them once \a dependency had been applied, or had
/// failed.
std::optional<Objection> objectionOf(const QString &expression, const Kustomization &self,
                                     const Kustomization &dependency, bool isDependencyReady);

} // namespace Pilothouse::Flux
