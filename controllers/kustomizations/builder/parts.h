#pragma once

#include "controllers/kustomizations/kustomize/builtobject.h"

namespace Pilothouse::Flux {

// Kustomize uses one core, and its time grows with the square of a build's objects. So a long list of resources is
// built in parts, where nothing in one can bear on another: the top build file treats each object by itself, and there
// is no object of a kind whose references kustomize would fix.

/// The top build file of each part, in order. Empty if it is short, or must be built whole.
QList<BuildFile> splitIntoParts(const Inputs &whole);

/// Whether that still holds of what the parts came to, since a patch may change a kind or a name.
bool areIndependent(const QList<BuiltObject> &objects);

} // namespace Pilothouse::Flux
