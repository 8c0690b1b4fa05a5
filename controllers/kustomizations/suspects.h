#pragma once

#include "controllers/kustomizations/objects/fluxobject.h"
#include "core/incidents/watched.h"

namespace Pilothouse::Flux {

/// Finds the objects whose trouble would explain a failure of Flux's: those that its message names, or after a timeout
/// those that it has applied.
class Suspects
{
public:
    explicit Suspects(Cluster &cluster);

    Task<QList<Suspect>> of(std::shared_ptr<const FluxObject> failed, const Incidents::Watched *watched,
                            StopToken stop);

private:
    /// From Helm's storage, for a Flux that keeps no inventory, and for hooks, which are in none.
    Task<QList<ObjectId>> storedObjectsOf(ObjectId release, QString failure, StopToken stop);

    Cluster &m_cluster;
    QHash<ObjectId, std::pair<QString, QList<ObjectId>>> m_stored; ///< After the failure for which they were read.
};

} // namespace Pilothouse::Flux
