#include "controllers/kustomizations/variablewatch.h"

#include "core/kube/watch/cluster.h"

#include <set>

namespace Pilothouse::Flux {

VariableWatch::VariableWatch(Cluster &cluster)
    : m_cluster(cluster)
{
}

void VariableWatch::follow(const FluxObjects &objects)
{
    // Those already watched rank before new ones, so that the set does not churn at the limit.
    std::set<std::tuple<bool, bool, ObjectId>> ranked;
    for (const auto &object : objects) {
        for (const VariableSource &entry : object->substituteFrom)
            ranked.emplace(object->ready().status != Condition::Status::False, !m_stores.contains(entry.id), entry.id);
    }

    QHash<ObjectId, Store<Object>> stores;
    for (const auto &[isHealthy, isNew, id] : ranked) {
        if (stores.size() == maxWatches)
            break;
        const Store<Object> store = m_cluster.watch<Object>({.type = id.type,
                                                             .namespaceName = id.namespaceName,
                                                             .fieldSelector = fieldEquals(u"metadata.name"_s, id.name),
                                                             .metadataOnly = true});
        connect(store.notifier(), &UntypedStore::changed, this, &VariableWatch::changed, Qt::UniqueConnection);
        connect(store.notifier(), &UntypedStore::statusChanged, this, &VariableWatch::changed, Qt::UniqueConnection);
        stores.insert(id, store);
    }
    m_stores = stores;
}

bool VariableWatch::isLoading() const
{
    return std::ranges::any_of(m_stores, [](const Store<Object> &store) { return store.status().isLoading(); });
}

QHash<ObjectId, Existence> VariableWatch::existence() const
{
    QHash<ObjectId, Existence> known;
    for (const auto &[id, store] : m_stores.asKeyValueRange()) {
        if (store.status().provesAbsenceIn(id.namespaceName))
            known.insert(id, store.find(id) ? Existence::Present : Existence::Missing);
    }
    return known;
}

} // namespace Pilothouse::Flux
