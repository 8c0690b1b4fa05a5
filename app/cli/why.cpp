#include "app/cli/commands.h"

#include "app/cli/selection.h"
#include "controllers/kustomizations/render/report.h"
#include "core/base/text.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

/// The controller whose rows are of that kind. Any other kind can only be a node of the Kustomization graph.
Reconciler &reconcilerFor(const Session &session, const QString &kind)
{
    for (Reconciler *reconciler : session.mainReconcilers()) {
        if (reconciler->info().noun.compare(kind, Qt::CaseInsensitive) == 0)
            return *reconciler;
    }
    return *session.reconciler(u"kustomizations"_s);
}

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

QJsonDocument whyJson(const Graph &graph, const Node &subject)
{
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
                                     {u"causes"_s, causes}});
}

void printWhy(const Graph &graph, const Node &subject)
{
    print(u"%1 (%2): %3"_s.arg(oneLine(subject.id.text()), subject.stateText(), oneLine(subject.message)));
    for (const CauseChain &chain : graph.causesOf(subject.id)) {
        if (chain.size() == 1)
            continue;
        print({});
        for (const ObjectId &id : chain.sliced(1)) {
            const Node node = graph.nodes().value(id);
            print(u"  needs %1 (%2)"_s.arg(oneLine(id.text()), node.stateText()));
        }
        print(u"  First cause: "_s + oneLine(graph.nodes().value(chain.last()).message));
    }
    QStringList heldUp;
    for (const ObjectId &id : graph.heldUpBy(subject.id))
        heldUp.append(id.path());
    if (!heldUp.isEmpty())
        print(u"\nIt holds up %1."_s.arg(listed(heldUp, 20)));
}

/// The kind, and the rest.
std::pair<QString, QString> partsOf(const QString &object)
{
    const bool hasKind = object.count(u'/') == 2;
    return {hasKind ? object.section(u'/', 0, 0) : u"Kustomization"_s, object.section(u'/', hasKind ? 1 : 0)};
}

} // namespace

Task<Result<Exit>> whyCommand(Session &session, Invocation invocation, StopToken stop)
{
    Reconciler &reconciler = reconcilerFor(session, partsOf(invocation.object).first);
    reconciler.attendTo([name = invocation.object.section(u'/', -1)](const ObjectId &id) { return id.name == name; });
    if (const Result<> loaded = co_await load(reconciler, invocation.object.section(u'/', -2, -2), stop); !loaded)
        co_return failure(loaded.error());
    if (!co_await until(&reconciler, &Reconciler::statusChanged, [&] { return reconciler.isSettled(); }, stop))
        co_return cancelled();
    co_return printCauses(Graph(reconciler.nodes()), invocation, u"status "_s + reconciler.info().name);
}

Result<Exit> printCauses(const Graph &graph, const Invocation &invocation, const QString &listingCommand)
{
    const auto [kind, path] = partsOf(invocation.object);
    const Result<ObjectId> id = findNode(graph.nodes().values(), kind, path, invocation.namespaceName, listingCommand);
    if (!id)
        return failure(withKindHint(id.error(), graph, path.section(u'/', -1)));
    const Node subject = graph.nodes().value(*id);
    if (invocation.output == OutputFormat::Json)
        printJson(whyJson(graph, subject));
    else
        printWhy(graph, subject);
    return isFailing(subject.state) ? Exit::Trouble : Exit::Success;
}

} // namespace Pilothouse
