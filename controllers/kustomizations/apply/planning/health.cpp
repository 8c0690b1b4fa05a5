#include "controllers/kustomizations/apply/planning/health.h"

#include "controllers/kustomizations/cel/cel.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

using enum Health::Kind;
using Verdict = Cel::Verdict::Kind;

/// The parts of an object that the rules look at.
struct Subject
{
    [[nodiscard]] Condition condition(const QString &type) const
    {
        for (const QJsonValue entry : status[u"conditions"].toArray()) {
            if (entry[u"type"] == type)
                return Condition::fromJson(type, entry.toObject());
        }
        return {};
    }

    [[nodiscard]] bool is(const QString &type) const { return condition(type).status == Condition::Status::True; }

    [[nodiscard]] Health because(Health::Kind kind, const QString &type) const
    {
        const Condition cause = condition(type);
        return {kind,
                oneLine(cause.message.isEmpty() ? u"%1 is %2"_s.arg(type, cause.statusText()) : cause.message, 300)};
    }

    /// In progress unless each of those counts has reached \a wanted.
    [[nodiscard]] Health reaching(qint64 wanted, const QString &counts) const
    {
        for (const QString &count : counts.split(u' ')) {
            if (const qint64 present = status[count].toInteger(); present < wanted)
                return {InProgress, u"%1 is %2 of %3"_s.arg(count).arg(present).arg(wanted)};
        }
        if (status[u"replicas"].toInteger() > wanted)
            return {InProgress, u"old replicas are still there"_s};
        return {};
    }

    [[nodiscard]] qint64 replicas() const { return spec[u"replicas"].toInteger(1); }

    Object object;
    QJsonValue spec;
    QJsonValue status;
    QDateTime now;
};

Health ofDeployment(const Subject &it)
{
    const QString progress = it.condition(u"Progressing"_s).reason;
    if (progress == u"ProgressDeadlineExceeded")
        return it.because(Failed, u"Progressing"_s);
    if (Health counts = it.reaching(it.replicas(), u"replicas updatedReplicas readyReplicas availableReplicas"_s);
        counts.kind != Current)
        return counts;
    const bool hasDeadline = it.spec[u"progressDeadlineSeconds"].toInt(INT_MAX) != INT_MAX;
    if (hasDeadline && progress != u"NewReplicaSetAvailable")
        return {InProgress, u"its new ReplicaSet is not available"_s};
    return it.is(u"Available"_s) ? Health() : it.because(InProgress, u"Available"_s);
}

Health ofStatefulSet(const Subject &it)
{
    const QJsonValue strategy = it.spec[u"updateStrategy"];
    if (strategy[u"type"] == "OnDelete"_L1)
        return {};
    if (Health counts = it.reaching(it.replicas(), u"replicas readyReplicas"_s); counts.kind != Current)
        return counts;
    if (const QJsonValue partition = strategy[u"rollingUpdate"][u"partition"]; partition.isDouble()) {
        const bool isUpdated = it.status[u"updatedReplicas"].toInteger() >= it.replicas() - partition.toInteger();
        return isUpdated ? Health() : Health{InProgress, u"its pods are being updated"_s};
    }
    if (it.status[u"currentRevision"] != it.status[u"updateRevision"])
        return {InProgress, u"its pods are being updated"_s};
    return it.reaching(it.replicas(), u"currentReplicas"_s);
}

Health ofDaemonSet(const Subject &it)
{
    if (!it.status[u"observedGeneration"].isDouble())
        return {InProgress, u"its controller has not seen it yet"_s};
    return it.reaching(it.status[u"desiredNumberScheduled"].toInteger(),
                       u"currentNumberScheduled updatedNumberScheduled numberAvailable numberReady"_s);
}

Health ofReplicaSet(const Subject &it)
{
    if (it.is(u"ReplicaFailure"_s))
        return it.because(InProgress, u"ReplicaFailure"_s);
    return it.reaching(it.replicas(), u"fullyLabeledReplicas availableReplicas readyReplicas"_s);
}

Health ofPod(const Subject &it)
{
    if (it.is(u"Ready"_s) || it.status[u"phase"] == "Succeeded"_L1 || it.status[u"phase"] == "Failed"_L1)
        return {};
    for (const QJsonValue container : it.status[u"containerStatuses"].toArray()) {
        if (container[u"state"][u"waiting"][u"reason"] == "CrashLoopBackOff"_L1)
            return {Failed, u"%1 is in CrashLoopBackOff"_s.arg(container[u"name"].toString())};
    }
    if (it.condition(u"PodScheduled"_s).reason == u"Unschedulable" && it.now > it.object.created + 15s)
        return it.because(Failed, u"PodScheduled"_s);
    return {InProgress, u"it is not ready"_s};
}

