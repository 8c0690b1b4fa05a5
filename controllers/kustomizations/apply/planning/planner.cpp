#include "controllers/kustomizations/apply/planning/planner.h"

#include "controllers/kustomizations/apply/changes/losses.h"
#include "controllers/kustomizations/apply/cluster/manifests.h"
#include "controllers/kustomizations/apply/planning/health.h"
#include "controllers/kustomizations/apply/rendering/dependencies.h"
#include "controllers/kustomizations/apply/rendering/history.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

using Kind = DryRunResult::Kind;

std::unexpected<Error> refusal(const QString &message, const QString &advice = {})
{
    return cannotApply({}, Error{Error::Kind::Refused, message, advice});
}

Error notInCheckout()
{
    return {Error::Kind::Refused, u"The checkout does not have it."_s};
}

Result<> checkApplicable(const ResolvedKustomization &resolved, Preview &preview, const Round &round)
{
    const auto isOverridden = [&names = round.choices.overridden](const ObjectId &id) {
        return names.contains(id.name) || names.contains(id.path());
    };
    QStringList objections;
    for (const auto &[id, mismatches] : resolved.mismatches.asKeyValueRange()) {
        const QString text = u"%1: %2."_s.arg(id.path(), mismatches.join(u"; "));
        if (isOverridden(id)) {
            preview.plan.remarks.append(u"Overridden for "_s + text);
        } else {
            objections.append(text);
            preview.namesToOverride.append(id.name);
        }
    }
    if (!objections.isEmpty()) {
        return refusal(u"This checkout may be another cluster's. "_s + objections.join(u' '),
                       u"If you mean it, add --override %1."_s.arg(preview.namesToOverride.join(u" --override ")));
    }
    // People suspend one to protect a fix from the artifact, or so as to apply a checkout.
    if (resolved.isSuspended() && !resolved.local && !isOverridden(preview.id)) {
        preview.namesToOverride.append(preview.id.name);
        return refusal(u"It is suspended, and its artifact may undo what was done since."_s,
                       u"If you mean it, add --override %1."_s.arg(preview.id.name));
    }
    if (resolved.isSuspended())
        preview.plan.remarks.append(u"%1 is suspended, and is applied all the same."_s.arg(preview.id.name));
    if (preview.spec.ignoresFields)
        return refusal(u"It has spec.ignore, which Pilothouse does not follow."_s);
    if (const QString fault = faultIn(preview.spec.healthRules); !fault.isEmpty())
        return cannotApply(Reason::invalidExpression, fault);

    const ObjectId parent = resolved.parent.value_or(preview.id);
    if (resolved.live.isEmpty() && parent != preview.id
        && !round.foreseen.value(clusterDestination).contains(preview.id)) {
        return cannotApply({}, Error{Error::Kind::Failed,
                                     u"It is not in the cluster yet. Its parent, %1, makes it."_s.arg(parent.name),
                                     u"Apply it with its dependencies."_s});
    }
    return {};
}

HealthChecks healthChecksOf(const Gathered &gathered, const Rendering &rendering, const Round &round)
{
    const ObjectId &id = gathered.status.id;
    HealthChecks checks{gathered.access, gathered.spec.healthChecks, gathered.spec.healthRules};
    checks.secrecy.values = rendering.secretValues;
    checks.failsFast = round.flags.failsFast;
    checks.passesOverUnknown = round.choices.waivesAll || round.choices.waived.contains(id);
    if (gathered.spec.checksEverything)
        checks.objects.clear();
    for (const DryRunResult &object : gathered.objects) {
        if (gathered.spec.checksEverything && object.kind != Kind::Skipped && object.kind != Kind::Withheld)
            checks.objects.append(object.id);
        if (object.kind == Kind::Withheld) {
            checks.objects.append(object.id);
            checks.withheld.insert(object.id);
        }
        if (object.id.type.kind == u"Job" && object.wanted[u"spec"][u"ttlSecondsAfterFinished"].isDouble())
            checks.mayVanish.insert(object.id);
    }
    // Children whose turn comes after this one cannot be ready before it.
    checks.objects.removeIf([&](const ObjectId &any) { return any == id || round.later.contains(any); });
    return checks;
}

