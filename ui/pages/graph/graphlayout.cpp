#include "ui/pages/graph/graphlayout.h"

namespace Pilothouse {

QPainterPath directPath(const QRectF &from, const QRectF &to)
{
    // Between two in one column, it goes out and comes back on the right.
    const bool leavesLeft = to.right() < from.left();
    const bool entersLeft = to.left() > from.right();
    const QPointF start(leavesLeft ? from.left() : from.right(), from.center().y());
    const QPointF tip(entersLeft ? to.left() : to.right(), to.center().y());
    const qreal pull = std::max(18.0, std::abs(tip.x() - start.x()) / 2);
    const QPointF outwards(leavesLeft ? -1 : 1, 0);
    const QPointF backwards(entersLeft ? -1 : 1, 0);
    QPainterPath path(start);
    path.cubicTo(start + outwards * pull, tip + backwards * pull, tip + backwards * 7);
    path.lineTo(tip);
    return path;
}

} // namespace Pilothouse
