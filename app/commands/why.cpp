#include "app/commands/commands.h"

#include "app/cli/checkout.h"
#include "app/cli/incidents.h"
#include "app/cli/selection.h"
#include "app/cli/trace.h"
#include "controllers/kustomizations/survey/survey.h"
#include "core/base/text.h"
#include "core/incidents/dependents.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

struct WhyOptions
{
    QString kind;
    QString path; ///< "NS/NAME" or "NAME".
    CheckoutOptions checkout;
    OutputFormat output;
};

Error withKindHint(Error error, const Graph &graph, const QString &name)
{
    QStringList namesakes;
    for (const Node &row : graph.nodes()) {
        if (row.id.name == name && !row.missing)
            namesakes.append(row.id.text());
    }
    namesakes.sort();
    if (!namesakes.isEmpty())
        error.advice = u"Did you mean %1?"_s.arg(namesakes.mid(0, 5).join(u" or "));
    for (const Node &node : graph.nodes()) {
        if (node.message.contains(u"failed to decode") || node.id.type == Flux::fileKind)
            error.advice = u"It may be in a file that cannot be read. "_s + oneLine(node.message);
    }
    return error;
}

QJsonDocument whyJson(const Graph &graph, const Node &subject, const QList<Incidents::Dependent> &dependents)
{
    QJsonArray users;
    for (const Incidents::Dependent &dependent : dependents) {
        users.append(QJsonObject{{u"id"_s, dependent.id.text()},
                                 {u"needs"_s, dependent.link.needed.text()},
                                 {u"kind"_s, linkKindName(dependent.link.kind)}});
    }
    QJsonArray causes;
    for (const CauseChain &chain : graph.causesOf(subject.id)) {
        const Node cause = graph.nodes().value(chain.last());
        QJsonArray path;
        for (const ObjectId &id : chain)
            path.append(id.text());
        causes.append(QJsonObject{{u"id"_s, cause.id.text()}, {u"message"_s, cause.message}, {u"chain"_s, path}});
    }
    return QJsonDocument(QJsonObject{{u"id"_s, subject.id.text()},
                                     {u"state"_s, stateName(subject.state)},
                                     {u"message"_s, subject.message},
                                     {u"causes"_s, causes},
                                     {u"dependents"_s, users}});
}

void printWhy(const Graph &graph, const Node &subject)
{
    print(u"%1 (%2): %3"_s.arg(oneLine(subject.id.text()), subject.stateText(), oneLine(subject.message)));
    constexpr qsizetype most = 10;
    const QList<CauseChain> chains = graph.causesOf(subject.id);
    for (const CauseChain &chain : chains.mid(0, most)) {
        if (chain.size() == 1)
            continue;
        print({});
        for (const ObjectId &id : chain.sliced(1)) {
            const Node node = graph.nodes().value(id);
            print(u"  needs %1 (%2)"_s.arg(oneLine(id.text()), node.stateText()));
        }
        print(u"  First cause: "_s + oneLine(graph.nodes().value(chain.last()).message));
    }
    if (chains.size() > most)
        print(u"\nAnd %1, which -o json lists."_s.arg(counted(chains.size() - most, u"more first cause"_s)));
    QStringList heldUp;
    for (const ObjectId &id : graph.heldUpBy(subject.id))
        heldUp.append(id.type == subject.id.type ? id.path() : id.text());
    if (!heldUp.isEmpty())
        print(u"\nIt holds up %1."_s.arg(listed(heldUp, 20)));
}

void printDependents(const Incidents::Dependents &dependents)
{
    constexpr qsizetype most = 50;
    if (!dependents.all.isEmpty())
        print(u"\nWhat depends on it:"_s);
    for (const Incidents::Dependent &dependent : dependents.all.mid(0, most))
        print(oneLine(u"%1 %2"_s.arg(dependent.id.text(), dependent.how())).prepend(u"  "));
    if (dependents.all.size() > most)
        print(u"  and %1 more, which -o json lists"_s.arg(dependents.all.size() - most));
}

/// The kind, and the rest.
std::pair<QString, QString> partsOf(const QString &object, const Invocation &invocation)
{
    // A namespace has no capitals, so "Node/worker-1" is a kind and a name.
    const bool hasKind = object.count(u'/') == 2 || (object.contains(u'/') && object.front().isUpper());
    const QString path = object.section(u'/', hasKind ? 1 : 0);
    const bool isWhole = path.contains(u'/') || invocation.namespaceName.isEmpty();
    return {hasKind ? object.section(u'/', 0, 0) : u"Kustomization"_s,
            isWhole ? path : invocation.namespaceName + u'/' + path};
}