Task<bool> isHealthyNow(HealthChecks checks, bool wasReady, StopToken stop)
{
    checks.passesOverUnknown = checks.passesOverUnknown || wasReady;
    const Wait wait = untilHealthy(checks, {});
    const Result<Wait::Progress> progress = co_await wait.poll(stop);
    co_return progress && progress->done;
}

Task<QStringList> lossesOf(Access access, QList<ObjectId> deletions, StopToken stop)
{
    QStringList remarks;
    for (const ObjectId &id : std::as_const(deletions)) {
        if (cascadesOnDeletion(id.type))
            remarks.append(co_await describeLosses(access, id, stop));
    }
    co_return remarks;
}

QStringList remarksOn(const Gathered &gathered)
{
    QStringList remarks = gathered.pruning.remarks;
    if (const Access &access = gathered.access; access.destination != clusterDestination)
        remarks.append(u"Its objects go to the %1."_s.arg(access.destination));
    if (!gathered.access.impersonate.isEmpty())
        remarks.append(u"It is applied as %1."_s.arg(gathered.access.impersonate));
    QStringList withheld;
    for (const DryRunResult &object : gathered.objects) {
        remarks += object.remarks;
        if (object.kind == Kind::Withheld)
            withheld.append(object.id.text());
    }
    if (!withheld.isEmpty())
        remarks.append(
            u"You have no SOPS key for these, so they are neither applied nor pruned: %1."_s.arg(listed(withheld, 12)));
    return remarks;
}

} // namespace

QList<Step> Preview::changes() const
{
    QList<Step> steps = plan.steps();
    steps.removeIf(isBookkeeping);
    return steps;
}

Node Preview::verdict() const
{
    if (error) {
        const bool isWaiting = error->conditionReason == Reason::dependencyNotReady;
        return {id, isWaiting ? State::Blocked : State::Failed, error->message};
    }
    const QString revision = shortRevision(status.revision);
    if (plan.isEmpty())
        return {id, State::Ready,
                revision.isEmpty() ? u"It is being deleted."_s : u"The cluster has %1."_s.arg(revision)};
    QMap<QString, int> counts;
    for (const Step &step : changes()) {
        if (step.verb == Verb::Delete)
            ++counts[u"delete"_s];
        else if (step.verb == Verb::Apply)
            ++counts[step.precondition.uid.isEmpty() ? u"create"_s : u"change"_s];
    }
    QStringList parts;
    for (const QString &verb : {u"create"_s, u"change"_s, u"delete"_s}) {
        if (counts.contains(verb))
            parts.append(u"%1 to %2"_s.arg(counts.value(verb)).arg(verb));
    }
    const QString tally = parts.isEmpty() ? u"No object changes"_s : listed(parts);
    return {id, State::Drifted,
            revision.isEmpty() ? tally + u", as it is being deleted."_s : u"%1, at %2."_s.arg(tally, revision)};
}

Planner::Planner(Cluster &cluster, WriteGate &gate, const Options &options)
    : m_home{&cluster}
    , m_gate(gate)
    , m_flux(cluster, options.build.profile, options.assumedFlux)
    , m_accesses(cluster, gate)
    , m_artifacts(cluster, options.maxArtifactMebibytes)
    , m_renderer(cluster, m_artifacts, options.build)
{
}

Task<Result<Round>> Planner::beginRound(Choices choices, StopToken stop)
{
    const Result<> searched = co_await m_flux.search(stop);
    co_return searched.transform([&choices] { return Round{choices, {}}; });
}

Task<Result<ResolvedKustomization>> Planner::resolve(ObjectId id, Round *round, StopToken stop)
{
    const Result<FluxFlags> flags = co_await m_flux.flagsFor(id, round->foreseen.value(clusterDestination), stop);
    if (!flags)
        co_return cannotApply({}, flags.error());
    round->flags = *flags;
    co_return co_await m_renderer.resolve(id, round, stop);
}

