#include "ui/pages/graph/graphscene.h"

namespace Pilothouse {
namespace {

/// Beyond this many, lines hide what they lead to, and the lit nodes tell it better.
constexpr qsizetype mostPassingEdges = 80;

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
        for (const Node &node : graph.nodes()) {
            for (const Link &link : node.links) {
                if (node.id == selected || link.needed == selected)
                    lit << node.id << link.needed;
            }
        }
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

void GraphScene::arrange(const GraphLayout &layout)
{
    clear();
    m_nodes.clear();
    m_anchors.clear();
    m_boxes.clear();
    m_edges.clear();
    m_passingEdges.clear();
    m_layout = layout;
    for (const GraphLayout::Box &box : layout.boxes) {
        addItem(m_boxes.emplaceBack(new BoxItem(box)));
        for (const ObjectId &id : box.folded)
            m_anchors.insert(id, m_boxes.last()->header());
    }
    for (const GraphLayout::PlacedNode &place : layout.nodes) {
        NodeItem *item = layout.isMap() ? static_cast<NodeItem *>(new ChipItem(place)) : new CardItem(place);
        addItem(*m_nodes.insert(place.id, item));
        for (const ObjectId &id : QList{place.id} + place.folded)
            m_anchors.insert(id, place.box);
    }
    for (const auto &[edge, path] : layout.edges)
        addItem(m_edges.emplaceBack(new EdgeItem(edge, path, layout.isMap())));
    if (layout.isMap())
        addItem(new CaptionItem(layout.caption, layout.bounds));
}

void GraphScene::present(const Graph &graph, const Highlights &highlights)
{
    const ObjectId &selected = highlights.selected;
    const QSet<ObjectId> lit = litNodes(graph, selected, highlights.filter);
    // A selection that has no links to show leaves the rest as it is.
    const Emphasis rest = highlights.filter.isSearching() || !lit.isEmpty() ? Emphasis::Dimmed : Emphasis::Normal;
    QList<ObjectId> causes = graph.firstCauses();
    for (const CauseChain &chain : graph.causesOf(selected))
        causes.append(chain.last());
    const QSet<ObjectId> firstCauses(causes.cbegin(), causes.cend());

    for (const auto &[id, item] : m_nodes.asKeyValueRange()) {
        NodeLook look{graph.nodes().value(id, item->node()), lit.contains(id) ? Emphasis::Lit : rest,
                      firstCauses.contains(id), highlights.marks.value(id), highlights.stateless.contains(id)};
        for (const ObjectId &guest : item->place().folded) {
            look.absorb(graph.stateOf(guest), highlights.marks.value(guest));
            look.emphasis = lit.contains(guest) ? Emphasis::Lit : look.emphasis;
        }
        look.emphasis = id == selected ? Emphasis::Selected : look.emphasis;
        item->present(look);
    }
    const auto isOnPath = [&](const ObjectId &id) { return id == selected || lit.contains(id); };
    for (EdgeItem *item : std::as_const(m_edges)) {
        const GraphShape::Edge &edge = item->edge();
        const std::optional<State> trouble = troubleAlong(graph, edge);
        const bool touchesSelection = edge.from == selected || edge.to == selected;
        const bool isLit = touchesSelection || (trouble && isOnPath(edge.from) && isOnPath(edge.to));
        item->present(isLit ? Emphasis::Lit : rest, trouble);
    }
    if (m_layout.isMap()) {
        presentBoxes(graph, lit);
        drawEdgesOf(graph, selected);
    }
}

void GraphScene::presentBoxes(const Graph &graph, const QSet<ObjectId> &lit)
{
    for (BoxItem *item : std::as_const(m_boxes)) {
        QMap<State, qsizetype> counts;
        for (const ObjectId &member : item->box().members) {
            // It counts by the worst of itself and its guests.
            NodeLook look{{.id = {}, .state = graph.stateOf(member)}};
            for (const ObjectId &guest : m_layout.guests.value(member))
                look.absorb(graph.stateOf(guest), {});
            ++counts[look.worstState()];
        }
        item->present(counts,
                      std::ranges::any_of(item->box().folded, [&lit](const ObjectId &id) { return lit.contains(id); }));
    }
}

/// Parent and source are told by the boxes and the caption, unless they hold the node up.
void GraphScene::drawEdgesOf(const Graph &graph, const ObjectId &selected)
{
    qDeleteAll(std::exchange(m_passingEdges, {}));
    const QList<ObjectId> above = graph.holdingUp(selected);
    QList<GraphShape::Edge> edges;
    for (const Node &node : graph.nodes()) {
        for (const Link &link : node.links) {
            const bool isTold =
                link.kind == Link::Kind::Parent || link.kind == Link::Kind::Source || link.kind == Link::Kind::Maker;
            const bool isOwn = (node.id == selected || link.needed == selected) && (!isTold || link.holdsUp);
            if (isOwn || (link.holdsUp && above.contains(node.id)))
                edges.append({link.needed, node.id, link.kind});
        }
    }
    std::ranges::stable_partition(edges, [&selected](const GraphShape::Edge &edge) { return edge.from != selected; });
    for (const GraphShape::Edge &edge : edges.mid(0, mostPassingEdges)) {
        const QRectF from = m_anchors.value(edge.from);
        const QRectF to = m_anchors.value(edge.to);
        const auto isSame = [&edge](const EdgeItem *item) { return item->edge() == edge; };
        // A line to the title of its own box would only cross its neighbours.
        const auto joinsBoxToMember = [&](const BoxItem *box) {
            return (from == box->header() || to == box->header()) && box->box().rect.contains(from | to);
        };
        if (from.isNull() || to.isNull() || from == to || std::ranges::any_of(m_boxes, joinsBoxToMember)
            || std::ranges::any_of(m_edges, isSame))
            continue;
        EdgeItem *item = m_passingEdges.emplaceBack(new EdgeItem(edge, directPath(from, to), true));
        item->present(Emphasis::Lit, troubleAlong(graph, edge));
        addItem(item);
    }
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
