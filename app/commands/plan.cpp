#include "app/commands/commands.h"

#include "app/cli/local.h"
#include "app/cli/plantext.h"
#include "app/cli/selection.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

const Flag dryRunFlag{u"dry-run"_s, {}, u"plan: have the server check each step, storing nothing"_s};

struct PlanOptions
{
    Selection selection;
    LocalOptions local;
    OutputFormat output;
    bool isDryRun;
    bool exitCode;
};

/// Whether the server judged the step itself, as opposed to our not getting that far.
bool isVerdictOnStep(const Error &error)
{
    return error.kind == Error::Kind::Conflict || error.httpStatus == 400 || error.httpStatus == 422;
}

Task<Result<Exit>> printPlans(PlanOptions options, Session &session, Invocation /*invocation*/, StopToken stop)
{
    Reconciler &reconciler = *session.reconciler(options.selection.controller);
    const auto rows = co_await selectedRows(session, options.selection, stop);
    if (!rows)
        co_return failure(rows.error());

    Exit exit = exitFor(*rows);
    QJsonArray list;
    for (const Decision &row : *rows) {
        PlanView preview{row, reconciler.planFor(row.id, options.selection.action)};
        if (options.isDryRun && preview.plan && !preview.plan->isEmpty())
            preview.dryRun = co_await session.executor().dryRun(*preview.plan, stop);
        if (preview.dryRun && !preview.dryRun->result && !isVerdictOnStep(preview.dryRun->result.error()))
            co_return failure(preview.dryRun->result.error());
        // An action is always there to be taken, so only the row's own plan counts as a change.
        if ((options.exitCode && !row.plan.isEmpty()) || (preview.dryRun && !preview.dryRun->result))
            exit = Exit::Trouble;
        if (options.output == OutputFormat::Json)
            list.append(planJson(preview));
        else
            printPlan(preview);
    }
    if (options.output == OutputFormat::Json)
        printJson(QJsonDocument(list));
    co_return exit;
}

Result<Exit> printPreviews(const Flux::Chain &chain, const PlanOptions &options)
{
    Result<Exit> exit = Exit::Success;
    QJsonArray list;
    for (const Flux::Chain::Member &member : chain.members()) {
        const Flux::Preview &preview = member.preview;
        PlanView view{preview.verdict(), preview.plan};
        if (preview.error) {
            exit = worseOf(exit, *preview.error);
            if (preview.plan.isEmpty())
                view.plan = failure(Error::Kind::Refused, u"Nothing of it is applied or pruned."_s);
        } else if (exit && options.exitCode && !preview.changes().isEmpty()) {
            exit = Exit::Trouble;
        }
        if (options.output == OutputFormat::Json)
            list.append(planJson(view));
        else
            printPlan(view);
    }
    if (options.output == OutputFormat::Json)
        printJson(QJsonDocument(list));
    return exit;
}

Task<Result<Exit>> printLocalPlans(PlanOptions options, Session &session, Invocation invocation, StopToken stop)
{
    const auto chain = co_await previewChain(session, options.selection, options.local, invocation, stop);
    if (!chain)
        co_return failure(chain.error());
    co_return printPreviews(**chain, options);
}

Result<Job> preparePlan(const Arguments &arguments, const Invocation &invocation)
{
    const Result<OutputFormat> output = arguments.output();
    if (!output)
        return failure(output.error());
    const Result<Selection> selection = Selection::read(arguments, invocation);
    if (!selection)
        return failure(selection.error());
    const Result<LocalOptions> local = LocalOptions::read(arguments, {arguments.operands().first()});
    if (!local)
        return failure(local.error());
    const PlanOptions options{*selection, *local, *output, arguments.has(dryRunFlag), arguments.has(exitCodeFlag)};
    return onCluster(std::bind_front(local->isOn ? printLocalPlans : printPlans, options));
}

} // namespace

Command planCommand()
{
    const QList<Flag> flags{outputFlag, dryRunFlag, exitCodeFlag, withSourceFlag, rotateFlag, resetFlag, forceFlag};
    return {u"plan"_s, u"CONTROLLER [NS/NAME]"_s, u"Print what a reconcile would do"_s,
            flags + LocalOptions::flags() << withDependenciesFlag, preparePlan};
}

} // namespace Pilothouse
