#pragma once

#include "controllers/kustomizations/build/kustomization.h"
#include "controllers/kustomizations/render/sources.h"

namespace Pilothouse::Flux {

/// A Kustomization as its file has it. Its parent's render has the last word on all of this.
struct Prediction
{
    KustomizationPtr kustomization;
    std::optional<ObjectId> parent = {};
    SourceTreePtr tree = {};
    QSet<QString> reads = {}; ///< The origins of the files that discovery read for it.
};

/// A ConfigMap, Secret, source or HelmRelease in a file.
struct Indexed
{
    Definition definition;
    std::optional<ObjectId> owner = {}; ///< The Kustomization that should emit it.
};

/// What can be told of a checkout by reading it, before any build.
struct Catalog
{
    /// It blocks, so call it on a worker.
    static Catalog discover(const Checkout &checkout, Sources &sources);

    QMap<ObjectId, Prediction> kustomizations;
    QMap<ObjectId, Indexed> index;
    SourceDefinitions sourceDefinitions;
    QList<Problem> faults; ///< In files of the entry that no Kustomization builds, so that none would report them.
    QList<ObjectId> definedTwice; ///< In the entry: it holds several clusters.
};

} // namespace Pilothouse::Flux
