#include "controllers/kustomizations/status/actions.h"

#include "controllers/kustomizations/status/assess.h"
#include "core/base/text.h"

namespace Pilothouse::Flux {
namespace {

const FieldPath requestField{u"metadata"_s, u"annotations"_s, requestAnnotation};
const FieldPath suspendField{u"spec"_s, u"suspend"_s};

/// Whether Flux has finished a pass that saw our write. \a written is the object as that write left it.
using HasAnswered = bool (*)(const FluxObject &now, const FluxObject &written);

std::unexpected<Error> fluxIsNotRunning(const GroupKind &type)
{
    return failure(Error::Kind::Refused,
                   u"Flux is not running in this cluster: no %1 would answer."_s.arg(controllerOf(type)),
                   u"Check its Deployment. Meanwhile a Kustomization can be applied from here."_s);
}

bool hasHandledRequest(const FluxObject &now, const FluxObject &written)
{
    const bool handledLaterOne = now.handledRequest == now.requestedAt && now.handledRequest != written.handledRequest;
    return now.handledRequest == written.requestedAt || handledLaterOne;
}

bool hasSeenGeneration(const FluxObject &now, const FluxObject &written)
{
    return now.ready().observedGeneration >= written.generation;
}

/// Flux echoes a request whatever the outcome, so a failure is reported at once rather than by a timeout.
Result<Wait::Progress> progressOf(const FluxObject &written, HasAnswered hasAnswered, const LiveView &view)
{
    const QString name = written.id.type.kind + u' ' + written.id.name;
    const auto now = view.find(written.id);
    if (!now || now->uid != written.uid)
        return failure(Error::Kind::Failed, u"%1 was deleted."_s.arg(name));
    if (now->suspended)
        return failure(Error::Kind::Failed, u"%1 was suspended meanwhile."_s.arg(name));

    const Condition ready = now->ready();
    const bool answered = hasAnswered(*now, written);
    const QString fluxSays = oneLine(shortRevision(ready.message.isEmpty() ? ready.reason : ready.message));
    const bool awaitsDependency = ready.reason == u"DependencyNotReady";
    if (answered && ready.status == Condition::Status::True)
        return Wait::Progress{true, u"Flux reconciled %1: %2"_s.arg(name, fluxSays)};
    if (answered && ready.status == Condition::Status::False && !awaitsDependency) {
        if (const QString cause = view.explainVersion(*now); !cause.isEmpty())
            return failure(Error::Kind::Failed, u"Flux could not reconcile %1: %2"_s.arg(name, cause));
    }
    if (view.flux(written.id.type) == Presence::Absent)
        return fluxIsNotRunning(written.id.type);
    if (answered && awaitsDependency)
        return Wait::Progress{false, u"Still waiting. "_s + view.explain(written.id)};
    return Wait::Progress{false, u"Waiting for Flux to reconcile %1…"_s.arg(name)};
}

Wait outcomeOf(const FluxObject &object, HasAnswered hasAnswered, const LiveView &view)
{
    const auto check = [hasAnswered, view](const QList<StepOutcome> &outcomes) {
        const StepOutcome &outcome = outcomes.first();
        return progressOf(FluxObject(outcome.step.target.type, outcome.reply->object), hasAnswered, view);
    };
    return {u"Flux reports on %1 %2"_s.arg(object.id.type.kind, object.id.name), 5min, check};
}

Result<Stage> askStage(const FluxObject &object, const LiveView &view)
{
    const QString name = object.id.type.kind + u' ' + object.id.name;
    if (object.suspended)
        return failure(Error::Kind::Refused, u"%1 is suspended."_s.arg(name), u"Resume it first."_s);
    if (object.isStatic || object.id.type.kind == u"ExternalArtifact")
        return failure(Error::Kind::Refused, u"Flux does not reconcile %1."_s.arg(name));
    if (view.flux(object.id.type) == Presence::Absent)
        return fluxIsNotRunning(object.id.type);

    Step step{Verb::Patch, object.id, u"A new value here makes Flux start a pass at once."_s};
    step.precondition.uid = object.uid;
    if (!object.requestedAt.isEmpty())
        setField(step.before, requestField, object.requestedAt);
    step.after = step.before;
    step.lateValues = {{requestField, u"(the time of writing)"_s, &microTimeText}};
    return Stage{{step}, Stage::OnError::Stop, outcomeOf(object, hasHandledRequest, view)};
}

Result<Plan> askPlan(const QList<const FluxObject *> &objects, const LiveView &view)
{
    Plan plan;
    for (const FluxObject *object : objects) {
        const Result<Stage> stage = askStage(*object, view);
        if (!stage)
            return failure(stage.error());
        plan.stages.append(*stage);
    }
    return plan;
}

/// Flux heeds \a annotation only if it has the very value of the request.
Result<Plan> askPlanWith(const QString &annotation, const QString &reason, const FluxObject &release,
                         const LiveView &view)
{
    return askStage(release, view).transform([&](Stage stage) {
        Step &step = stage.steps.first();
        step.reason = reason;
        step.lateValues.append({{u"metadata"_s, u"annotations"_s, annotation}, u"(the same)"_s, &microTimeText});
        return Plan{{stage}};
    });
}

QList<Action> revivalsOf(const FluxObject &release, const LiveView &view)
{
    return {{resetAction, u"Reset retries"_s,
             askPlanWith(u"reconcile.fluxcd.io/resetAt"_s,
                         u"Clears its counts of failures, so that Flux tries again."_s, release, view)},
            {forceAction, u"Force upgrade"_s,
             askPlanWith(u"reconcile.fluxcd.io/forceAt"_s,
                         u"Has Flux install or upgrade it once, whatever its retries."_s, release, view)}};
}

Plan suspensionPlan(const FluxObject &object, const LiveView &view)
{
    Step step{Verb::Patch, object.id,
              object.suspended ? u"Let Flux reconcile it again."_s : u"Stop Flux reconciling it."_s};
    if (object.parent)
        step.reason += u" If Git sets suspend, %1 will set it back."_s.arg(nameFor(*object.parent, object.id));
    step.precondition.uid = object.uid;
    step.isReversible = true;
    if (object.id.type.group == resourceSetKind.group) {
        const FieldPath field{u"metadata"_s, u"annotations"_s, operatorReconcileAnnotation};
        setField(step.before, field, object.suspended ? u"disabled"_s : u"enabled"_s);
        setField(step.after, field, object.suspended ? u"enabled"_s : u"disabled"_s);
        return Plan::of(step);
    }
    setField(step.before, suspendField, object.suspended);
    setField(step.after, suspendField, !object.suspended);

    Plan plan = Plan::of(step);
    if (object.suspended && !object.isStatic && view.flux(object.id.type) != Presence::Absent)
        plan.stages.first().wait = outcomeOf(object, hasSeenGeneration, view);
    return plan;
}

} // namespace

QList<Action> actionsFor(const FluxObject &object, const LiveView &view)
{
    QList<Action> actions{{askAction, u"Ask Flux to reconcile"_s, askPlan({&object}, view)}};
    if (object.source) {
        const auto source = view.find(*object.source);
        const Error missing{Error::Kind::Refused,
                            u"Its source, %1, was not found."_s.arg(nameFor(*object.source, object.id))};
        actions.append({askWithSourceAction, u"Ask with source"_s,
                        source ? askPlan({source.get(), &object}, view) : failure(missing)});
    }
    if (object.hasUsedUpRetries() && actions.first().plan)
        actions.first().plan->remarks.append(
            u"Its retries are used up, so this does not revive it. Reset or Force does."_s);
    if (object.id.type == helmReleaseKind && !object.suspended && object.lastFailure())
        actions = object.hasUsedUpRetries() ? revivalsOf(object, view) + actions : actions + revivalsOf(object, view);
    if (object.suspended)
        actions.prepend({resumeAction, u"Resume"_s, suspensionPlan(object, view)});
    else if (object.id.type.kind != u"ExternalArtifact")
        actions.append({suspendAction, u"Suspend"_s, suspensionPlan(object, view)});
    return actions;
}

} // namespace Pilothouse::Flux
