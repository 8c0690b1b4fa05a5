#include "ui/pages/graph/graphscene.h"

#include "ui/pages/graph/graphlayout.h"

namespace Pilothouse {
namespace {

QSet<ObjectId> litNodes(const Graph &graph, const ObjectId &selected, const RowFilter &filter)
{
    QSet<ObjectId> lit;
    if (filter.isSearching()) {
        for (const Node &node : graph.nodes()) {
            if (filter.matches(node))
                lit.insert(node.id);
        }
    } else if (graph.nodes().contains(selected)) {
        const QList<ObjectId> path =
            graph.holdingUp(selected) + graph.heldUpBy(selected) + graph.cycleThrough(selected);
        lit = {path.cbegin(), path.cend()};
    }
    return lit;
}

std::optional<State> troubleAlong(const Graph &graph, const GraphShape::Edge &edge)
{
    const Node waiter = graph.nodes().value(edge.to);
    if (edge.isInCycle)
        return State::Failed;
    if (waiter.links.contains(Link{edge.from, edge.kind, true}))
        return waiter.state;
    return std::nullopt;
}

} // namespace

Task<bool> GraphScene::arrange(GraphShape shape, StopToken stop)
{
    QList<QSizeF> sizes;
    for (const ObjectId &id : std::as_const(shape.nodes))
        sizes.append(NodeItem::sizeFor(id));
    const auto work = [shape, sizes] { return layOut(shape, sizes); };
    const std::optional<GraphLayout> layout = co_await onWorker(work, stop);
    if (!layout)
        co_return false;

    clear();
    m_nodes.clear();
    m_edges.clear();
    m_shape = shape;
    for (qsizetype i = 0; i < shape.nodes.size(); ++i)
        addItem(*m_nodes.insert(shape.nodes.at(i), new NodeItem(shape.nodes.at(i), layout->nodes.at(i))));
    for (qsizetype i = 0; i < shape.edges.size(); ++i)
        addItem(m_edges.emplaceBack(new EdgeItem(shape.edges.at(i), layout->edges.at(i))));
    co_return true;
}

void GraphScene::present(const Graph &graph, const ObjectId &selected, const RowFilter &filter)
{
    const QSet<ObjectId> lit = litNodes(graph, selected, filter);
    // A selection that has no path to show leaves the rest as it is.
    const Emphasis rest = filter.isSearching() || !lit.isEmpty() ? Emphasis::Dimmed : Emphasis::Normal;
    QList<ObjectId> causes = graph.firstCauses();
    for (const CauseChain &chain : graph.causesOf(selected))
        causes.append(chain.last());
    const QSet<ObjectId> firstCauses(causes.cbegin(), causes.cend());

    for (const auto &[id, item] : m_nodes.asKeyValueRange()) {
        const Emphasis emphasis = lit.contains(id) ? Emphasis::Lit : rest;
        item->present(graph.nodes().value(id, item->node()), id == selected ? Emphasis::Selected : emphasis,
                      firstCauses.contains(id));
    }
    const auto isOnPath = [&](const ObjectId &id) { return id == selected || lit.contains(id); };
    for (EdgeItem *item : std::as_const(m_edges)) {
        const GraphShape::Edge &edge = item->edge();
        const std::optional<State> trouble = troubleAlong(graph, edge);
        const bool touchesSelection = edge.from == selected || (edge.to == selected && !edge.isImplied);
        const bool isLit = touchesSelection || (trouble && isOnPath(edge.from) && isOnPath(edge.to));
        item->present(isLit ? Emphasis::Lit : rest, trouble);
    }
}

void GraphScene::mark(const QHash<ObjectId, QString> &marks)
{
    for (const auto &[id, item] : m_nodes.asKeyValueRange())
        item->setMark(marks.value(id));
}

QRectF GraphScene::boxAround(const std::function<bool(const NodeItem &)> &isWanted) const
{
    QRectF box;
    for (const NodeItem *item : m_nodes) {
        if (isWanted(*item))
            box |= item->box();
    }
    return box;
}

} // namespace Pilothouse
