#include "app/cli/commands.h"

#include "app/cli/selection.h"
#include "controllers/kustomizations/kustomizationcontroller.h"
#include "controllers/kustomizations/render/survey.h"
#include "core/base/text.h"
#include "ui/kustomizations/graphimage.h"
#include "ui/kustomizations/graphshape.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

QJsonDocument graphJson(const Graph &graph)
{
    QJsonArray nodes;
    QJsonArray edges;
    for (const Node &node : graph.nodes()) {
        nodes.append(QJsonObject{{u"id"_s, node.id.text()},
                                 {u"state"_s, stateName(node.state)},
                                 {u"message"_s, node.message},
                                 {u"missing"_s, node.missing}});
        for (const Link &link : node.links) {
            edges.append(QJsonObject{{u"from"_s, link.needed.text()},
                                     {u"to"_s, node.id.text()},
                                     {u"kind"_s, linkKindName(link.kind)},
                                     {u"holdsUp"_s, link.holdsUp}});
        }
    }
    return QJsonDocument(QJsonObject{{u"nodes"_s, nodes}, {u"edges"_s, edges}});
}

/// A ghost's name is whatever someone typed into a manifest.
QString dotEscaped(const QString &text)
{
    return oneLine(text).replace(u'\\', u"\\\\"_s).replace(u'"', u"\\\""_s).replace(u'&', u"&amp;"_s);
}

QString graphDot(const Graph &graph)
{
    const QMap<State, QString> colors{
        {State::Failed, u"red3"_s}, {State::Blocked, u"orange3"_s}, {State::Ready, u"green4"_s}};
    const QMap<Link::Kind, QString> styles{
        {Link::Kind::DependsOn, u"bold"_s}, {Link::Kind::Source, u"dashed"_s}, {Link::Kind::Parent, u"dotted"_s}};
    QString dot = u"digraph pilothouse {\n  rankdir=LR;\n  node [shape=box];\n"_s;
    for (const Node &node : graph.nodes()) {
        const QString id = dotEscaped(node.id.text());
        dot += u"  \"%1\" [label=\"%2\\n%3, %4\", color=%5, style=%6];\n"_s.arg(
            id, dotEscaped(node.id.path()), node.id.type.kind, node.stateText(), colors.value(node.state, u"gray40"_s),
            node.missing ? u"dashed"_s : u"rounded"_s);
        for (const Link &link : node.links) {
            dot += u"  \"%1\" -> \"%2\" [style=%3, tooltip=%4];\n"_s.arg(
                dotEscaped(link.needed.text()), id, styles.value(link.kind, u"solid"_s), linkKindName(link.kind));
        }
    }
    return dot + u'}';
}

void printOutline(const Graph &graph)
{
    for (const Node &node : graph.nodes()) {
        print(u"%1 (%2)"_s.arg(oneLine(node.id.text()), node.stateText()));
        for (const Link &link : node.links) {
            print(u"  %1 %2%3"_s.arg(linkKindName(link.kind).leftJustified(9), oneLine(link.needed.text()),
                                     link.holdsUp ? u"  <- holds it up"_s : QString()));
        }
    }
}

Task<Result<Exit>> printNodes(Graph whole, QSet<ObjectId> unrendered, Invocation invocation, StopToken stop)
{
    QList<Node> inView;
    for (const ObjectId &id : nodesAround(whole, invocation.namespaceName))
        inView.append(whole.nodes().value(id));
    const Graph graph(inView);

    if (invocation.output == OutputFormat::Text) {
        printOutline(graph);
    } else if (invocation.output == OutputFormat::Json) {
        printJson(graphJson(graph));
    } else if (invocation.output == OutputFormat::Dot) {
        print(graphDot(graph));
    } else {
        const auto format = invocation.output == OutputFormat::Svg ? ImageFormat::Svg : ImageFormat::Png;
        const Result<QByteArray> image = co_await graphImage(graph, format, stop);
        if (!image)
            co_return failure(image.error());
        printBytes(*image);
    }
    const auto isTrouble = [&unrendered](const Node &node) {
        return isFailing(node.state) || unrendered.contains(node.id);
    };
    co_return std::ranges::any_of(inView, isTrouble) ? Exit::Trouble : Exit::Success;
}

} // namespace

Task<Result<Exit>> graphCommand(Session &session, Invocation invocation, StopToken stop)
{
    Reconciler &reconciler = *session.reconciler(Flux::KustomizationController::describe().name);
    if (const auto rows = co_await selectedRows(reconciler, invocation, stop); !rows)
        co_return failure(rows.error());
    co_return co_await printNodes(Graph(reconciler.nodes()), {}, invocation, stop);
}

Task<Result<Exit>> printGraph(Flux::Report report, Invocation invocation, StopToken stop)
{
    QSet<ObjectId> unrendered;
    for (const Flux::Row &row : std::as_const(report.rows)) {
        if (Flux::couldNotBeRendered(row))
            unrendered.insert(row.id);
    }
    co_return co_await printNodes(report.graph(), unrendered, invocation, stop);
}

} // namespace Pilothouse
