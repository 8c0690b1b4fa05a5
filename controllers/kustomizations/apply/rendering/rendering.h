#pragma once

#include "controllers/kustomizations/apply/cluster/display.h"
#include "controllers/kustomizations/builder/builder.h"

namespace Pilothouse::Flux {

/// An object as it is to be applied.
struct Wanted : Manifest
{
    bool hasPlaceholder = false;
    QList<FieldPath> secretFields = {}; ///< In spelledOut() of it.
};

struct Rendering
{
    QList<Wanted> objects;
    QList<KustomizationPtr> children;
    SecretValues secretValues; ///< Its own, and those that it has inherited.
    QStringList warnings;
    Vocabulary vocabulary = {};
};

/// Renders \a job with its real secret values, and finds out where they went. \a inherited are those of its parents.
/// It blocks, so call it on a worker.
Result<Rendering> renderingOf(Builder &builder, const Job &job, const SecretValues &inherited, const StopToken &stop);

/// Whether an earlier apply may have left a secret value in the objects of \a live, a Kustomization in the cluster.
bool mayHaveAppliedSecrets(const QJsonObject &live);

} // namespace Pilothouse::Flux
