#include "app/cli/commands.h"

#include "app/cli/plantext.h"
#include "app/cli/selection.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

/// Whether the server judged the step itself, as opposed to our not getting that far.
bool isVerdictOnStep(const Error &error)
{
    return error.kind == Error::Kind::Conflict || error.httpStatus == 400 || error.httpStatus == 422;
}

} // namespace

Task<Result<Exit>> planCommand(Session &session, Invocation invocation, StopToken stop)
{
    Reconciler &reconciler = *session.reconciler(invocation.controllers.first());
    const auto rows = co_await selectedRows(reconciler, invocation, stop);
    if (!rows)
        co_return failure(rows.error());

    Exit exit = exitFor(*rows);
    QJsonArray list;
    for (const Decision &row : *rows) {
        PlanView preview{row, reconciler.planFor(row.id, invocation.action)};
        if (invocation.dryRun && preview.plan && !preview.plan->isEmpty())
            preview.dryRun = co_await session.executor().dryRun(*preview.plan, stop);
        if (preview.dryRun && !preview.dryRun->result && !isVerdictOnStep(preview.dryRun->result.error()))
            co_return failure(preview.dryRun->result.error());
        // An action is always there to be taken, so only the row's own plan counts as a change.
        if ((invocation.exitCode && !row.plan.isEmpty()) || (preview.dryRun && !preview.dryRun->result))
            exit = Exit::Trouble;
        if (invocation.output == OutputFormat::Json)
            list.append(planJson(preview));
        else
            printPlan(preview);
    }
    if (invocation.output == OutputFormat::Json)
        printJson(QJsonDocument(list));
    co_return exit;
}

} // namespace Pilothouse
