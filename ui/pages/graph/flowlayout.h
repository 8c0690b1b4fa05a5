#pragma once

#include "ui/pages/graph/graphlayout.h"

namespace Pilothouse {

/// With more nodes than this, a flow cannot be read, and a graph is drawn as a map.
constexpr qsizetype largestFlow = 32;

/// Lays \a shape out from left to right with Graphviz's dot, so call it on a worker.
/// Graphviz is given numbers and sizes only, never a name.
GraphLayout layOutFlow(const GraphShape &shape, const QList<QSizeF> &sizes);

} // namespace Pilothouse
