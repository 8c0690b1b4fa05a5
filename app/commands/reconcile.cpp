#include "app/commands/commands.h"

#include "app/cli/local.h"
#include "app/cli/plantext.h"
#include "app/cli/selection.h"
#include "app/features/kustomizationsfeature.h"
#include "core/base/text.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

const Flag allFlag{u"all"_s, {}, u"reconcile: every object"_s};
const Flag timeoutFlag{u"timeout"_s, u"DURATION"_s, u"reconcile: give up after this long, such as 90s; at most 5m"_s};

struct ReconcileOptions
{
    Selection selection;
    LocalOptions local;
    OutputFormat output;
    bool all;
    bool yes;
    Duration timeout;
    bool hasTimeout; ///< Without one, a local apply goes by each Kustomization's own.
};

/// The runs to make. With --all, one object that is refused does not keep the others from running.
Result<QList<ManualRun>> requestsFor(const Reconciler &reconciler, const QList<Decision> &rows,
                                     const ReconcileOptions &options)
{
    QList<ManualRun> requests;
    QStringList doomed;
    for (const Decision &row : rows) {
        const Result<Plan> plan = reconciler.planFor(row.id, options.selection.action);
        if (!plan && options.all && row.state == State::Suspended) {
            tell(u"%1: passed over. %2"_s.arg(row.id.path(), plan.error().message));
            continue;
        }
        if (options.all && row.isManualOnly) {
            tell(u"%1: passed over, as it needs to be named. %2"_s.arg(row.id.path(), oneLine(row.message)));
            continue;
        }
        if (!plan && !options.all)
            return failure(plan.error());
        ManualRun request{row.id, options.selection.action, std::nullopt, WriteOrigin::Trigger::Command};
        request.onProgress = [path = row.id.path()](const QString &text) { tell(path + u": "_s + oneLine(text)); };
        if (plan && !plan->deletions().isEmpty()) {
            doomed += plan->deletionTexts();
            request.approved = *plan;
        }
        for (const QString &remark : request.approved.value_or(Plan()).remarks)
            request.onProgress(remark);
        requests.append(request);
    }
    return confirmDeletions(doomed, options.yes).transform([&requests] { return requests; });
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

Task<Result<Exit>> reconcileRows(ReconcileOptions options, Session &session, Invocation invocation, StopToken stop)
{
    Reconciler &reconciler = *session.reconciler(options.selection.controller);

    if (const Result<> allowed = reconciler.controller().mayWriteThroughout(invocation.namespaces());
        options.all && !allowed)
        co_return failure(allowed.error());
    const auto rows = co_await selectedRows(session, options.selection, stop);
    const auto requests =
        rows.and_then([&](const QList<Decision> &found) { return requestsFor(reconciler, found, options); });
    if (!requests)
        co_return failure(requests.error());

    // All at once, since most of a run is waiting. The client bounds the requests in flight.
    session.gate().setAllLocked(false);
    Scope deadline(stop);
    deadline.stopAfter(session.clock(), options.timeout);
    std::vector<Task<RunReport>> runs;
    for (const ManualRun &request : *requests)
        runs.push_back(reconciler.run(request, deadline.token()));

    Result<Exit> exit = Exit::Success;
    QJsonArray list;
    for (qsizetype i = 0; i < requests->size(); ++i) {
        RunReport report = co_await runs[i];
        if (deadline.timedOut() && failedWith(report.result, Error::Kind::Cancelled))
            report.result = failure(Error::Kind::Failed, u"Timed out after %1."_s.arg(shortDuration(options.timeout)));
        const Node outcome = outcomeOf(reconciler, requests->at(i).id, report);
        list.append(outcomeJson(outcome, report));
        if (options.output == OutputFormat::Text)
            printOutcome(outcome, report);
        if (!report.result && report.result.error().kind != Error::Kind::Failed)
            exit = failure(report.result.error());
        else if (exit && isFailing(outcome.state))
            exit = Exit::Trouble;
    }
    if (options.output == OutputFormat::Json)
        printJson(QJsonDocument(list));
    co_await session.events().flush(deadline.token());
    co_return exit;
}

Result<Exit> printOutcomes(const Flux::Chain &chain, const ReconcileOptions &options, bool hasTimedOut)
{
    using Phase = Flux::Chain::Member::Phase;
    Result<Exit> exit = Exit::Success;
    QJsonArray list;
    for (const Flux::Chain::Member &member : chain.members()) {
        RunReport report = member.report;
        if (member.phase == Phase::Previewed)
            report.result = failure(Error::Kind::Failed, u"It was not reached."_s);
        if (hasTimedOut && failedWith(report.result, Error::Kind::Cancelled))
            report.result = failure(Error::Kind::Failed, u"Timed out after %1."_s.arg(shortDuration(options.timeout)));
        Node outcome{member.preview.id, State::Ready, report.result.value_or(QString())};
        if (!report.result) {
            Error error = report.result.error();
            const bool isHeldUp = member.phase != Phase::Failed || error.message.startsWith(u"dependency '");
            outcome = {outcome.id, isHeldUp ? State::Blocked : State::Failed, error.message};
            if (member.phase == Phase::Paused)
                error.advice = u"To pass over it, add --continue-anyway."_s;
            exit = worseOf(exit, error);
        }
        list.append(outcomeJson(outcome, report));
        if (options.output == OutputFormat::Text)
            printOutcome(outcome, report);
    }
    if (options.output == OutputFormat::Json)
        printJson(QJsonDocument(list));
    return exit;
}

Task<Result<Exit>> applyLocally(ReconcileOptions options, Session &session, Invocation invocation, StopToken stop)
{
    const auto previewed = co_await previewChain(session, options.selection, options.local, invocation, stop);
    if (!previewed)
        co_return failure(previewed.error());
    Flux::Chain &chain = **previewed;
    if (const Result<> permitted = chain.permission(); !permitted)
        co_return failure(permitted.error());
    const Plan plan = chain.plan();
    for (const QString &remark : plan.remarks)
        tell(oneLine(remark, 8000));
    if (const Result<> confirmed = confirmDeletions(plan.deletionTexts(), options.yes); !confirmed)
        co_return failure(confirmed.error());

    session.gate().setAllLocked(false);
    QObject::connect(&chain, &Flux::Chain::progressed, &chain,
                     [](const ObjectId &id, const QString &text) { tell(id.path() + u": "_s + oneLine(text)); });
    Scope deadline(stop);
    if (options.hasTimeout)
        deadline.stopAfter(session.clock(), options.timeout);
    co_await chain.run(WriteOrigin::Trigger::Command, deadline.token());
    while (chain.paused() && confirm(chain.paused()->report.result.error().message + u"\nContinue anyway?"_s)) {
        chain.waive();
        co_await chain.run(WriteOrigin::Trigger::Command, deadline.token());
    }
    co_return printOutcomes(chain, options, deadline.timedOut());
}

Result<Job> prepareReconcile(const Arguments &arguments, const Invocation &invocation)
{
    const Result<OutputFormat> output = arguments.output();
    if (!output)
        return failure(output.error());
    const Result<Selection> selection = Selection::read(arguments, invocation);
    if (!selection)
        return failure(selection.error());
    if (arguments.has(allFlag) != selection->object.isEmpty())
        return arguments.wrongOperands();
    const Result<LocalOptions> local = LocalOptions::read(arguments, {arguments.operands().first()});
    if (!local)
        return failure(local.error());
    const bool hasTimeout = arguments.has(timeoutFlag);
    const std::optional<Duration> timeout = hasTimeout ? parseTimeout(arguments.value(timeoutFlag)) : 5min;
    if (!timeout)
        return misuse(u"--timeout takes a duration from 1s to 5m, such as 90s or 2m."_s);

    const ReconcileOptions options{.selection = *selection,
                                   .local = *local,
                                   .output = *output,
                                   .all = arguments.has(allFlag),
                                   .yes = arguments.has(yesFlag),
                                   .timeout = *timeout,
                                   .hasTimeout = hasTimeout};
    return onCluster(std::bind_front(local->isOn ? applyLocally : reconcileRows, options));
}

} // namespace

Command reconcileCommand()
{
    const QList<Flag> flags{outputFlag,     allFlag,    yesFlag,   timeoutFlag,
                            withSourceFlag, rotateFlag, resetFlag, forceFlag};
    return {.name = u"reconcile"_s,
            .operands = u"CONTROLLER (NS/NAME | --all)"_s,
            .help = u"Do it, and follow it to its outcome"_s,
            .flags = flags + LocalOptions::flags() << withDependenciesFlag << continueAnywayFlag,
            .prepare = prepareReconcile,
            .writes = true};
}

} // namespace Pilothouse
