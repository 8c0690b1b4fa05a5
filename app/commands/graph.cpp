#include "app/commands/commands.h"

#include "app/cli/checkout.h"
#include "app/cli/selection.h"
#include "controllers/kustomizations/kustomizationcontroller.h"
#include "controllers/kustomizations/survey/survey.h"
#include "core/base/text.h"
#include "ui/pages/graph/graphimage.h"
#include "ui/pages/graph/graphshape.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

struct GraphOptions
{
    CheckoutOptions checkout;
    OutputFormat output;
    bool hasChartObjects;
};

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

Task<Result<Exit>> printNodes(Graph whole, QSet<ObjectId> unrendered, QString namespaceName, OutputFormat output,
                              StopToken stop)
{
    QList<Node> inView;
    for (const ObjectId &id : nodesAround(whole, namespaceName))
        inView.append(whole.nodes().value(id));
    const Graph graph(inView);

    if (output == OutputFormat::Text) {
        printOutline(graph);
    } else if (output == OutputFormat::Json) {
        printJson(graphJson(graph));
    } else if (output == OutputFormat::Dot) {
        print(graphDot(graph));
    } else {
        const auto format = output == OutputFormat::Svg ? ImageFormat::Svg : ImageFormat::Png;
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

Task<Result<Exit>> printClusterGraph(GraphOptions options, Session &session, Invocation invocation, StopToken stop)
{
    const Selection selection{Flux::KustomizationController::describe().name, {}, invocation.namespaceName};
    if (const auto rows = co_await selectedRows(session, selection, stop); !rows)
        co_return failure(rows.error());
    const Graph graph(Flux::worthDrawing(session.reconciler(selection.controller)->nodes()));
    co_return co_await printNodes(graph, {}, invocation.namespaceName, options.output, stop);
}

Task<Result<Exit>> printCheckoutGraph(GraphOptions options, Invocation invocation, StopToken stop)
{
    const Flux::BuildOptions build = options.checkout.buildOptions(invocation.options);
    const Result<Flux::Report> report = co_await renderCheckout(options.checkout.target, build, {}, stop);
    if (!report)
        co_return failure(report.error());
    QSet<ObjectId> unrendered;
    for (const Flux::Row &row : report->rows) {
        if (Flux::couldNotBeRendered(row))
            unrendered.insert(row.id);
    }
    const Graph graph = report->graphWith([&options](const Flux::Row &producer, const ObjectId &) {
        return options.hasChartObjects && producer.isMaker();
    });
    co_return co_await printNodes(graph, unrendered, invocation.namespaceName, options.output, stop);
}

Result<Job> prepareGraph(const Arguments &arguments, const Invocation & /*invocation*/)
{
    if (!arguments.operands().isEmpty())
        return arguments.wrongOperands();
    const Result<OutputFormat> output = arguments.output({OutputFormat::Dot, OutputFormat::Svg, OutputFormat::Png});
    if (!output)
        return failure(output.error());
    const Result<CheckoutOptions> checkout = CheckoutOptions::fromRepoFlag(arguments);
    if (!checkout)
        return failure(checkout.error());

    if (const Result<> fits = arguments.refuseWithout(repoFlag, {withChartsFlag}); !fits)
        return failure(fits.error());
    const GraphOptions options{*checkout, *output, arguments.has(withChartsFlag)};
    Job job = checkout->isGiven() ? offline(std::bind_front(printCheckoutGraph, options))
                                  : onCluster(std::bind_front(printClusterGraph, options));
    if (output == OutputFormat::Svg || output == OutputFormat::Png)
        job.display = Job::Display::Offscreen;
    return job;
}

} // namespace

Command graphCommand()
{
    return {u"graph"_s,
            {},
            u"Print the Kustomization graph"_s,
            CheckoutOptions::flags() << repoFlag << outputFlag << withChartsFlag,
            prepareGraph};
}

} // namespace Pilothouse
