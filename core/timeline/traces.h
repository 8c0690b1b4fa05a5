#pragma once

#include "core/graph/graph.h"
#include "core/kube/kinds/event.h"
#include "core/objects/moment.h"
#include "core/runtime/writing/journal.h"

namespace Pilothouse::Timeline {

// What becomes a moment. These are pure.

/// The metadata of a ReplicaSet or a ControllerRevision: one version of a workload's pods.
struct WorkloadRevision : Object
{
    WorkloadRevision(const GroupKind &type, JsonView json);

    ObjectId workload; ///< It has no name if nothing owns this.
};

Moment momentOf(const WorkloadRevision &revision);
/// Only its reason is kept, since a message may quote any secret.
Moment momentOf(const Event &warning);
/// Its object has no group, which the journal does not keep.
Moment momentOf(const JournalEntry &write);

/// Those of \a graph that are failing or suspended.
QHash<ObjectId, State> troubleIn(const Graph &graph);
/// How \a graph differs from an earlier result of that. Here too no message is kept.
QList<Moment> changesOfState(const QHash<ObjectId, State> &before, const Graph &graph, const QDateTime &now);

} // namespace Pilothouse::Timeline
