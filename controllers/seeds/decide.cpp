#include "controllers/seeds/decide.h"

#include "core/base/text.h"

namespace Pilothouse::Seeds {
namespace {

using Status = Condition::Status;

const QString phaseLabel = u"Phase"_s;
const QString validLabel = u"Valid"_s;
const QString reconciledLabel = u"Reconciled"_s;
const QString clustersLabel = u"Clusters"_s;
const QString clusterVersionLabel = u"Kubernetes"_s;
const QString kkpVersionLabel = u"KKP"_s;
const QString probedLabel = u"Probed"_s;

Phase phaseOf(const Seed &seed, const QList<Condition> &conditions)
{
    const Status valid = findCondition(conditions, kubeconfigValid).status;
    const Status reconciled = findCondition(conditions, resourcesReconciled).status;
    if (seed.deleting)
        return Phase::Terminating;
    if (seed.paused)
        return Phase::Paused;
    if (valid == Status::True && reconciled == Status::True)
        return Phase::Healthy;
    if (valid == Status::False)
        return Phase::Invalid;
    return reconciled == Status::False ? Phase::Unhealthy : Phase::None;
}

SeedStatus wantedStatus(const Gathered &gathered)
{
    SeedStatus status = gathered.seed.status;
    if (const std::optional<Probe> &probe = gathered.probe; probe && probe->kubeconfig && !gathered.seed.deleting) {
        Condition condition = *probe->kubeconfig;
        condition.lastTransition = findCondition(status.conditions, kubeconfigValid).lastTransition;
        status.conditions.removeIf([](const Condition &stored) { return stored.type == kubeconfigValid; });
        status.conditions.append(condition);
        status.clusterVersion = probe->version.value_or(status.clusterVersion);
        if (probe->clusters)
            status.clusters = probe->clusters;
        if (!gathered.settings.kkpVersion.isEmpty())
            status.kubermaticVersion = gathered.settings.kkpVersion;
    }
    status.phase = phaseOf(gathered.seed, status.conditions);
    return status;
}

FieldPath conditionField(const QString &name)
{
    return {u"status"_s, u"conditions"_s, kubeconfigValid, name};
}

/// Only the fields that this controller owns, so that a patch can never name anyone else's.
QJsonObject ownedFields(const SeedStatus &status)
{
    QJsonObject object{{u"status"_s, QJsonObject()}};
    const auto setText = [&object](const FieldPath &path, const QString &text) {
        if (!text.isEmpty())
            setField(object, path, text);
    };
    setText({u"status"_s, u"phase"_s}, phaseName(status.phase));
    setText({u"status"_s, u"versions"_s, u"kubermatic"_s}, status.kubermaticVersion);
    setText({u"status"_s, u"versions"_s, u"cluster"_s}, status.clusterVersion);
    if (status.clusters)
        setField(object, {u"status"_s, u"clusters"_s}, *status.clusters);
    for (const Condition &condition : status.conditions) {
        if (condition.type != kubeconfigValid)
            continue;
        setText(conditionField(u"status"_s), condition.statusText());
        setText(conditionField(u"reason"_s), condition.reason);
        setText(conditionField(u"message"_s), condition.message);
        setText(conditionField(u"lastHeartbeatTime"_s), timeText(status.heartbeat));
        setText(conditionField(u"lastTransitionTime"_s), timeText(condition.lastTransition));
    }
    return object;
}

QString phaseInWords(Phase phase)
{
    return phase == Phase::None ? u"no phase"_s : phaseName(phase);
}

QString summaryOfChanges(const SeedStatus &stored, const SeedStatus &wanted)
{
    QStringList changes;
    if (stored.phase != wanted.phase)
        changes.append(u"%1 becomes %2"_s.arg(phaseInWords(stored.phase), phaseInWords(wanted.phase)));
    else if (findCondition(stored.conditions, kubeconfigValid) != findCondition(wanted.conditions, kubeconfigValid))
        changes.append(u"the probe has a new result"_s);
    if (stored.clusters != wanted.clusters)
        changes.append(u"it has "_s + counted(wanted.clusters.value_or(0), u"cluster"_s));
    if (stored.clusterVersion != wanted.clusterVersion)
        changes.append(u"it runs "_s + wanted.clusterVersion);
    if (stored.kubermaticVersion != wanted.kubermaticVersion)
        changes.append(u"KKP is "_s + wanted.kubermaticVersion);
    return u"Its status is out of date: %1."_s.arg(changes.join(u"; "));
}

Plan planFor(const Seed &seed, const SeedStatus &wanted)
{
    Step step{Verb::Patch, seed.id, summaryOfChanges(seed.status, wanted)};
    step.subresource = u"status"_s;
    step.before = ownedFields(seed.status);
    step.after = ownedFields(wanted);
    if (step.before == step.after)
        return {};

    // As upstream: an unchanged condition keeps even its heartbeat, and a new one has no transition time.
    const Condition before = findCondition(seed.status.conditions, kubeconfigValid);
    const Condition after = findCondition(wanted.conditions, kubeconfigValid);
    const bool existed = !fieldAt(step.before, conditionField(u"status"_s)).isUndefined();
    if (before != after)
        step.lateValues.append(LateValue::timestamp(conditionField(u"lastHeartbeatTime"_s)));
    if (existed && before.status != after.status)
        step.lateValues.append(LateValue::timestamp(conditionField(u"lastTransitionTime"_s)));
    return Plan::of(step);
}

std::pair<State, QString> verdict(const Seed &seed, const SeedStatus &status)
{
    const Condition valid = findCondition(status.conditions, kubeconfigValid);
    const Condition reconciled = findCondition(status.conditions, resourcesReconciled);
    const auto because = [](const Condition &condition) {
        return condition.message.isEmpty() ? condition.reason : condition.message;
    };
    switch (phaseOf(seed, status.conditions)) {
    case Phase::Terminating:
        return {State::Pending,
                u"Terminating; waits for other controllers to remove %1."_s.arg(listed(seed.finalizers))};
    case Phase::Paused:
        return {State::Suspended, valid.status == Status::False
                                      ? u"Paused, and its kubeconfig does not work: "_s + because(valid)
                                      : u"Paused by the annotation kubermatic.k8c.io/skip-reconciling."_s};
    case Phase::Invalid:
        return {State::Failed, u"Its kubeconfig does not work: "_s + because(valid)};
    case Phase::Unhealthy:
        return {State::Failed, u"The KKP operator could not reconcile it: "_s + because(reconciled)};
    case Phase::Healthy:
        return {State::Ready, u"Healthy, with %1."_s.arg(counted(status.clusters.value_or(0), u"cluster"_s))};
    case Phase::None:
        break;
    }
    if (valid.status == Status::True)
        return {State::Pending, u"Reachable, not reconciled: no KKP operator has reported on it."_s};
    return {State::Pending, u"Not probed yet."_s};
}

/// The stored figures. They go out of date silently, so those that the probe did not confirm are flagged.
QList<Fact> factsOf(const Gathered &gathered)
{
    const Seed &seed = gathered.seed;
    const Probe probe = gathered.probe.value_or(Probe());
    const auto staleUnless = [](bool confirmed) { return confirmed ? QString() : u"stale"_s; };
    const QVariant clusters = seed.status.clusters ? QVariant(*seed.status.clusters) : QVariant();
    return {
        {phaseLabel, phaseName(seed.status.phase)},
        {validLabel, findCondition(seed.status.conditions, kubeconfigValid).statusText()},
        {reconciledLabel, findCondition(seed.status.conditions, resourcesReconciled).statusText()},
        {clustersLabel, clusters, staleUnless(probe.clusters == seed.status.clusters)},
        {clusterVersionLabel, seed.status.clusterVersion, staleUnless(probe.version == seed.status.clusterVersion)},
        {kkpVersionLabel, seed.status.kubermaticVersion},
        {probedLabel, probe.time},
        {u"Location"_s, seed.location},
        {u"Datacenters"_s, seed.datacenters},
        {u"Kubeconfig"_s, u"Secret %1, key %2"_s.arg(seed.kubeconfigSecret.path(), seed.kubeconfigKey)},
        {u"Finalizers"_s, seed.finalizers.join(u", ")},
        {u"Created"_s, seed.created},
    };
}

/// Two writers would fight over wording and reachability, so KKP's word stands and ours is a remark.
void deferToKkp(Decision &decision, const Gathered &gathered)
{
    std::tie(decision.state, decision.message) = verdict(gathered.seed, gathered.seed.status);
    const Status stored = findCondition(gathered.seed.status.conditions, kubeconfigValid).status;
    if (!gathered.probe)
        return;
    const Result<Condition> &ours = gathered.probe->kubeconfig;
    if (ours && ours->status == stored)
        return;
    if (ours && ours->status == Status::True)
        decision.message += u" From this machine it is reachable."_s;
    else
        decision.message += u" From this machine: "_s + (ours ? ours->message : ours.error().message);
}

} // namespace

bool needsProbe(const Seed &seed, const Settings &settings)
{
    return !seed.deleting && seed.id.namespaceName == settings.kkpNamespace;
}

Decision decide(const Gathered &gathered)
{
    const Seed &seed = gathered.seed;
    Decision decision{{seed.id}};
    decision.uid = seed.uid;
    if (!seed.kubeconfigSecret.name.isEmpty())
        decision.links = {{seed.kubeconfigSecret, Link::Kind::Uses, gathered.probe && gathered.probe->lacksSecret}};
    decision.facts = factsOf(gathered);
    decision.conditions = seed.status.conditions;
    if (seed.id.namespaceName != gathered.settings.kkpNamespace) {
        decision.state = State::Skipped;
        decision.message = u"KKP ignores Seeds outside its namespace, %1."_s.arg(gathered.settings.kkpNamespace);
        return decision;
    }
    if (!gathered.probe && !seed.deleting) {
        decision.message = u"Probing…"_s;
        return decision;
    }

    const SeedStatus wanted = wantedStatus(gathered);
    const Result<Condition> probed = gathered.probe.value_or(Probe()).kubeconfig;
    const bool works = probed && findCondition(wanted.conditions, kubeconfigValid).status != Status::False;
    decision.recheckAfter = works ? 60s : 5s;
    const bool lacksRights = failedWith(probed, Error::Kind::Forbidden);
    if (gathered.kkp == Presence::Alive || (gathered.kkp == Presence::Unknown && lacksRights)) {
        deferToKkp(decision, gathered);
        return decision;
    }
    decision.plan = planFor(seed, wanted);
    std::tie(decision.state, decision.message) = verdict(seed, wanted);
    if (!probed) {
        decision.state = std::min(decision.state, State::Failed);
        decision.message =
            u"This machine cannot probe it, which is not recorded in its status: "_s + probed.error().message;
    } else if (!decision.plan.isEmpty() && decision.state > State::Drifted) {
        decision.state = State::Drifted;
        decision.message = summaryOfChanges(seed.status, wanted);
    }
    return decision;
}

QStringList columns()
{
    return {phaseLabel, validLabel, reconciledLabel, clustersLabel, clusterVersionLabel, kkpVersionLabel, probedLabel};
}

} // namespace Pilothouse::Seeds
