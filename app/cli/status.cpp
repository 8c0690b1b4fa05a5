#include "app/cli/commands.h"

#include "app/cli/selection.h"
#include "controllers/dockercfg/diagnosis.h"
#include "core/base/text.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

void printRows(const QList<Decision> &rows, const QStringList &columns, const QDateTime &now)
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
    printTable(table);
}

Result<QList<Decision>> failingPulls(const Reconciler &reconciler, const QString &namespaceName)
{
    if (reconciler.controller().status().unreadKinds.contains(Dockercfg::podKind.kind))
        return failure(Error::Kind::Forbidden, u"Pods cannot be listed."_s);
    QList<Decision> pods = reconciler.rows().values();
    pods.removeIf([&namespaceName](const Decision &row) {
        return row.id.type != Dockercfg::podKind || (!namespaceName.isEmpty() && row.id.namespaceName != namespaceName);
    });
    std::ranges::sort(pods, {}, &Decision::id);
    if (pods.isEmpty())
        tell(u"No pod is failing to pull."_s);
    return pods;
}

} // namespace

Task<Result<Exit>> statusCommand(Session &session, Invocation invocation, StopToken stop)
{
    Reconciler &reconciler = *session.reconciler(invocation.controllers.first());
    const ControllerInfo &info = reconciler.info();
    auto rows = co_await selectedRows(reconciler, invocation, stop);
    if (rows && invocation.listsFailingPulls)
        rows = failingPulls(reconciler, invocation.namespaceName);
    if (!rows)
        co_return failure(rows.error());

    if (invocation.output == OutputFormat::Json) {
        QJsonArray list;
        for (const Decision &row : *rows)
            list.append(rowJson(row));
        printJson(QJsonDocument(list));
    } else if (!rows->isEmpty()) {
        printRows(*rows, invocation.listsFailingPulls ? Dockercfg::podColumns() : info.columns, session.clock().now());
    }
    // Such a controller only repeats what its counterpart last said.
    if (!rows->isEmpty() && !info.reconcileAction.isEmpty()
        && reconciler.controller().counterpart() == Presence::Absent)
        tell(u"%1 is not running in this cluster, so these states may be old."_s.arg(info.counterpartName));
    const Result<> allowed = reconciler.controller().mayReconcile();
    if (!allowed && info.reconcileAction.isEmpty())
        tell(allowed.error().text());
    co_return failedWith(allowed, Error::Kind::Unreachable) ? Exit::Trouble : exitFor(*rows);
}

} // namespace Pilothouse
