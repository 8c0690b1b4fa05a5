#pragma once

#include "controllers/kustomizations/builder/builder.h"
#include "controllers/kustomizations/checkout/sources.h"

namespace Pilothouse::Flux {

/// A Kustomization as its file, or the entry's build, has it. Its parent's render has the last word on all of this.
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

/// What can be told of a checkout by reading it, and building nothing but its entry.
struct Catalog
{
    /// With no \a builder, the Kustomizations in the entry are as their files have them, whatever the entry patches.
    /// That is enough to find folders by, and not to render or apply. It blocks, so call it on a worker.
    static Catalog discover(const Checkout &checkout, Sources &sources, Builder *builder = nullptr,
                            const StopToken &stop = {});

    /// For a root Kustomization, the build that has the last word on it: the implied one, or its own.
    [[nodiscard]] std::optional<Prediction> entryBuildOf(const ObjectId &id) const;

    QMap<ObjectId, Prediction> kustomizations;
    QMap<ObjectId, Indexed> index;
    SourceDefinitions sourceDefinitions;
    OutputPtr entryOutput; ///< Of the implied Kustomization, if there is one.
    QList<Error> faults; ///< In files of the entry that no Kustomization builds, so that none would report them.
};

} // namespace Pilothouse::Flux
