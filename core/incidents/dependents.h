#pragma once

#include "core/incidents/causemap.h"
#include "core/kube/watch/cluster.h"

namespace Pilothouse::Incidents {

struct Dependent
{
    /// "takes variables from Secret shop/mail".
    [[nodiscard]] QString how() const;

    ObjectId id;
    Link link;
};

struct Dependents
{
    QList<Dependent> all; ///< Nearest first.
    QString caveat = {}; ///< Why there may be more.
};

/// All that needs \a id, directly or not and in trouble or not: by the map, and by the pods and workloads of each
/// namespace on the way.
Task<Dependents> dependentsOf(Cluster *cluster, CauseMap map, ObjectId id, StopToken stop);

/// Likewise, by a graph alone.
Dependents dependentsIn(const Graph &graph, const ObjectId &id);

} // namespace Pilothouse::Incidents
