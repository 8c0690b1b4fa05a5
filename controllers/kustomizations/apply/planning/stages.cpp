#include "controllers/kustomizations/apply/planning/stages.h"

#include "controllers/kustomizations/apply/cluster/manifests.h"

namespace Pilothouse::Flux {
namespace {

QList<Stage> stagesFor(ApplyStage which, const Gathered &gathered)
{
    Stage removals;
    Stage applies;
    HealthChecks applied{gathered.access};
    for (const DryRunResult &object : gathered.objects) {
        if (object.steps.isEmpty() || stageOf(object.id.type, gathered.earlyKinds) != which)
            continue;
        if (object.removal)
            removals.steps.append(*object.removal);
        applies.steps += object.steps;
        applies.needsDryRun = applies.needsDryRun || !object.isValidated || object.removal;
        applied.objects.append(object.id);
    }
    if (applies.steps.isEmpty())
        return {};
    if (which == ApplyStage::Definitions || which == ApplyStage::Classes)
        applies.wait = untilHealthy(applied, 60s);
    if (removals.steps.isEmpty())
        return {applies};
    removals.wait = untilGone(gathered.access, removals.steps, 60s);
    return {removals, applies};
}

QString healthMessageFor(const HealthChecks &checks)
{
    if (checks.objects.isEmpty())
        return {};
    return checks.passesOverUnknown ? u"Health check passed, as far as it could be evaluated"_s
                                    : u"Health check passed"_s;
}

} // namespace

Inventory Gathered::inventory() const
{
    Inventory all;
    // As it will read back: "__" in the name of a role comes back as a colon.
    for (const DryRunResult &object : objects)
        all.insert(parseInventoryId(inventoryId(object.id)).value_or(object.id), versionOf(object.wanted));
    return all;
}

bool Gathered::changesObjects() const
{
    const auto hasSteps = [](const DryRunResult &object) { return !object.steps.isEmpty(); };
    return !ownCreation.isEmpty() || !pruning.deletions.isEmpty() || std::ranges::any_of(objects, hasSteps);
}

bool Gathered::isSettled() const
{
    return isHealthy && status.saysSucceeded(inventory());
}

Rights rightsOf(const Access &access, const ApplySpec &spec)
{
    return access.impersonate.isEmpty() && spec.kubeconfigSecret.isEmpty() ? Rights::Users : Rights::Fluxs;
}

Plan planFor(Gathered gathered)
{
    const Inventory inventory = gathered.inventory();
    StatusWriter &status = gathered.status;
    const QList<Step> finalizer = status.finalizer();
    if (gathered.isSettled())
        return finalizer.isEmpty() ? Plan() : Plan{{Stage{finalizer}}};

    Plan plan;
    const Rights rights = rightsOf(gathered.access, gathered.spec);
    const auto addRecordingFailure = [&](Stage stage, const QString &reason,
                                         const std::optional<Inventory> &kept = {}) {
        stage.onFailure = [status, reason, kept, rights, secrecy = gathered.checks.secrecy](const Error &error) {
            if (isOurTrouble(error, rights))
                return QList<Step>();
            return status.failed(reason, secrecy.forDisplay(error.message), kept);
        };
        plan.stages.append(stage);
    };
    QList stages{ApplyStage::Definitions, ApplyStage::Classes, ApplyStage::Early, ApplyStage::Rest};
    if (!gathered.ownCreation.isEmpty()) {
        // Its own CRD and Namespace may be among these, so until then there is nowhere to keep an inventory.
        plan.stages = stagesFor(stages.takeFirst(), gathered) << Stage{gathered.ownCreation};
    }
    if (!finalizer.isEmpty())
        plan.stages.append(Stage{finalizer});
    if (gathered.changesObjects()) {
        Inventory both = gathered.before;
        both.insert(inventory);
        plan.stages.append(Stage{{status.begun(both)}});
        status.hasBegun = true;
    }
    for (const ApplyStage which : std::as_const(stages)) {
        for (const Stage &stage : stagesFor(which, gathered))
            addRecordingFailure(stage, Reason::reconciliationFailed);
    }
    if (!gathered.pruning.deletions.isEmpty())
        addRecordingFailure({gathered.pruning.deletions, Stage::OnError::StopAfterStage}, Reason::pruneFailed);
    if (!gathered.isHealthy && !gathered.checks.objects.isEmpty())
        addRecordingFailure({.steps = {}, .wait = untilHealthy(gathered.checks, gathered.spec.timeout)},
                            Reason::healthCheckFailed, inventory);

    Step last = status.succeeded(inventory, healthMessageFor(gathered.checks));
    if (gathered.checks.passesOverUnknown && !gathered.checks.objects.isEmpty())
        last.reason = u"Continued anyway: the user chose to pass over health checks that cannot be evaluated."_s;
    plan.stages.append(Stage{{last}});
    return plan;
}

} // namespace Pilothouse::Flux