Task<Preview> Planner::preview(ObjectId id, Round *round, StopToken stop)
{
    Preview preview{id};
    const QDateTime began = m_home.cluster->client().clock().now();
    const Result<ResolvedKustomization> resolved = co_await resolve(id, round, stop);
    Result<> planned = resolved.transform([](const ResolvedKustomization &) {});
    if (resolved) {
        const Object stored(id.type, resolved->live);
        preview.status = {id, resolved->live, std::max<qint64>(stored.generation, 1)};
        preview.status.began = began;
        preview.spec = stored.deleting ? Kustomization(Manifest(resolved->live)).apply : resolved->kustomization->apply;
        preview.isFromCheckout = resolved->local.has_value();
        if (round->choices.copy && !resolved->local && !stored.deleting)
            preview.whyNotFromCheckout = resolved->whyNotLocal.value_or(notInCheckout());
        if (stored.deleting)
            planned = co_await planFinalizer(resolved->live, &preview, round, stop);
        else if (preview.whyNotFromCheckout && !round->mayUseArtifact.contains(id))
            planned = cannotApply({}, *preview.whyNotFromCheckout);
        else
            planned = co_await planApply(*resolved, &preview, round, stop);
    }
    // An unmet dependency comes first, since it may well be the cause of the rest.
    if (!planned && !preview.error)
        preview.error = planned.error();
    if (!preview.plan.isEmpty() && !round->flags.assumption.isEmpty())
        preview.plan.remarks.append(round->flags.assumption);
    co_return preview;
}

Task<Result<>> Planner::planApply(ResolvedKustomization resolved, Preview *preview, Round *round, StopToken stop)
{
    if (const Result<> checked = checkApplicable(resolved, *preview, *round); !checked)
        co_return checked;
    const Result<Revision> revision = co_await revisionFor(resolved, preview, round, stop);
    if (!revision)
        co_return std::unexpected(revision.error());
    if (const Result<> met = co_await checkDependencies(m_home, resolved, revision->name, round, stop); !met)
        preview->error = met.error();
    preview->status.revision = revision->name;
    preview->status.originRevision = revision->originName;

    const Result<Rendering> rendering = co_await m_renderer.render(resolved, revision->tree, round, stop);
    if (!rendering)
        co_return std::unexpected(rendering.error());
    const Result<Access> access =
        co_await m_accesses.open(preview->id, preview->spec, round->flags, round->choices.contexts, stop);
    if (!access) {
        // Flux may well reach a cluster that we cannot, with a kubeconfig that we refuse.
        const bool lacksSecret = access.error().kind == Error::Kind::NotFound;
        co_return cannotApply(lacksSecret ? Reason::reconciliationFailed : QString(), access.error());
    }
    Gathered gathered{*access, preview->spec, round->flags.earlyKinds, preview->status};
    const Result<> compared = co_await compare(resolved, *rendering, &gathered, round, stop);
    if (!compared) {
        // Without a digest, the failure is recorded all the same.
        if (!compared.error().conditionReason.isEmpty())
            co_await prepareHistory(resolved, revision->tree, &preview->status, round, stop);
        co_return compared;
    }
    if (!gathered.isSettled()) {
        const Result<> prepared = co_await prepareHistory(resolved, revision->tree, &gathered.status, round, stop);
        if (!prepared)
            co_return prepared;
    }

    const QStringList overrides = preview->plan.remarks;
    preview->plan = planFor(gathered);
    const QStringList losses = co_await lossesOf(*access, preview->plan.deletions(), stop);
    preview->plan.remarks = losses + overrides + resolved.remarks + remarksOn(gathered) + rendering->warnings;
    preview->destination = access->destination;
    for (const DryRunResult &object : std::as_const(gathered.objects)) {
        if (!object.steps.isEmpty())
            preview->written.insert(object.id, object.wanted);
    }
    co_return {};
}

