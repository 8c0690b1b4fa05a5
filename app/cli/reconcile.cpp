#include "app/cli/commands.h"

#include "app/cli/plantext.h"
#include "app/cli/selection.h"
#include "core/base/text.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

/// The runs to make. With --all, one object that is refused does not keep the others from running.
Result<QList<ManualRun>> requestsFor(const Reconciler &reconciler, const QList<Decision> &rows,
                                     const Invocation &invocation)
{
    QList<ManualRun> requests;
    QStringList doomed;
    for (const Decision &row : rows) {
        const Result<Plan> plan = reconciler.planFor(row.id, invocation.action);
        if (!plan && invocation.all && row.state == State::Suspended) {
            tell(u"%1: passed over. %2"_s.arg(row.id.path(), plan.error().message));
            continue;
        }
        if (invocation.all && row.needsPicking) {
            tell(u"%1: passed over, as it needs to be named. %2"_s.arg(row.id.path(), oneLine(row.message)));
            continue;
        }
        if (!plan && !invocation.all)
            return failure(plan.error());
        ManualRun request{row.id, invocation.action, std::nullopt, WriteOrigin::Trigger::Command};
        request.onProgress = [path = row.id.path()](const QString &text) { tell(path + u": "_s + oneLine(text)); };
        if (plan && !plan->deletions().isEmpty()) {
            doomed += plan->deletionTexts();
            request.approved = *plan;
        }
        for (const QString &remark : request.approved.value_or(Plan()).remarks)
            request.onProgress(remark);
        requests.append(request);
    }
    return confirmDeletions(doomed, invocation).transform([&requests] { return requests; });
}

/// How one run ended, as a row. A plan that was applied in full leaves the row as it was last decided.
Node outcomeOf(const Reconciler &reconciler, const ObjectId &id, const RunReport &report)
{
    const Decision row = reconciler.rows().value(id);
    if (!report.result && row.state == State::Blocked) {
        const QString &cause = report.result.error().message;
        return {id, State::Blocked, cause + (cause.endsWith(u'.') ? u" "_s : u". "_s) + row.message};
    }
    if (!report.result)
        return {id, State::Failed, report.result.error().message};
    const bool wasAction = !reconciler.info().reconcileAction.isEmpty();
    return {id, wasAction || !reconciler.rows().contains(id) ? State::Ready : row.state, *report.result};
}

} // namespace

Task<Result<Exit>> reconcileCommand(Session &session, Invocation invocation, StopToken stop)
{
    Reconciler &reconciler = *session.reconciler(invocation.controllers.first());
    const auto rows = co_await selectedRows(reconciler, invocation, stop);
    const auto requests =
        rows.and_then([&](const QList<Decision> &found) { return requestsFor(reconciler, found, invocation); });
    if (!requests)
        co_return failure(requests.error());

    // All at once, since most of a run is waiting. The client bounds the requests in flight.
    session.gate().setAllLocked(false);
    Scope deadline(stop);
    deadline.stopAfter(session.clock(), invocation.timeout);
    std::vector<Task<RunReport>> runs;
    for (const ManualRun &request : *requests)
        runs.push_back(reconciler.run(request, deadline.token()));

    Result<Exit> exit = Exit::Success;
    QJsonArray list;
    for (qsizetype i = 0; i < requests->size(); ++i) {
        RunReport report = co_await runs[i];
        if (deadline.timedOut() && failedWith(report.result, Error::Kind::Cancelled))
            report.result =
                failure(Error::Kind::Failed, u"Timed out after %1."_s.arg(shortDuration(invocation.timeout)));
        const Node outcome = outcomeOf(reconciler, requests->at(i).id, report);
        list.append(outcomeJson(outcome, report));
        if (invocation.output == OutputFormat::Text)
            printOutcome(outcome, report);
        if (!report.result && report.result.error().kind != Error::Kind::Failed)
            exit = failure(report.result.error());
        else if (exit && isFailing(outcome.state))
            exit = Exit::Trouble;
    }
    if (invocation.output == OutputFormat::Json)
        printJson(QJsonDocument(list));
    co_await session.events().flush(deadline.token());
    co_return exit;
}

} // namespace Pilothouse
