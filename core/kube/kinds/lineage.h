#pragma once

#include "core/kube/watch/cluster.h"

namespace Pilothouse {

/// Where an object comes from. Only metadata is read, and what cannot be read ends it.
struct Lineage
{
    static Task<Lineage> of(Cluster *cluster, ObjectId id, StopToken stop);

    QList<ObjectId> owners; ///< Its own first.
    std::optional<ObjectId> manager; ///< The Kustomization or HelmRelease that has applied it, or one of its owners.
};

/// The HelmRelease or Kustomization that has applied \a object itself. A release that lacks Flux's labels is taken to
/// be that of the HelmRelease of its name, if there is one.
Task<std::optional<ObjectId>> findManager(Cluster *cluster, QJsonObject object, StopToken stop);

/// The owner that controls it, or else the first.
std::optional<ObjectId> ownerOf(const QJsonObject &object);

} // namespace Pilothouse