Task<Result<Revision>> Planner::revisionFor(ResolvedKustomization resolved, Preview *preview, const Round *round,
                                            StopToken stop)
{
    const ObjectId source = resolved.kustomization->source.value_or(Sources::bootstrap());
    if (round->flags.confinesReferences && source.namespaceName != preview->id.namespaceName)
        co_return cannotApply(Reason::accessDenied,
                              u"Flux allows no source in another namespace, as %1 is."_s.arg(source.text()));
    if (resolved.local) {
        const Result<QJsonObject> live = co_await lookUp(m_home, source, {}, stop);
        preview->isFluxsOwn = FluxObject(kustomizationKind, resolved.live).suspended
                              || FluxObject(source.type, live.value_or(QJsonObject())).revision == resolved.local->name;
        co_return Revision(*resolved.local);
    }
    preview->isFluxsOwn = true;
    const Result<Revision> artifact = co_await m_artifacts.of(source, stop);
    if (!artifact) {
        // The way round it belongs wherever the failure is shown.
        Error error = artifact.error();
        error.message = oneLine(error.text());
        error.advice.clear();
        co_return cannotApply(Reason::artifactFailed, error);
    }
    co_return *artifact;
}

Task<Result<>> Planner::compare(ResolvedKustomization resolved, Rendering rendering, Gathered *gathered,
                                const Round *round, StopToken stop)
{
    const ObjectId id = gathered->status.id;
    const DryRunOptions options{&m_gate,
                                gathered->access,
                                gathered->spec.forces,
                                rendering.secretValues,
                                round->foreseen.value(gathered->access.destination),
                                !rendering.secretValues.isEmpty() || mayHaveAppliedSecrets(resolved.live),
                                rendering.vocabulary,
                                round->flags};
    const Result<Inventory> before = inventoryOf(resolved.live);
    if (!before)
        co_return cannotApply(Reason::reconciliationFailed, before.error());
    const Result<QList<DryRunResult>> objects = co_await dryRunAll(options, rendering.objects, stop);
    const Rights rights = rightsOf(gathered->access, gathered->spec);
    if (!objects)
        co_return cannotApply(Reason::reconciliationFailed, objects.error(), rights);
    gathered->before = *before;
    gathered->objects = *objects;
    const auto itself = std::ranges::find(*objects, id, &DryRunResult::id);
    if (itself != objects->end() && gathered->access.destination == clusterDestination)
        gathered->status.generation = std::max(itself->generation, gathered->status.generation);
    if (resolved.live.isEmpty() && !round->foreseen.value(clusterDestination).contains(id)) {
        if (const Result<> planned = co_await planOwnCreation(resolved, gathered, stop); !planned)
            co_return planned;
    }

    QList<ObjectId> stale = gathered->spec.prunes ? before->keys() : QList<ObjectId>();
    stale.removeIf([&, now = gathered->inventory()](const ObjectId &any) {
        return now.contains(any) || options.foreseen.contains(any) || round->choices.handedOver.contains(any);
    });
    const Result<Pruning> pruning = co_await planPruning(gathered->access, id, stale, stop);
    if (!pruning)
        co_return cannotApply(Reason::pruneFailed, pruning.error(), rights);
    gathered->pruning = *pruning;

    gathered->checks = healthChecksOf(*gathered, rendering, *round);
    if (!gathered->changesObjects())
        gathered->isHealthy =
            co_await isHealthyNow(gathered->checks, gathered->status.saysSucceeded(gathered->inventory()), stop);
    co_return {};
}

Task<Result<>> Planner::prepareHistory(ResolvedKustomization resolved, SourceTreePtr tree, StatusWriter *status,
                                       Round *round, StopToken stop)
{
    if (!resolved.live.value(u"status")[u"history"].isArray()) {
        const ObjectId id{crdKind, {}, u"kustomizations."_s + kustomizationKind.group};
        const QJsonObject crd = (co_await lookUp(m_home, id, {}, stop)).value_or(QJsonObject());
        // It may be hidden from us, or be among the objects to apply.
        if (crd.isEmpty() ? round->flags.profile.version < QVersionNumber(2, 7) : !hasHistory(crd))
            co_return {};
    }
    const Result<QString> digest = co_await m_renderer.digestOf(resolved, tree, round, stop);
    co_return digest.transform([status](const QString &text) { status->digest = text; });
}

