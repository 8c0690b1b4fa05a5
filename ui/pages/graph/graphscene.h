#pragma once

#include "ui/pages/graph/mapitems.h"
#include "ui/table/rowfilter.h"

#include <QGraphicsScene>

namespace Pilothouse {

/// What a graph shows, besides where its nodes are.
struct Highlights
{
    ObjectId selected = {};
    RowFilter filter = {};
    QHash<ObjectId, QString> marks = {};
    QSet<ObjectId> stateless = {}; ///< Known to be there, and no more.
};

/// The items of a graph, and which of them are lit.
class GraphScene : public QGraphicsScene
{
    Q_OBJECT

public:
    using QGraphicsScene::QGraphicsScene;

    /// Replaces all items.
    void arrange(const GraphLayout &layout);
    [[nodiscard]] const GraphLayout &layout() const { return m_layout; }

    /// Recolours the items without moving any. A search lights its matches. Otherwise the selection lights what it
    /// needs and what needs it, its paths to its first causes, and all that it holds up.
    void present(const Graph &graph, const Highlights &highlights);

    /// Null if it is folded into another.
    [[nodiscard]] NodeItem *nodeItem(const ObjectId &id) const { return m_nodes.value(id); }
    [[nodiscard]] const QList<BoxItem *> &boxItems() const { return m_boxes; }
    /// Those of the layout, and in a map those of the selection.
    [[nodiscard]] QList<EdgeItem *> edgeItems() const { return m_edges + m_passingEdges; }
    /// The box around the nodes for which \a isWanted holds.
    [[nodiscard]] QRectF boxAround(const std::function<bool(const NodeItem &)> &isWanted) const;

private:
    void presentBoxes(const Graph &graph, const QSet<ObjectId> &lit);
    void drawEdgesOf(const Graph &graph, const ObjectId &selected);

    GraphLayout m_layout;
    QHash<ObjectId, NodeItem *> m_nodes;
    QHash<ObjectId, QRectF> m_anchors; ///< For every node: its own box, or that of what stands for it.
    QList<BoxItem *> m_boxes;
    QList<EdgeItem *> m_edges;
    QList<EdgeItem *> m_passingEdges;
};

} // namespace Pilothouse
