#include "ui/pages/graph/flowlayout.h"

#include <QMutex>

#include <graphviz/gvc.h>

#include <array>
#include <span>

// NOLINTNEXTLINE(readability-identifier-naming): Graphviz's name.
extern "C" gvplugin_library_t gvplugin_dot_layout_LTX_library;

namespace Pilothouse {
namespace {

constexpr double pointsPerInch = 72;
/// dot is linked in and named here, so that Graphviz looks for no plugin or configuration on the user's machine.
GVC_t *context()
{
    static const std::array<lt_symlist_t, 2> builtIn{
        {{"gvplugin_dot_layout_LTX_library", &gvplugin_dot_layout_LTX_library}, {}}};
    static GVC_t *const context = gvContextPlugins(builtIn.data(), 0);
    return context;
}

void set(void *object, QByteArray name, QByteArray value)
{
    QByteArray unset("");
    agsafeset(object, name.data(), value.data(), unset.data());
}

void configure(Agraph_t *graph)
{
    set(graph, "rankdir", "LR");
    set(graph, "ranksep", "0.4");
    set(graph, "nodesep", "0.3");
}

Agnode_t *addNode(Agraph_t *graph, qsizetype number, const QSizeF &size)
{
    Agnode_t *node = agnode(graph, QByteArray::number(number).data(), 1);
    set(node, "label", "");
    set(node, "shape", "box");
    set(node, "fixedsize", "true");
    set(node, "width", QByteArray::number(size.width() / pointsPerInch));
    set(node, "height", QByteArray::number(size.height() / pointsPerInch));
    return node;
}

Agedge_t *addEdge(Agraph_t *graph, Agnode_t *from, Agnode_t *to, Link::Kind kind, bool isForward)
{
    Agedge_t *edge = agedge(graph, from, to, nullptr, 1);
    set(edge, "arrowsize", "0.7");
    // Heavier edges come out shorter and straighter.
    set(edge, "weight", kind == Link::Kind::Parent ? "1" : "4");
    if (isForward) {
        set(edge, "tailport", "e");
        set(edge, "headport", "w");
    }
    return edge;
}

/// Graphviz's y axis points up.
QPointF toScene(const pointf &point)
{
    return {point.x, -point.y};
}

QPainterPath routedPath(Agedge_t *edge)
{
    QPainterPath path;
    if (!edge || !ED_spl(edge) || ED_spl(edge)->size == 0)
        return path;
    const bezier &curve = *ED_spl(edge)->list;
    const std::span points(curve.list, curve.size);
    path.moveTo(toScene(points.front()));
    for (size_t i = 1; i + 2 < points.size(); i += 3)
        path.cubicTo(toScene(points[i]), toScene(points[i + 1]), toScene(points[i + 2]));
    if (curve.eflag != 0)
        path.lineTo(toScene(curve.ep));
    return path;
}

} // namespace

GraphLayout layOutFlow(const GraphShape &shape, const QList<QSizeF> &sizes)
{
    // Graphviz keeps its state in globals.
    static QMutex mutex;
    const QMutexLocker locker(&mutex);
    GVC_t *graphviz = context();
    agseterr(AGMAX);
    const std::unique_ptr<Agraph_t, decltype(&agclose)> graph(agopen(nullptr, Agdirected, nullptr), &agclose);
    configure(graph.get());

    QHash<ObjectId, qsizetype> numbers;
    QList<Agnode_t *> nodes;
    for (const ObjectId &id : shape.nodes) {
        numbers.insert(id, nodes.size());
        nodes.append(addNode(graph.get(), nodes.size(), sizes.at(nodes.size())));
    }
    QList<Agedge_t *> edges;
    for (const GraphShape::Edge &edge : shape.edges) {
        Agnode_t *from = nodes.at(numbers.value(edge.from));
        Agnode_t *to = nodes.at(numbers.value(edge.to));
        edges.append(edge.isImplied ? nullptr : addEdge(graph.get(), from, to, edge.kind, !edge.isInCycle));
    }
    gvLayout(graphviz, graph.get(), "dot");

    GraphLayout layout;
    for (qsizetype i = 0; i < nodes.size(); ++i) {
        QRectF box({}, sizes.at(i));
        box.moveCenter(toScene(ND_coord(nodes.at(i))));
        layout.nodes.append({shape.nodes.at(i), box});
        layout.bounds |= box;
    }
    for (qsizetype i = 0; i < edges.size(); ++i) {
        const QRectF from = layout.nodes.at(numbers.value(shape.edges.at(i).from)).box;
        const QRectF to = layout.nodes.at(numbers.value(shape.edges.at(i).to)).box;
        const QPainterPath routed = routedPath(edges.at(i));
        layout.edges.append({shape.edges.at(i), routed.isEmpty() ? directPath(from, to) : routed});
    }
    gvFreeLayout(graphviz, graph.get());
    return layout;
}

} // namespace Pilothouse
