#pragma once

#include "controllers/kustomizations/kustomize/inputs.h"

namespace Pilothouse::Flux {

/// Kustomize passes in silence over a patch or an image that matches nothing.
struct TargetUse
{
    /// It errs towards finding a match. \a built is what the \a inputs came to.
    static TargetUse of(const Inputs &inputs, const QList<Manifest> &built);

    QStringList matched;
    QList<Suspicion> unmatched;
};

} // namespace Pilothouse::Flux
