#include "app/commands/commands.h"

#include "app/cli/incidents.h"
#include "app/cli/selection.h"
#include "controllers/dockercfg/planning/diagnosis.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

const Flag failingPullsFlag{u"failing-pulls"_s, {}, u"status dockercfg: the pods that are failing to pull"_s};

struct StatusOptions
{
    Selection selection;
    bool listsFailingPulls;
};

QList<QStringList> tableOfRows(const QList<Decision> &rows, const QStringList &columns, const QDateTime &now)
{
    QStringList headings{u"NAMESPACE"_s, u"NAME"_s, u"STATE"_s};
    for (const QString &column : columns)
        headings.append(column.toUpper());
    QList<QStringList> table{headings << u"WHY"_s};
    for (const Decision &row : rows) {
        QStringList cells{row.id.namespaceName, row.id.name, stateName(row.state)};
        for (const QString &column : columns) {
            const QString text = row.fact(column).text(now);
            cells.append(text.isEmpty() ? u"-"_s : oneLine(text, 60));
        }
        table.append(cells << oneLine(row.message));
    }
    return table;
}

Result<QList<Decision>> failingPulls(const Reconciler &reconciler, const QString &namespaceName)
{
    if (reconciler.controller().status().unreadKinds.contains(podKind.kind))
        return failure(Error::Kind::Forbidden, u"Pods cannot be listed."_s);
    QList<Decision> pods = reconciler.rows().values();
    pods.removeIf([&namespaceName](const Decision &row) {
        return row.id.type != podKind || (!namespaceName.isEmpty() && row.id.namespaceName != namespaceName);
    });
    std::ranges::sort(pods, {}, &Decision::id);

    return pods;
}

Task<Result<Listing>> listStatus(StatusOptions options, Session &session, Invocation invocation, StopToken stop)
{
    Reconciler &reconciler = *session.reconciler(options.selection.controller);
    const ControllerInfo &info = reconciler.info();
    auto rows = co_await selectedRows(session, options.selection, stop);
    if (rows && options.listsFailingPulls)
        rows = failingPulls(reconciler, invocation.namespaceName);
    if (!rows)
        co_return failure(rows.error());

    const bool hasSeveralKinds = options.selection.group.kinds.size() > 1;
    QStringList columns = options.listsFailingPulls ? Dockercfg::podColumns() : info.columns;
    if (!hasSeveralKinds)
        columns.removeAll(kindLabel);
    Listing listing{tableOfRows(*rows, columns, session.clock().now())};
    for (const Decision &row : *rows) {
        QJsonObject json = rowJson(row);
        if (hasSeveralKinds)
            json[u"kind"] = row.id.type.kind;
        listing.json.append(json);
    }
    if (rows->isEmpty() && options.listsFailingPulls)
        tellAbout(invocation.context, u"No pod is failing to pull."_s);

    // Such a controller only repeats what its counterpart last said.
    if (!rows->isEmpty() && !info.reconcileAction.isEmpty()
        && reconciler.controller().counterpart() == Presence::Absent)
        tellAbout(invocation.context,
                  u"%1 is not running in this cluster, so these states may be old."_s.arg(info.counterpartName));
    const Result<> allowed = reconciler.controller().mayReconcile();
    if (!allowed && info.reconcileAction.isEmpty())
        tellAbout(invocation.context, allowed.error().text());
    listing.exit = failedWith(allowed, Error::Kind::Unreachable) ? Exit::Trouble : exitFor(*rows);
    co_return listing;
}

Result<Job> prepareStatus(const Arguments &arguments, const Invocation &invocation)
{
    const Result<OutputFormat> output = arguments.output();
    if (!output)
        return failure(output.error());
    if (arguments.operands().size() != 1)
        return arguments.wrongOperands();
    if (arguments.operands().first() == u"incidents" && !arguments.has(failingPullsFlag))
        return listingJob(listIncidents, *output, invocation);
    const Result<Selection> selection = Selection::read(arguments, invocation);
    if (!selection)
        return failure(selection.error());
    if (const Result<> fits = arguments.refuseUnlessFor(u"dockercfg"_s, failingPullsFlag); !fits)
        return failure(fits.error());
    return listingJob(std::bind_front(listStatus, StatusOptions{*selection, arguments.has(failingPullsFlag)}), *output,
                      invocation);
}

} // namespace

Command statusCommand()
{
    return {u"status"_s,
            u"(CONTROLLER | incidents)"_s,
            u"Print the controller's table, or the Overview's"_s,
            {outputFlag, failingPullsFlag, allContextsFlag},
            prepareStatus};
}

} // namespace Pilothouse
