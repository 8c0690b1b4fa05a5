#include "app/cli/local.h"

#include "app/cli/checkout.h"
#include "app/cli/plantext.h"
#include "app/cli/selection.h"
#include "controllers/kustomizations/apply/chain.h"
#include "core/base/text.h"

namespace Pilothouse {
namespace {

using Flux::Chain;
using Phase = Chain::Member::Phase;

Result<Flux::Accesses::Contexts> remoteContextsOf(const Invocation &invocation)
{
    const auto source = KubeconfigSource::locate(invocation.kubeconfig, QProcessEnvironment::systemEnvironment());
    Flux::Accesses::Contexts contexts;
    for (const auto &[configMap, name] : invocation.local.remoteContexts.asKeyValueRange()) {
        const auto resolve = [&](const Kubeconfig &kubeconfig) { return ContextConfig::resolve(kubeconfig, name); };
        const Result<ContextConfig> config = Kubeconfig::load(source).and_then(resolve);
        if (!config)
            return failure(config.error());
        contexts.insert(configMap, *config);
    }
    return contexts;
}

Task<Result<QList<ObjectId>>> targetsOf(Chain &chain, Invocation invocation, StopToken stop)
{
    const QString path = invocation.object;
    if (path.contains(u'/') || (!path.isEmpty() && !invocation.namespaceName.isEmpty())) {
        const QString namespaceName = path.contains(u'/') ? path.section(u'/', 0, 0) : invocation.namespaceName;
        co_return QList<ObjectId>{{Flux::kustomizationKind, namespaceName, path.section(u'/', -1)}};
    }
    const Result<QList<ObjectId>> known = co_await chain.known(invocation.namespaceName, stop);
    if (!known)
        co_return known;
    if (path.isEmpty())
        co_return co_await chain.activeAmong(*known, stop);
    QList<Node> nodes;
    for (const ObjectId &id : *known)
        nodes.append({id});
    co_return findNode(nodes, Flux::kustomizationKind.kind, path, {}, u"status kustomizations"_s)
        .transform([](const ObjectId &id) { return QList{id}; });
}

/// A fault of the Kustomization's own is status 1, and one of ours is 2.
Result<Exit> worseOf(const Result<Exit> &exit, const Error &error)
{
    using enum Error::Kind;
    if (QList{Cancelled, Refused, Forbidden, SignedOut, Unreachable, Timeout, Untrusted}.contains(error.kind))
        return failure(error);
    return exit.transform([](Exit) { return Exit::Trouble; });
}

Result<Exit> printPlans(const Chain &chain, const Invocation &invocation)
{
    Result<Exit> exit = Exit::Success;
    QJsonArray list;
    for (const Chain::Member &member : chain.members()) {
        const Flux::Preview &preview = member.preview;
        PlanView view{preview.verdict(), preview.plan};
        if (preview.setback) {
            exit = worseOf(exit, preview.setback->error);
            if (preview.plan.isEmpty())
                view.plan = failure(Error::Kind::Refused, u"Nothing of it is applied or pruned."_s);
        } else if (exit && invocation.exitCode && !preview.changes().isEmpty()) {
            exit = Exit::Trouble;
        }
        if (invocation.output == OutputFormat::Json)
            list.append(planJson(view));
        else
            printPlan(view);
    }
    if (invocation.output == OutputFormat::Json)
        printJson(QJsonDocument(list));
    return exit;
}

Result<Exit> printOutcomes(const Chain &chain, const Invocation &invocation, bool hasTimedOut)
{
    Result<Exit> exit = Exit::Success;
    QJsonArray list;
    for (const Chain::Member &member : chain.members()) {
        RunReport report = member.report;
        if (member.phase == Phase::Previewed)
            report.result = failure(Error::Kind::Failed, u"It was not reached."_s);
        if (hasTimedOut && failedWith(report.result, Error::Kind::Cancelled))
            report.result =
                failure(Error::Kind::Failed, u"Timed out after %1."_s.arg(shortDuration(invocation.timeout)));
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
        if (invocation.output == OutputFormat::Text)
            printOutcome(outcome, report);
    }
    if (invocation.output == OutputFormat::Json)
        printJson(QJsonDocument(list));
    return exit;
}

Task<Result<Exit>> apply(Session &session, Chain &chain, Invocation invocation, StopToken stop)
{
    if (const Result<> permitted = chain.permission(); !permitted)
        co_return failure(permitted.error());
    const Plan plan = chain.plan();
    for (const QString &remark : plan.remarks)
        tell(oneLine(remark, 8000));
    if (const Result<> confirmed = confirmDeletions(plan.deletionTexts(), invocation); !confirmed)
        co_return failure(confirmed.error());

    session.gate().setAllLocked(false);
    QObject::connect(&chain, &Chain::progressed, &chain,
                     [](const ObjectId &id, const QString &text) { tell(id.path() + u": "_s + oneLine(text)); });
    Scope deadline(stop);
    if (invocation.hasTimeout)
        deadline.stopAfter(session.clock(), invocation.timeout);
    co_await chain.run(WriteOrigin::Trigger::Command, deadline.token());
    while (chain.paused() && confirm(chain.paused()->report.result.error().message + u"\nContinue anyway?"_s)) {
        chain.waive();
        co_await chain.run(WriteOrigin::Trigger::Command, deadline.token());
    }
    co_return printOutcomes(chain, invocation, deadline.timedOut());
}

} // namespace

Task<Result<Flux::Choices>> localChoices(Invocation invocation, StopToken stop)
{
    const Result<Flux::Accesses::Contexts> contexts = remoteContextsOf(invocation);
    if (!contexts)
        co_return failure(contexts.error());
    Flux::Choices choices{.withDependencies = invocation.local.withDependencies,
                          .overridden = invocation.local.overridden,
                          .contexts = *contexts,
                          .waivesAll = invocation.local.continuesAnyway,
                          .allowsRemoteBases = invocation.allowsRemoteBases};
    if (invocation.repository.entry.isEmpty())
        co_return choices;

    const Result<Flux::Checkout> checkout = co_await openCheckout(invocation.repository, stop);
    if (!checkout)
        co_return failure(checkout.error());
    const auto take = [checkout, pinned = invocation.local.commit] { return Flux::WorkingCopy::of(*checkout, pinned); };
    const Result<Flux::WorkingCopyPtr> copy = (co_await onWorker(take, stop)).value_or(cancelled());
    if (!copy)
        co_return failure(copy.error());
    choices.copy = *copy;
    tell(oneLine(choices.copy->description()));
    co_return choices;
}

Task<Result<Exit>> localCommand(Session &session, Invocation invocation, StopToken stop)
{
    const Result<Flux::Choices> choices = co_await localChoices(invocation, stop);
    if (!choices)
        co_return failure(choices.error());
    // Only to learn whether Flux is running. Its CRDs need not even be there.
    Reconciler &reconciler = *session.reconciler(Flux::ApplyController::describe().name);
    reconciler.start();
    co_await until(
        &reconciler, &Reconciler::statusChanged, [&] { return !reconciler.controller().status().isLoading(); }, stop);

    Chain chain(session, *choices);
    QObject::connect(&chain, &Chain::passedOver, &chain, [](const ObjectId &id, const QString &why) {
        tell(oneLine(u"%1 is passed over. %2"_s.arg(id.path(), why)));
    });
    const Result<QList<ObjectId>> targets = co_await targetsOf(chain, invocation, stop);
    if (!targets)
        co_return failure(targets.error());
    if (const Result<> previewed = co_await chain.preview(*targets, stop); !previewed)
        co_return failure(previewed.error());
    if (chain.members().isEmpty())
        tell(u"No Kustomizations were found."_s);
    if (invocation.command == Command::Plan)
        co_return printPlans(chain, invocation);
    co_return co_await apply(session, chain, invocation, stop);
}

} // namespace Pilothouse
