#include "controllers/kmssecrets/objects/workload.h"

#include "controllers/kmssecrets/objects/kmssecret.h"
#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse::Kms {
namespace {

QJsonObject markersIn(const QJsonValue &metadata)
{
    QJsonObject markers;
    const QJsonValue annotations = metadata[u"annotations"];
    for (const QString &key : annotations.toObject().keys()) {
        if (key.startsWith(markerFor({})))
            markers[key] = annotations[key];
    }
    return markers;
}

QSet<ObjectId> consumedBy(const QJsonValue &pod, const QString &namespaceName)
{
    QSet<ObjectId> found;
    const auto note = [&](const QJsonValue &secret, const QJsonValue &configMap) {
        if (secret.isString() || configMap.isString())
            found.insert(
                {secret.isString() ? secretKind : configMapKind, namespaceName, secret.toString(configMap.toString())});
    };
    for (const QStringView list : {u"containers", u"initContainers"}) {
        for (const QJsonValue container : pod[list].toArray()) {
            for (const QJsonValue source : container[u"envFrom"].toArray())
                note(source[u"secretRef"][u"name"], source[u"configMapRef"][u"name"]);
            for (const QJsonValue variable : container[u"env"].toArray())
                note(variable[u"valueFrom"][u"secretKeyRef"][u"name"],
                     variable[u"valueFrom"][u"configMapKeyRef"][u"name"]);
        }
    }
    for (const QJsonValue volume : pod[u"volumes"].toArray()) {
        note(volume[u"secret"][u"secretName"], volume[u"configMap"][u"name"]);
        for (const QJsonValue source : volume[u"projected"][u"sources"].toArray())
            note(source[u"secret"][u"name"], source[u"configMap"][u"name"]);
    }
    return found;
}

QString holdOn(const QJsonValue &spec)
{
    if (spec[u"paused"].toBool())
        return u"it is paused"_s;
    if (spec[u"updateStrategy"][u"type"] == "OnDelete"_L1)
        return u"until its pods are deleted"_s;
    const int partition = spec[u"updateStrategy"][u"rollingUpdate"][u"partition"].toInt();
    return partition > 0 ? u"its pods below %1"_s.arg(partition) : QString();
}

QString rolloutOf(const Object &workload, const QJsonObject &json)
{
    const QJsonValue status = json[u"status"];
    if (status[u"observedGeneration"].toInteger() < workload.generation)
        return u"starting"_s;
    const bool isDaemon = workload.id.type.kind == u"DaemonSet";
    const int wanted = isDaemon ? status[u"desiredNumberScheduled"].toInt() : json[u"spec"][u"replicas"].toInt();
    const int updated = status[isDaemon ? u"updatedNumberScheduled" : u"updatedReplicas"].toInt();
    const int ready = status[isDaemon ? u"numberReady" : u"readyReplicas"].toInt();
    if (updated >= wanted && ready >= wanted && status[u"replicas"].toInt() <= wanted)
        return {};
    const int old = status[u"replicas"].toInt() - updated;
    return u"%1 of %2 updated, %3 ready"_s.arg(updated).arg(wanted).arg(ready)
           + (old > 0 ? u", %1 old"_s.arg(old) : QString());
}

/// The operator takes no Lease unless it is told to, and is installed under many names, so it is known by its image.
Presence operatorIn(const QJsonObject &json)
{
    static const QRegularExpression image(uR"((\A|/)kms-operator([:@][^/]*)?\z)"_s);
    static const QRegularExpression election(uR"(\A--?leader-elect(=true)?\z)"_s);
    const QJsonValue status = json[u"status"];
    const bool hasStockName = json[u"metadata"][u"name"] == "kms-operator-controller-manager"_L1;
    bool isOperator = hasStockName;
    bool takesLease = false;
    for (const QJsonValue container : json[u"spec"][u"template"][u"spec"][u"containers"].toArray()) {
        if (hasStockName || container[u"image"].toString().contains(image)) {
            isOperator = true;
            takesLease = takesLease || container[u"args"].toVariant().toStringList().indexOf(election) >= 0;
        }
    }
    if (isOperator && status[u"readyReplicas"].toInt() > 0)
        return Presence::Alive;
    // Its sidecar alone can keep a pod from being ready.
    return isOperator && !takesLease && status[u"replicas"].toInt() > 0 ? Presence::Unknown : Presence::Absent;
}

} // namespace

QList<GroupKind> workloadKinds()
{
    return {deploymentKind, daemonSetKind, statefulSetKind, cronJobKind};
}

QString markerFor(const QString &secret)
{
    return keyPrefix + u"managed-secret."_s + secret;
}

Workload::Workload(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , isCronJob(type == workloadKinds().last())
    , hasOptedIn(!isCronJob && json[u"metadata"][u"annotations"][keyPrefix + u"auto-reload"_s] == "true"_L1)
    , ownMarkers(markersIn(json[u"metadata"]))
    , hold(holdOn(json[u"spec"]))
    , rollout(isCronJob || !hold.isEmpty() ? QString() : rolloutOf(*this, json))
    , asOperator(operatorIn(json))
{
    const QJsonValue pod = isCronJob ? json[u"spec"][u"jobTemplate"][u"spec"][u"template"] : json[u"spec"][u"template"];
    consumed = consumedBy(pod[u"spec"], id.namespaceName);
    podMarkers = markersIn(pod[u"metadata"]);
}

bool Workload::hasVersion(const QString &secret, const QString &version) const
{
    return ownMarkers[markerFor(secret)] == version && podMarkers[markerFor(secret)] == version;
}

} // namespace Pilothouse::Kms
