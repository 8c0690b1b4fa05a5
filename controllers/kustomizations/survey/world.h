#pragma once

#include "controllers/kustomizations/charts/chartfinder.h"
#include "controllers/kustomizations/checkout/catalog.h"

namespace Pilothouse::Flux {

/// What stays the same through one render. Only one worker at a time has it.
struct World
{
    /// It blocks, so call it on a worker. \a clusterCrds are those of the open cluster.
    static World discover(const Checkout &checkout, Builder &builder, const QList<Manifest> &clusterCrds = {},
                          const StopToken &stop = {});

    void useFetched(const Fetches &fetches);

    Sources sources;
    BuildOptions options;
    Catalog catalog = {};
    ChartFinder charts = {};
    SecretVariables secretVariables = {};
    QMap<ObjectId, Manifest> clusterObjects = {}; ///< They count only where the repository makes none.
};

} // namespace Pilothouse::Flux
