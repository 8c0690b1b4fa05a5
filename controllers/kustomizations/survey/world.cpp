#include "controllers/kustomizations/survey/world.h"
#include "controllers/kustomizations/checkout/unlisted.h"

namespace Pilothouse::Flux {

World World::discover(const Checkout &checkout, Builder &builder, const QList<Manifest> &ofCluster,
                      const StopToken &stop)
{
    World world{Sources(checkout, stop), builder.options()};
    world.catalog = Catalog::discover(checkout, world.sources, &builder, stop);
    world.secretVariables.readFrom(*checkout.tree);
    world.unlisted = findUnlisted(checkout, world.catalog);
    for (const SourceTreePtr &tree : checkout.outsideTrees)
        world.secretVariables.readFrom(*tree);

    const SourceFilePtr supplied = world.options.clusterObjects;
    for (const Manifest &object : ofCluster + (supplied ? supplied->manifests() : QList<Manifest>())) {
        world.clusterObjects.insert(object.id, object);
        if (!world.catalog.sourceDefinitions.contains(object.id))
            world.catalog.sourceDefinitions.add(object);
    }
    return world;
}

void World::useFetched(const Fetches &fetches, const FileEdit &trial)
{
    for (const auto &[remote, outcome] : fetches.asKeyValueRange()) {
        if (fetched.contains(remote))
            continue;
        if (Result<Fetched> &known = *fetched.insert(remote, outcome))
            known->tree = trial.appliedTo(known->tree);
    }
    sources.useFetched(fetched);
    charts.forgetAwaited();
}

} // namespace Pilothouse::Flux
