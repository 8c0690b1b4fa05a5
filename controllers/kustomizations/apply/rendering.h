#pragma once

#include "controllers/kustomizations/build/builder.h"

namespace Pilothouse::Flux {

/// An object as it is to be applied.
struct Wanted : Manifest
{
    bool hasPlaceholder = false;
    QList<FieldPath> secretFields = {};
};

struct Rendering
{
    QList<Wanted> objects;
    QList<KustomizationPtr> children;
    QStringList secretValues; ///< Of its variables, and of what they became.
    QStringList warnings;
};

/// Renders \a job with its real secret values, and finds out where they went. It blocks, so call it on a worker.
std::expected<Rendering, Problem> renderingOf(Builder &builder, Job job, const StopToken &stop);

} // namespace Pilothouse::Flux
