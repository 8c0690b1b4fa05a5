#pragma once

#include "core/base/async.h"
#include "ui/pages/graph/graphitems.h"
#include "ui/table/rowfilter.h"

#include <QGraphicsScene>

namespace Pilothouse {

/// The items of a graph, and which of them are lit.
class GraphScene : public QGraphicsScene
{
    Q_OBJECT

public:
    using QGraphicsScene::QGraphicsScene;

    /// Lays \a shape out on a worker, then replaces all items. False if stopped first.
    Task<bool> arrange(GraphShape shape, StopToken stop);
    [[nodiscard]] const GraphShape &shape() const { return m_shape; }

    /// Recolours the items without moving any. A search lights its matches; otherwise the selection lights its paths
    /// to its first causes, and all that it holds up.
    void present(const Graph &graph, const ObjectId &selected, const RowFilter &filter);

    void mark(const QHash<ObjectId, QString> &marks);

    [[nodiscard]] NodeItem *nodeItem(const ObjectId &id) const { return m_nodes.value(id); }
    /// The box around the nodes for which \a isWanted holds.
    [[nodiscard]] QRectF boxAround(const std::function<bool(const NodeItem &)> &isWanted) const;

private:
    GraphShape m_shape;
    QHash<ObjectId, NodeItem *> m_nodes;
    QList<EdgeItem *> m_edges;
};

} // namespace Pilothouse
