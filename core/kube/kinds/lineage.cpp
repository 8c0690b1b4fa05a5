#include "core/kube/kinds/lineage.h"

#include "core/objects/kinds.h"

#include <QJsonArray>

namespace Pilothouse {

Task<Lineage> Lineage::of(Cluster *cluster, ObjectId id, StopToken stop)
{
    Lineage lineage;
    while (true) {
        const QJsonObject object = (co_await cluster->fetchMetadata(id, stop)).value_or(QJsonObject());
        lineage.manager = co_await findManager(cluster, object, stop);
        const std::optional<ObjectId> owner = ownerOf(object);
        if (owner && !lineage.owners.contains(*owner))
            id = lineage.owners.emplaceBack(*owner);
        else
            break;
        if (lineage.manager)
            break;
    }
    co_return lineage;
}

Task<std::optional<ObjectId>> findManager(Cluster *cluster, QJsonObject object, StopToken stop)
{
    if (const std::optional<ObjectId> labelled = managerOf(object))
        co_return labelled;
    const QJsonValue annotations = object.value(u"metadata")[u"annotations"];
    const ObjectId release{fluxReleaseKind, annotations[u"meta.helm.sh/release-namespace"].toString(),
                           annotations[u"meta.helm.sh/release-name"].toString()};
    if (release.name.isEmpty() || !co_await cluster->fetchMetadata(release, stop))
        co_return std::nullopt;
    co_return release;
}

std::optional<ObjectId> ownerOf(const QJsonObject &object)
{
    const QJsonValue metadata = object[u"metadata"];
    std::optional<ObjectId> found;
    for (const QJsonValue owner : metadata[u"ownerReferences"].toArray()) {
        const GroupKind type = typeOf(owner);
        if (!found || owner[u"controller"].toBool())
            found = {type, isClusterWide(type) ? QString() : metadata[u"namespace"].toString(),
                     owner[u"name"].toString()};
    }
    return found;
}

} // namespace Pilothouse
