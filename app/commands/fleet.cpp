#include "app/cli/jobs.h"
#include "app/cli/selection.h"
#include "app/commands/commands.h"
#include "controllers/kustomizations/fleet/acrossclusters.h"
#include "controllers/kustomizations/kustomizationcontroller.h"
#include "core/base/text.h"
#include "core/session/session.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace Pilothouse {

namespace {

using Flux::ClusterSummary;

QJsonObject clusterJson(const ClusterSummary &cluster)
{
    return {{u"context"_s, cluster.context},           {u"reach"_s, cluster.reach},
            {u"state"_s, stateName(cluster.state)},    {u"message"_s, cluster.message},
            {u"identity"_s, cluster.identity},         {u"flux"_s, cluster.fluxText()},
            {u"revision"_s, cluster.revision},         {u"objects"_s, cluster.objectCount},
            {u"incidents"_s, cluster.incidents.size()}};
}

QJsonObject spreadJson(const Flux::ReleaseSpread &release)
{
    QJsonArray places;
    for (const auto &[context, own] : release.byContext.asKeyValueRange())
        places.append(
            QJsonObject{{u"context"_s, context}, {u"version"_s, own.version}, {u"state"_s, stateName(own.state)}});
    return {{u"namespace"_s, release.id.namespaceName},
            {u"name"_s, release.id.name},
            {u"skew"_s, release.hasSkew()},
            {u"clusters"_s, places}};
}

QJsonObject causeJson(const Flux::CauseSpread &spread)
{
    return {{u"id"_s, spread.cause.id.text()},
            {u"message"_s, spread.cause.message},
            {u"contexts"_s, QJsonArray::fromStringList(spread.contexts)}};
}

template<typename Value>
QJsonArray jsonOfEach(const QList<Value> &values, QJsonObject (*jsonOf)(const Value &))
{
    QJsonArray list;
    std::ranges::transform(values, std::back_inserter(list), jsonOf);
    return list;
}

QString orDash(const QString &text)
{
    return text.isEmpty() ? u"-"_s : oneLine(text);
}

void printSection(const QList<QStringList> &table)
{
    if (table.size() < 2)
        return;
    print({});
    printTable(table);
}

void printFleetText(const QList<ClusterSummary> &clusters)
{
    QList<QStringList> table{{u"CONTEXT"_s, u"REACH"_s, u"FLUX"_s, u"REVISION"_s, u"INCIDENTS"_s, u"WHY"_s}};
    QList<QStringList> matrix{{u"RELEASE"_s}};
    for (const ClusterSummary &cluster : clusters) {
        table.append({oneLine(cluster.context), cluster.reach, orDash(cluster.fluxText()),
                      orDash(Flux::shortRevision(cluster.revision)),
                      cluster.flux ? QString::number(cluster.incidents.size()) : u"-"_s,
                      oneLine(cluster.message, 160)});
        matrix.first().append(oneLine(cluster.context));
    }
    printTable(table);

    QList<QStringList> causes{{u"FIRST CAUSE"_s, u"CLUSTERS"_s, u"WHY"_s}};
    for (const Flux::CauseSpread &spread : Flux::CauseSpread::allIn(clusters))
        causes.append(
            {oneLine(spread.cause.id.text()), oneLine(listed(spread.contexts)), oneLine(spread.cause.message, 160)});
    printSection(causes);

    for (const Flux::ReleaseSpread &release : Flux::ReleaseSpread::allIn(clusters)) {
        if (!release.hasSkew() && release.failingCount == 0)
            continue;
        QStringList &row = matrix.emplaceBack(QStringList{oneLine(release.id.path())});
        for (const ClusterSummary &cluster : clusters) {
            const ClusterSummary::Release own =
                release.byContext.value(cluster.context, {cluster.flux ? QString() : u"?"_s, State::Ready});
            row.append(
                orDash(own.state == State::Ready ? own.version : own.version + u' ' + stateName(own.state)).trimmed());
        }
    }
    printSection(matrix);
}

Task<Result<Exit>> summarise(QMap<QString, ClusterSummary> *summaries, Session &session, Invocation invocation,
                             StopToken stop)
{
    Reconciler &flux = *session.reconciler(Flux::KustomizationController::describe().name);
    flux.start();
    if (!co_await until(&flux, &Reconciler::statusChanged, [&flux] { return flux.isSettled(); }, stop))
        co_return cancelled();
    const ClusterSummary &summary = *summaries->insert(invocation.context, ClusterSummary::of(session));
    if (summary.state == State::Blocked)
        co_return failure(flux.controller().status().error);
    co_return summary.state == State::Failed ? Exit::Trouble : Exit::Success;
}

Task<Result<Exit>> printFleet(OutputFormat output, Invocation invocation, StopToken stop)
{
    invocation.takesAllContexts = invocation.contexts.isEmpty();
    QMap<QString, ClusterSummary> summaries;
    const ClusterWork keep = std::bind_front(summarise, &summaries);
    const Result<ContextOutcomes> outcomes = co_await onEachCluster(keep, invocation, stop);
    if (!outcomes)
        co_return failure(outcomes.error());
    for (const auto &[context, outcome] : outcomes->asKeyValueRange()) {
        if (!summaries.contains(context))
            summaries.insert(context, ClusterSummary::ofUnreachable(context, outcome.error_or(Error())));
    }

    const QList<ClusterSummary> clusters = summaries.values();
    if (output == OutputFormat::Json)
        printJson(
            QJsonDocument(QJsonObject{{u"clusters"_s, jsonOfEach(clusters, clusterJson)},
                                      {u"causes"_s, jsonOfEach(Flux::CauseSpread::allIn(clusters), causeJson)},
                                      {u"releases"_s, jsonOfEach(Flux::ReleaseSpread::allIn(clusters), spreadJson)}}));
    else
        printFleetText(clusters);
    co_return worstOf(*outcomes);
}

Result<Job> prepareFleet(const Arguments &arguments, const Invocation &invocation)
{
    if (!arguments.operands().isEmpty())
        return arguments.wrongOperands();
    if (!invocation.namespaceName.isEmpty())
        return misuse(u"fleet covers every namespace. For one, use status with --all-contexts."_s);
    return arguments.output().transform([](OutputFormat output) { return Job{std::bind_front(printFleet, output)}; });
}

} // namespace

Command fleetCommand()
{
    return {u"fleet"_s,
            {},
            u"Print Flux's state, shared causes and version skew across contexts"_s,
            {outputFlag, allContextsFlag},
            prepareFleet};
}

} // namespace Pilothouse