Task<Result<>> Planner::planOwnCreation(ResolvedKustomization resolved, Gathered *gathered, StopToken stop)
{
    const ObjectId id = gathered->status.id;
    const auto itself = std::ranges::find(gathered->objects, id, &DryRunResult::id);
    if (itself != gathered->objects.end() && !itself->steps.isEmpty()
        && gathered->access.destination == clusterDestination) {
        gathered->ownCreation = std::exchange(itself->steps, {});
        co_return {};
    }
    DryRunOptions options{&m_gate, m_home};
    for (const DryRunResult &object : std::as_const(gathered->objects)) {
        if (!object.steps.isEmpty() && gathered->access.destination == clusterDestination)
            options.foreseen.insert(object.id, object.wanted);
    }
    const QList<Wanted> alone{{Manifest(resolved.kustomization->json, resolved.kustomization->origin)}};
    const Result<QList<DryRunResult>> creation = co_await dryRunAll(options, alone, stop);
    if (!creation)
        co_return cannotApply({}, u"It is not in the cluster, and cannot be made there to hold its inventory. "_s
                                      + creation.error().message);
    gathered->ownCreation = creation->first().steps;
    co_return {};
}

/// What Flux does before it lets a Kustomization go.
Task<Result<>> Planner::planFinalizer(QJsonObject live, Preview *preview, Round *round, StopToken stop)
{
    const ObjectId id = preview->id;
    const ApplySpec spec = preview->spec;
    QStringList finalizers = stringsOf(live.value(u"metadata")[u"finalizers"]);
    Step release{.target = id, .reason = u"It is being deleted, and Flux's finalizer lets it go."_s};
    setField(release.before, {u"metadata"_s, u"finalizers"_s}, QJsonArray::fromStringList(finalizers));
    if (finalizers.removeAll(fluxFinalizer) == 0)
        co_return {};
    setField(release.after, {u"metadata"_s, u"finalizers"_s}, QJsonArray::fromStringList(finalizers));
    release.precondition = {Object(id.type, live).uid, Object(id.type, live).resourceVersion};
    preview->isFluxsOwn = true;

    bool prunes = spec.prunesOnDeletion;
    if (const ObjectId account{serviceAccountKind, id.namespaceName, spec.serviceAccount};
        !account.name.isEmpty() && spec.kubeconfigSecret.isEmpty() && spec.kubeconfigMap.isEmpty()) {
        const Result<QJsonObject> found = co_await lookUp(m_home, account, {}, stop);
        prunes = prunes && found != QJsonObject();
    }
    if (prunes) {
        const Result<Access> access = co_await m_accesses.open(id, spec, round->flags, round->choices.contexts, stop);
        const Result<Inventory> inventory = inventoryOf(live);
        if (!access || !inventory)
            co_return access ? cannotApply(Reason::pruneFailed, inventory.error()) : cannotApply({}, access.error());
        const Result<Pruning> pruning = co_await planPruning(*access, id, inventory->keys(), stop);
        if (!pruning)
            co_return cannotApply(Reason::pruneFailed, pruning.error(), rightsOf(*access, spec));
        Stage stage{pruning->deletions, Stage::OnError::StopAfterStage};
        if (spec.awaitsTheirEnd && !stage.steps.isEmpty())
            stage.wait = untilGone(*access, stage.steps, spec.timeout);
        preview->plan.stages.append(stage);
        const QStringList losses = co_await lossesOf(*access, preview->plan.deletions(), stop);
        preview->plan.remarks = losses + pruning->remarks;
        preview->destination = access->destination;
    }
    preview->plan.stages.append(Stage{{release}});
    co_return {};
}

} // namespace Pilothouse::Flux
