#include "core/changes/everyday.h"

#include "core/base/text.h"
#include "core/kube/kinds/lineage.h"
#include "core/objects/kinds.h"

#include <QJsonArray>
#include <QRandomGenerator>

namespace Pilothouse::Changes {
namespace {

Change ofExisting(const Change &change)
{
    return [change](const QJsonObject &live) {
        return live.isEmpty() ? failure(Error::Kind::NotFound, u"It is gone."_s) : change(live);
    };
}

Plan planOf(const Step &step, const QStringList &remarks = {})
{
    return step.verb == Verb::Patch && step.before == step.after && step.lateValues.isEmpty()
               ? Plan()
               : Plan{{{{step}}}, remarks};
}

QStringList consequencesOfDeleting(const QJsonObject &live)
{
    static const QHash<GroupKind, QString> losses{
        {namespaceKind,
         u"Everything in it is deleted too, volume claims and Secrets included. That cannot be undone."_s},
        {crdKind, u"Every object of its kind is deleted too, in all namespaces. That cannot be undone."_s},
        {persistentVolumeClaimKind, u"Its volume and the data on it may go with it. That cannot be undone."_s},
        {persistentVolumeKind, u"The data on it may go with it. That cannot be undone."_s},
        {fluxReleaseKind, u"Flux then uninstalls the release, with its objects."_s},
        {fluxKustomizationKind, u"If it prunes, Flux then deletes all that it has applied."_s},
        {nodeKind, u"Its pods are deleted too."_s}};
    const GroupKind type = typeOf(live);
    if (losses.contains(type))
        return {losses.value(type)};
    if (const std::optional<ObjectId> owner = ownerOf(live))
        return {u"Its owner, the %1 %2, may make another."_s.arg(owner->type.kind, owner->name)};
    if (type == podKind)
        return {u"Nothing owns it, so nothing will replace it."_s};
    return {u"What it owns, such as pods, is deleted too."_s};
}

} // namespace

bool canScale(const GroupKind &type)
{
    return type == deploymentKind || type == statefulSetKind || type == replicaSetKind;
}

bool canRestart(const GroupKind &type)
{
    return type == deploymentKind || type == statefulSetKind || type == daemonSetKind;
}

Change scale(int replicas)
{
    return ofExisting([replicas](const QJsonObject &live) {
        Step step = patchOf(live, u"Scales it to %1."_s.arg(counted(replicas, u"pod"_s)));
        step.subresource = u"scale"_s;
        setField(step.after, {u"spec"_s, u"replicas"_s}, replicas);
        return planOf(step, replicas == 0 ? QStringList(u"With no pods, it is down."_s) : QStringList());
    });
}

Change restart()
{
    return ofExisting([](const QJsonObject &live) -> Result<Plan> {
        if (live[u"spec"][u"paused"].toBool())
            return failure(Error::Kind::Refused, u"It is paused, so it would not restart."_s,
                           u"Resume its rollout first."_s);
        const QJsonValue spec = live[u"spec"];
        Step step = patchOf(live, u"A new value here replaces its pods."_s);
        step.isReversible = false;
        step.lateValues = {LateValue::timestamp(
            {u"spec"_s, u"template"_s, u"metadata"_s, u"annotations"_s, u"kubectl.kubernetes.io/restartedAt"_s})};
        QStringList remarks;
        if (spec[u"strategy"][u"type"] == "Recreate"_L1)
            remarks.append(u"All its pods stop before any new one starts."_s);
        if (spec[u"updateStrategy"][u"type"] == "OnDelete"_L1)
            remarks.append(u"Its pods are replaced only as you delete them."_s);
        return planOf(step, remarks);
    });
}

Change remove()
{
    return ofExisting([](const QJsonObject &live) {
        const Object object(typeOf(live), live);
        const bool isOwned = ownerOf(live).has_value();
        const Step step{.verb = Verb::Delete,
                        .target = object.id,
                        .reason = u"Asked for by hand."_s,
                        .before = isOwned ? QJsonObject() : withoutServerFields(live),
                        .precondition = {object.uid},
                        .isReversible = !isOwned};
        return planOf(step, consequencesOfDeleting(live));
    });
}

Change replacePod()
{
    return ofExisting([](const QJsonObject &live) -> Result<Plan> {
        if (!ownerOf(live))
            return failure(Error::Kind::Refused, u"Nothing owns this pod, so nothing would make another."_s,
                           u"Delete it, and create it again from its manifest."_s);
        return remove()(live);
    });
}

Change setCordoned(bool isCordoned)
{
    return ofExisting([isCordoned](const QJsonObject &live) {
        Step step = patchOf(live, isCordoned ? u"No new pods are put on it. Those that it has stay."_s
                                             : u"It takes new pods again."_s);
        setField(step.after, {u"spec"_s, u"unschedulable"_s},
                 isCordoned ? QJsonValue(true) : QJsonValue(QJsonValue::Undefined));
        return planOf(step);
    });
}

Change runNow()
{
    const QString suffix = u"-manual-"_s + QString::number(QRandomGenerator::global()->bounded(0x10000, 0x100000), 16);
    return ofExisting([suffix](const QJsonObject &live) {
        const Object cronJob(cronJobKind, live);
        const QJsonObject owner{{u"apiVersion"_s, live[u"apiVersion"]},
                                {u"kind"_s, cronJobKind.kind},
                                {u"name"_s, cronJob.id.name},
                                {u"uid"_s, cronJob.uid},
                                {u"controller"_s, true}};
        // A Job's name is also the value of a label.
        const ObjectId job{jobKind, cronJob.id.namespaceName, cronJob.id.name.left(63 - suffix.size()) + suffix};
        Step step{.verb = Verb::Create,
                  .target = job,
                  .reason = u"Runs the CronJob %1 now."_s.arg(cronJob.id.name),
                  .after = live[u"spec"][u"jobTemplate"].toObject(),
                  .isReversible = true};
        setField(step.after, {u"metadata"_s, u"annotations"_s, u"cronjob.kubernetes.io/instantiate"_s}, u"manual"_s);
        setField(step.after, {u"metadata"_s, u"ownerReferences"_s}, QJsonArray{owner});
        const bool isRunning = !live[u"status"][u"active"].toArray().isEmpty();
        return planOf(step, isRunning ? QStringList(u"One of its Jobs is still running."_s) : QStringList());
    });
}

Step patchOf(const QJsonObject &live, const QString &reason)
{
    const Object object(typeOf(live), live);
    return {.target = object.id,
            .reason = reason,
            .before = live,
            .after = live,
            .precondition = {object.uid, object.resourceVersion},
            .isReversible = true};
}

QJsonObject withoutServerFields(QJsonObject object)
{
    object.remove(u"status");
    QJsonObject metadata = object.value(u"metadata").toObject();
    for (const QString &key : {u"uid"_s, u"resourceVersion"_s, u"generation"_s, u"creationTimestamp"_s,
                               u"managedFields"_s, u"deletionTimestamp"_s, u"deletionGracePeriodSeconds"_s})
        metadata.remove(key);
    QJsonObject annotations = metadata.take(u"annotations").toObject();
    annotations.remove(u"kubectl.kubernetes.io/last-applied-configuration");
    if (!annotations.isEmpty())
        metadata[u"annotations"] = annotations;
    object[u"metadata"] = metadata;
    return object;
}

} // namespace Pilothouse::Changes
