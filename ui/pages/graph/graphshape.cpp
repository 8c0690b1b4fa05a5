#include "ui/pages/graph/graphshape.h"

namespace Pilothouse {
namespace {

bool isImplied(const Graph &graph, const QSet<ObjectId> &visible, const Node &node, const Link &link)
{
    if (link.kind != Link::Kind::Source && link.kind != Link::Kind::Parent)
        return false;
    const auto isSame = [&link](const Link &other) { return other.needed == link.needed && other.kind == link.kind; };
    return std::ranges::any_of(node.links, [&](const Link &earlier) {
        if (!visible.contains(earlier.needed) || graph.isInCycle(node.id, earlier.needed))
            return false;
        const bool isAlsoDependency = earlier.kind == Link::Kind::DependsOn && earlier.needed == link.needed;
        return isAlsoDependency || std::ranges::any_of(graph.nodes().value(earlier.needed).links, isSame);
    });
}

} // namespace

GraphShape GraphShape::of(const Graph &graph, const QSet<ObjectId> &visible)
{
    GraphShape shape;
    for (const Node &node : graph.nodes()) {
        if (!visible.contains(node.id))
            continue;
        shape.nodes.append(node.id);
        for (const Link &link : node.links) {
            if (!visible.contains(link.needed))
                continue;
            const bool isInCycle = link.kind == Link::Kind::DependsOn && graph.isInCycle(node.id, link.needed);
            shape.edges.append({link.needed, node.id, link.kind, isImplied(graph, visible, node, link), isInCycle});
        }
    }
    return shape;
}

QSet<ObjectId> nodesAround(const Graph &graph, const QString &namespaceName)
{
    if (namespaceName.isEmpty())
        return {graph.nodes().keyBegin(), graph.nodes().keyEnd()};

    QList<ObjectId> pending;
    for (const Node &node : graph.nodes()) {
        if (node.id.namespaceName == namespaceName)
            pending.append(node.id);
    }
    QSet<ObjectId> found(pending.cbegin(), pending.cend());
    while (!pending.isEmpty()) {
        for (const Link &link : graph.nodes().value(pending.takeLast()).links) {
            if (!found.contains(link.needed))
                pending.append(*found.insert(link.needed));
        }
    }
    return found;
}

QSet<ObjectId> nodesRelatedTo(const Graph &graph, const ObjectId &id)
{
    Adjacency needs;
    Adjacency users;
    for (const Node &node : graph.nodes()) {
        for (const Link &link : node.links) {
            needs[node.id].append(link.needed);
            // A dependent's own releases and children would triple the picture, and say nothing more.
            const bool isPartOfAnother =
                (link.kind == Link::Kind::Parent || link.kind == Link::Kind::Maker) && link.needed != id;
            if (!isPartOfAnother || link.holdsUp)
                users[link.needed].append(node.id);
        }
    }
    const QList<ObjectId> related = Walk(needs, id).reached + Walk(users, id).reached;
    return {related.cbegin(), related.cend()};
}

} // namespace Pilothouse
