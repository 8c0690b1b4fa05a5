#include "controllers/kustomizations/diff/clustercrds.h"

#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {

ClusterCrds::ClusterCrds(Cluster &cluster, QObject *parent)
    : QObject(parent)
    , m_cluster(cluster)
{
}

void ClusterCrds::askFor(const Report &report)
{
    QSet<GroupKind> types;
    for (const Row &row : report.rows) {
        for (const ObjectId &id : row.unchecked)
            types.insert(id.type);
    }
    types -= m_asked;
    m_asked += types;
    if (!types.isEmpty())
        fetch(types, m_scope.token());
}

Task<> ClusterCrds::fetch(QSet<GroupKind> types, StopToken stop)
{
    const Result<ApiResource> definitions = co_await m_cluster.discovery().resolve(crdKind, stop);
    if (stop.stop_requested())
        co_return;
    if (!definitions) {
        m_asked -= types;
        co_return;
    }
    const qsizetype before = m_known.size();
    for (const ApiResource &resource : m_cluster.discovery().known()) {
        if (!types.contains(resource.type))
            continue;
        const Request request{.path =
                                  definitions->objectPath({crdKind, {}, resource.plural + u'.' + resource.type.group})};
        const Result<QJsonObject> definition = co_await m_cluster.client().getJson(request, stop);
        if (stop.stop_requested())
            co_return;
        if (definition)
            m_known.emplaceBack(*definition);
    }
    if (m_known.size() > before)
        emit grown();
}

} // namespace Pilothouse::Flux
