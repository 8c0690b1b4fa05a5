#pragma once

#include "ui/pages/graph/graphshape.h"

#include <QPainterPath>

namespace Pilothouse {

/// Where everything in a GraphShape goes, in the same order. An edge's path ends at the tip of its arrow.
struct GraphLayout
{
    QList<QRectF> nodes;
    QList<QPainterPath> edges;
};

/// Lays \a shape out from left to right with Graphviz's dot. It can take seconds, so call it on a worker.
/// Graphviz is given numbers and sizes only, never a name.
GraphLayout layOut(const GraphShape &shape, const QList<QSizeF> &sizes);

} // namespace Pilothouse
