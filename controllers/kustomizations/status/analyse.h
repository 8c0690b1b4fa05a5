#pragma once

#include "controllers/kustomizations/status/snapshot.h"
#include "core/runtime/running/controller.h"

namespace Pilothouse::Flux {

using Decisions = QHash<ObjectId, Decision>;

/// Decides every node of the graph: Flux's objects, their variables, and ghosts for what is named but missing.
/// Flux reports only the next link of a chain; each message here leads on to the first cause. Pure.
Decisions analyse(const Snapshot &snapshot);

/// Flux makes a HelmChart for every HelmRelease. Only those that something needs, or that fail, are worth drawing.
QList<Node> worthDrawing(QList<Node> nodes);

} // namespace Pilothouse::Flux
