#pragma once

#include "controllers/kustomizations/charts/chartfinder.h"
#include "controllers/kustomizations/checkout/catalog.h"
#include "controllers/kustomizations/source/fileedit.h"
#include "controllers/kustomizations/survey/outputcache.h"

namespace Pilothouse::Flux {

/// What stays the same through one render. Only one worker at a time has it.
struct World
{
    /// It blocks, so call it on a worker. \a ofCluster count after those of the options.
    static World discover(const Checkout &checkout, Builder &builder, const QList<Manifest> &ofCluster,
                          const StopToken &stop);

    void useFetched(const Fetches &fetches, const FileEdit &trial = {});
    /// What an earlier render made of \a job, which has \a key in this one. Null if it has to be run.
    template<typename AnyJob>
    OutputPtr recall(const QByteArray &key, const AnyJob &job)
    {
        const auto known = recalled.constFind(key);
        return known != recalled.cend() ? *known : *recalled.insert(key, earlier ? earlier->find(job) : nullptr);
    }

    Sources sources;
    BuildOptions options;
    Catalog catalog = {};
    ChartFinder charts = {};
    SecretVariables secretVariables = {};
    QHash<ObjectId, QList<Warning>> unlisted = {};
    QMap<ObjectId, Manifest> clusterObjects = {}; ///< They count only where the repository makes none.
    Fetches fetched = {}; ///< A job knows a tree by its address, so each is edited only once.
    std::shared_ptr<OutputCache> earlier = {};
    QHash<QByteArray, OutputPtr> recalled = {};
};

} // namespace Pilothouse::Flux
