#pragma once

#include "controllers/kustomizations/objects/fluxobject.h"
#include "core/base/async.h"
#include "core/graph/graph.h"

namespace Pilothouse {
class Cluster;
}

namespace Pilothouse::Flux {

/// The objects that a failed health check names, or else a failed HelmRelease's workloads, as far as they exist and are
/// still not healthy.
Task<QList<Node>> findUnready(Cluster *cluster, std::shared_ptr<const FluxObject> failed, StopToken stop);

} // namespace Pilothouse::Flux
