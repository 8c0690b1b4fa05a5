#include "core/changes/proposal.h"

#include "core/kube/kinds/lineage.h"
#include "core/objects/kinds.h"
#include "core/objects/managedfields.h"

namespace Pilothouse::Changes {
namespace {

/// Flux puts back what it has set itself, and leaves other fields alone.
bool touchesWhatFluxSets(const Step &step, const QJsonObject &live)
{
    const QJsonValue policy = live[u"metadata"][u"annotations"][QString(fluxKustomizationKind.group + u"/reconcile"_s)];
    if (policy == "disabled"_L1 || step.verb == Verb::Create)
        return false;
    const auto isFlux = [](const FieldOwner &owner) {
        return owner.manager == u"kustomize-controller" || owner.manager.startsWith(u"helm");
    };
    const auto isSetByFlux = [&](const FieldChange &change) {
        return std::ranges::any_of(ownersOfField(live, change.path), isFlux);
    };
    return step.verb == Verb::Delete || std::ranges::any_of(changedFields(step.before, step.after), isSetByFlux);
}

QString warningAbout(const ObjectId &manager, const QJsonValue &spec)
{
    const QString name = manager.type.kind + u' ' + manager.path();
    if (manager.type == fluxReleaseKind && spec[u"driftDetection"][u"mode"] != "enabled"_L1)
        return u"Flux will undo this at the next upgrade of the %1. To keep it, change it in Git."_s.arg(name);
    const QString when = spec[u"interval"].isString() ? u"within "_s + spec[u"interval"].toString() : u"soon"_s;
    return u"Flux will undo this %1, when it reconciles the %2. To keep it, change it in Git."_s.arg(when, name);
}

Stage suspensionOf(const QJsonObject &manager)
{
    const Object object(typeOf(manager), manager);
    Step step{.target = object.id,
              .reason = u"Stops Flux from undoing the change. Resume it afterwards."_s,
              .precondition = {object.uid},
              .isReversible = true};
    setField(step.after, {u"spec"_s, u"suspend"_s}, true);
    return {{step}};
}

Task<Result<Pass>> freshPass(Session *session, Request request, StopToken stop)
{
    const Result<Proposal> proposal = co_await Proposal::of(session, request, stop);
    co_return proposal.transform([](const Proposal &fresh) { return Pass{fresh.plan, Pass::Sequel::RetryOnly}; });
}

} // namespace

Task<Result<Proposal>> Proposal::of(Session *session, Request request, StopToken stop)
{
    const Result<QJsonObject> found = co_await session->cluster().fetch(request.id, stop);
    if (!found && found.error().kind != Error::Kind::NotFound)
        co_return failure(found.error());
    const QJsonObject live = found.value_or(QJsonObject());
    const Result<Plan> plan = request.change(live);
    if (!plan)
        co_return failure(plan.error());
    Proposal proposal{*plan};
    if (plan->isEmpty())
        co_return proposal;

    Step &step = proposal.plan.stages.first().steps.first();
    step.secrecy = co_await session->secrecyIn(live.isEmpty() ? step.after : live, stop);
    const std::optional<ObjectId> manager =
        touchesWhatFluxSets(step, live) ? co_await findManager(&session->cluster(), live, stop) : std::nullopt;
    if (!manager)
        co_return proposal;
    const Result<QJsonObject> flux = co_await session->cluster().fetch(*manager, stop);
    const QJsonValue spec = flux.value_or(QJsonObject()).value(u"spec");
    if (failedWith(flux, Error::Kind::NotFound) || spec[u"suspend"].toBool())
        co_return proposal;
    proposal.fluxWarning = warningAbout(*manager, spec);
    proposal.undoneBy = flux ? manager : std::nullopt;
    if (flux && request.suspendsFlux)
        proposal.plan.stages.prepend(suspensionOf(*flux));
    co_return proposal;
}

Task<RunReport> apply(Session *session, Request request, Plan shown, StopToken stop)
{
    const auto nextPass = std::bind_front(freshPass, session, request);
    RunReport result;
    const auto keepResult = [&result](const RunReport &report) {
        result = report;
        return true;
    };
    const ProgressHandler ignoreProgress = [](const QString &) {};
    const QList<Run> runs{
        {std::nullopt, WriteOrigin::byHand(), Approval::ofEachStep(shown), nextPass, ignoreProgress, keepResult}};
    co_await session->runner().runInOrder(runs, stop);
    co_return result;
}

} // namespace Pilothouse::Changes
