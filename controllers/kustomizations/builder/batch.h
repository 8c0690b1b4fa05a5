#pragma once

#include "controllers/kustomizations/postbuild/postbuild.h"

namespace Pilothouse::Flux {

// Starting kustomize costs more than a small build does, so small builds share a process, as the resources of one
// outer build file. Each keeps its own folder, patches and transformers. What kustomize does only once, at the top,
// would be shared: a build that uses any of that runs alone, except for fixing references to renamed objects, which
// is checked afterwards.

/// Groups of two or more indexes of \a builds that may share a process.
QList<QList<qsizetype>> formBatches(const QList<const Inputs *> &builds);

/// What one build of a batch came to.
struct BatchMember
{
    const Inputs *inputs;
    QList<BuiltObject> objects;
};

/// For each member, whether it mentions an object of another. If it does not, no reference of its can have been
/// fixed, or left unfixed, on the other's account, and so its output is what it would have been alone.
QList<bool> findEntangled(const QList<BatchMember> &members);

} // namespace Pilothouse::Flux
