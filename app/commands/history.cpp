#include "app/commands/commands.h"

#include "app/cli/selection.h"
#include "controllers/kustomizations/installed/storage.h"
#include "core/base/text.h"

namespace Pilothouse {
namespace {

struct HistoryOptions
{
    QString path; ///< "NS/NAME" or "NAME".
    OutputFormat output;
};

Task<Result<ObjectId>> releaseAt(Cluster *cluster, QString path, QString namespaceName, StopToken stop)
{
    if (path.contains(u'/') || !namespaceName.isEmpty())
        co_return ObjectId{Flux::helmReleaseKind, path.contains(u'/') ? path.section(u'/', 0, 0) : namespaceName,
                           path.section(u'/', -1)};
    const Query query{.type = Flux::helmReleaseKind, .metadataOnly = true};
    const Result<QList<ObjectPtr>> releases = co_await cluster->list<Object>(query, stop);
    if (!releases)
        co_return failure(releases.error());
    QList<Node> nodes;
    for (const ObjectPtr &release : *releases)
        nodes.append({release->id});
    co_return findNode(nodes, Flux::helmReleaseKind.kind, path, {}, u"status helmreleases"_s);
}

Task<Result<Exit>> printHistory(HistoryOptions options, Session &session, Invocation invocation, StopToken stop)
{
    const Result<ObjectId> id = co_await releaseAt(&session.cluster(), options.path, invocation.namespaceName, stop);
    if (!id)
        co_return failure(id.error());
    const Result<Flux::HelmStorage> storage = co_await Flux::HelmStorage::of(&session.cluster(), *id, stop);
    if (!storage)
        co_return failure(storage.error());
    const Flux::ReleaseHistory history = co_await storage->history(stop);
    if (stop.stop_requested())
        co_return cancelled();

    QJsonArray list;
    QList<QStringList> table{{u"REVISION"_s, u"STATUS"_s, u"CHART"_s, u"VERSION"_s, u"DEPLOYED"_s}};
    for (const Flux::ReleaseRevision &revision : history.revisions) {
        const QString deployed = timeText(revision.deployed);
        list.append(QJsonObject{{u"revision"_s, revision.number},
                                {u"status"_s, revision.status},
                                {u"chart"_s, revision.chart},
                                {u"version"_s, revision.version},
                                {u"deployed"_s, deployed}});
        table.append({QString::number(revision.number), oneLine(revision.status), oneLine(revision.chart),
                      oneLine(revision.version), deployed});
    }
    if (options.output == OutputFormat::Json)
        printJson(QJsonDocument(list));
    else if (!list.isEmpty())
        printTable(table);
    if (!history.caveat.isEmpty() || list.isEmpty())
        tell(history.caveat.isEmpty() ? u"Helm has not installed it."_s : history.caveat);
    co_return Exit::Success;
}

Result<Job> prepareHistory(const Arguments &arguments, const Invocation &invocation)
{
    const QString path = arguments.operands().value(0);
    if (arguments.operands().size() != 1 || path.isEmpty() || path.count(u'/') > 1)
        return arguments.wrongOperands();
    return checkNamespaceOf(path, invocation)
        .and_then([&arguments] { return arguments.output(); })
        .transform([&path](OutputFormat output) {
            return onCluster(std::bind_front(printHistory, HistoryOptions{path, output}));
        });
}

} // namespace

Command historyCommand()
{
    return {u"history"_s, u"NS/NAME"_s, u"Print a HelmRelease's revisions"_s, {outputFlag}, prepareHistory};
}

} // namespace Pilothouse