Health ofDefinition(const Subject &it)
{
    if (it.condition(u"NamesAccepted"_s).status == Condition::Status::False)
        return it.because(Failed, u"NamesAccepted"_s);
    return it.is(u"Established"_s) ? Health() : Health{InProgress, u"it is not established"_s};
}

Health ofClaim(const Subject &it)
{
    return it.status[u"phase"] == "Bound"_L1 ? Health() : Health{InProgress, u"it is not bound"_s};
}

Health ofService(const Subject &it)
{
    const bool lacksAddress = it.spec[u"type"] == "LoadBalancer"_L1 && it.spec[u"clusterIP"].toString().isEmpty();
    return lacksAddress ? Health{InProgress, u"it has no cluster IP"_s} : Health();
}

Health ofAnyOther(const Subject &it)
{
    const bool hasNone = it.condition(u"Ready"_s).type.isEmpty();
    return hasNone || it.is(u"Ready"_s) ? Health() : it.because(InProgress, u"Ready"_s);
}

Health ofJob(const Subject &it)
{
    if (it.spec[u"suspend"].toBool() || it.is(u"Complete"_s))
        return {};
    return it.is(u"Failed"_s) ? it.because(Failed, u"Failed"_s) : Health{InProgress, u"it has not completed"_s};
}

/// Flux declares no variables, so a field that is not there yet is only something to wait for.
Cel::Verdict test(const QString &expression, const QJsonObject &object)
{
    Cel::Verdict verdict = expression.isEmpty() ? Cel::Verdict{Verdict::False} : Cel::test(expression, object);
    if (verdict.kind == Verdict::Invalid && verdict.reason.startsWith(u"undeclared"))
        verdict.kind = Verdict::Undecided;
    return verdict;
}

Health byRule(const HealthRule &rule, const QJsonObject &object)
{
    for (const auto &[expression, kind] :
         {std::pair{rule.inProgress, InProgress}, {rule.failed, Failed}, {rule.current, Current}}) {
        const Cel::Verdict verdict = test(expression, object);
        if (verdict.kind == Verdict::True)
            return {kind, oneLine(expression, 300)};
        if (verdict.kind == Verdict::Undecided)
            return {InProgress, verdict.reason};
        if (verdict.kind != Verdict::False)
            return {Unknown, u"%1.\nThe expression: %2"_s.arg(verdict.reason, oneLine(expression))};
    }
    return {InProgress, u"not yet "_s + oneLine(rule.current, 300)};
}

} // namespace

Health healthOf(const QJsonObject &object, const QList<HealthRule> &rules, const QDateTime &now)
{
    static const QHash<GroupKind, Health (*)(const Subject &)> byKind{{deploymentKind, ofDeployment},
                                                                      {statefulSetKind, ofStatefulSet},
                                                                      {daemonSetKind, ofDaemonSet},
                                                                      {replicaSetKind, ofReplicaSet},
                                                                      {podKind, ofPod},
                                                                      {persistentVolumeClaimKind, ofClaim},
                                                                      {serviceKind, ofService},
                                                                      {crdKind, ofDefinition}};
    if (object.isEmpty())
        return {InProgress, u"it does not exist"_s};
    const GroupKind type = typeOf(object);
    const Subject it{Object(type, object), object[u"spec"], object[u"status"], now};
    const qint64 generation = it.object.generation;
    if (generation > 0 && it.status[u"observedGeneration"].toInteger(generation) != generation)
        return {InProgress, u"its controller has not seen its latest change"_s};
    // A rule with no kind covers those of its group that have none of their own.
    for (const GroupKind &covered : {type, GroupKind{type.group, {}}}) {
        if (const auto rule = std::ranges::find(rules, covered, &HealthRule::type); rule != rules.end())
            return byRule(*rule, object);
    }
    if (type == jobKind)
        return ofJob(it);
    if (it.object.deleting)
        return {InProgress, u"it is terminating"_s};
    if (it.is(u"Reconciling"_s))
        return it.because(InProgress, u"Reconciling"_s);
    return it.is(u"Stalled"_s) ? it.because(Failed, u"Stalled"_s) : byKind.value(type, ofAnyOther)(it);
}

QString faultIn(const QList<HealthRule> &rules)
{
    for (const HealthRule &rule : rules) {
        const QString subject = rule.type.kind.isEmpty() ? u"the group \"%1\""_s.arg(rule.type.group) : rule.type.kind;
        if (std::ranges::count(rules, rule.type, &HealthRule::type) > 1)
            return u"healthCheckExprs has more than one check of %1."_s.arg(subject);
        if (rule.current.isEmpty())
            return u"The health check of %1 has no \"current\" expression."_s.arg(subject);
        for (const QString &expression : {rule.inProgress, rule.failed, rule.current}) {
            if (const Cel::Verdict verdict = test(expression, {}); verdict.kind == Verdict::Invalid)
                return u"The health check of %1 is invalid: %2."_s.arg(subject, verdict.reason);
        }
    }
    return {};
}

} // namespace Pilothouse::Flux