Result<Node> subjectIn(const Graph &graph, const QString &kind, const QString &path, const QString &listingCommand)
{
    const Result<ObjectId> id = findNode(graph.nodes().values(), kind, path, {}, listingCommand);
    if (!id)
        return failure(withKindHint(id.error(), graph, path.section(u'/', -1)));
    return graph.nodes().value(*id);
}

Exit explain(const Graph &graph, const Node &subject, const Incidents::Dependents &dependents, OutputFormat output)
{
    if (output == OutputFormat::Json) {
        printJson(whyJson(graph, subject, dependents.all));
    } else {
        printWhy(graph, subject);
        printDependents(dependents);
    }
    if (!dependents.caveat.isEmpty())
        tell(dependents.caveat);
    return isFailing(subject.state) ? Exit::Trouble : Exit::Success;
}

Task<Result<Exit>> explainInCluster(WhyOptions options, Session &session, Invocation /*invocation*/, StopToken stop)
{

    const Result<QString> kind = co_await trace(session, options.kind, options.path, stop);
    if (!kind)
        co_return failure(kind.error());
    const Incidents::CauseMap map = session.tracer().map();
    const Result<Node> subject = subjectIn(map.graph(), *kind, options.path, u"status CONTROLLER"_s);
    if (!subject)
        co_return failure(subject.error());
    const Incidents::Dependents dependents =
        co_await Incidents::dependentsOf(&session.cluster(), map, subject->id, stop);
    const Exit exit = explain(map.graph(), *subject, dependents, options.output);
    if (const QList<CauseChain> chains = map.graph().causesOf(subject->id);
        !chains.isEmpty() && options.output == OutputFormat::Text)
        co_await printNextStep(session, chains.first().last(), stop);
    co_return exit;
}

Task<Result<Exit>> explainInCheckout(WhyOptions options, Invocation invocation, StopToken stop)
{
    const Flux::BuildOptions build = options.checkout.buildOptions(invocation.options);
    const Result<Flux::Report> report = co_await renderCheckout(options.checkout.target, build, {}, stop);
    if (!report)
        co_return failure(report.error());
    const QString name = options.path.section(u'/', -1);
    const Graph graph = report->graphWith([&name](const Flux::Row &, const ObjectId &id) { return id.name == name; });
    const Result<Node> subject =
        subjectIn(graph, options.kind, options.path, u"render "_s + options.checkout.target.entry);
    if (!subject)
        co_return failure(subject.error());
    const Exit exit = explain(graph, *subject, Incidents::dependentsIn(report->graph(), subject->id), options.output);
    const QList<Flux::Row> rows = report->withMakers({report->rows.value(subject->id)});
    for (const Flux::Row &maker : rows.sliced(1)) {
        if (Flux::couldNotBeRendered(maker))
            tell(oneLine(u"It leads to %1 (%2): %3"_s.arg(maker.id.text(), maker.stateText(), maker.message)));
    }
    co_return Flux::couldNotBeRendered(rows.first()) ? Exit::Trouble : exit;
}

Result<Job> prepareWhy(const Arguments &arguments, const Invocation &invocation)
{
    const QString object = arguments.operands().value(0);
    if (arguments.operands().size() != 1 || object.isEmpty() || object.count(u'/') > 2)
        return arguments.wrongOperands();
    if (const Result<> fits = checkNamespaceOf(object, invocation); !fits)
        return failure(fits.error());
    const Result<OutputFormat> output = arguments.output();
    if (!output)
        return failure(output.error());
    const Result<CheckoutOptions> checkout = CheckoutOptions::fromRepoFlag(arguments);
    if (!checkout)
        return failure(checkout.error());

    const auto [kind, path] = partsOf(object, invocation);
    const WhyOptions options{kind, path, *checkout, *output};
    return checkout->isGiven() ? offline(std::bind_front(explainInCheckout, options))
                               : onCluster(std::bind_front(explainInCluster, options));
}

} // namespace

Command whyCommand()
{
    return {u"why"_s, u"[KIND/]NS/NAME"_s, u"Print the chain to each first cause"_s,
            CheckoutOptions::flags() << repoFlag << outputFlag, prepareWhy};
}

} // namespace Pilothouse
