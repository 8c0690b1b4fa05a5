#pragma once

#include "controllers/kustomizations/kustomize/inputs.h"

namespace Pilothouse::Flux {

/// The values that a build's replacements and vars copy out of a Secret, or into one. \a built is what it came to.
QStringList secretsCopiedIn(const Inputs &inputs, const QList<Manifest> &built);

} // namespace Pilothouse::Flux
