#include "core/kube/kinds/consumer.h"

#include "core/base/text.h"
#include "core/objects/kinds.h"
#include "core/secrets/masking.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

QJsonValue podSpecOf(const GroupKind &type, const QJsonValue &spec)
{
    if (type == podKind)
        return spec;
    const QJsonValue maker = type == cronJobKind ? spec[u"jobTemplate"][u"spec"] : spec;
    return maker[u"template"][u"spec"];
}

QJsonArray concatenated(const QJsonValue &first, const QJsonValue &second)
{
    QJsonArray all = first.toArray();
    for (const QJsonValue item : second.toArray())
        all.append(item);
    return all;
}

void readUses(Consumer &consumer, const QJsonValue &spec)
{
    const auto add = [&consumer](const GroupKind &type, const QJsonValue &name, bool isAwaited = false) {
        const ObjectId id{type, consumer.id.namespaceName, name.toString()};
        if (id.name.isEmpty())
            return;
        consumer.used.insert(id);
        if (isAwaited && !consumer.awaited.contains(id))
            consumer.awaited.append(id);
    };
    const auto addEither = [&add](const QJsonValue &secret, const QJsonValue &configMap, bool isStuck) {
        add(secretKind, secret[u"name"], isStuck && !secret[u"optional"].toBool());
        add(secretKind, secret[u"secretName"], isStuck && !secret[u"optional"].toBool());
        add(configMapKind, configMap[u"name"], isStuck && !configMap[u"optional"].toBool());
    };
    // kubelet mounts volumes first, and gives one that it cannot fill no reason of its own.
    const auto waitsWith = [&consumer](const QString &reason) {
        return consumer.trouble.contains(u"waiting: "_s + reason);
    };
    const bool isAtVolumes = waitsWith(u"ContainerCreating"_s) || waitsWith(u"PodInitializing"_s);
    const bool isAtEnvironment = waitsWith(u"CreateContainerConfigError"_s);

    for (const QJsonValue container : concatenated(spec[u"containers"], spec[u"initContainers"])) {
        consumer.containers.append(container[u"name"].toString());
        for (const QJsonValue source : container[u"envFrom"].toArray())
            addEither(source[u"secretRef"], source[u"configMapRef"], isAtEnvironment);
        for (const QJsonValue variable : container[u"env"].toArray())
            addEither(variable[u"valueFrom"][u"secretKeyRef"], variable[u"valueFrom"][u"configMapKeyRef"],
                      isAtEnvironment);
    }
    for (const QJsonValue volume : spec[u"volumes"].toArray()) {
        addEither(volume[u"secret"], volume[u"configMap"], isAtVolumes);
        add(persistentVolumeClaimKind, volume[u"persistentVolumeClaim"][u"claimName"]);
        for (const QJsonValue source : volume[u"projected"][u"sources"].toArray())
            addEither(source[u"secret"], source[u"configMap"], isAtVolumes);
    }
    for (const QJsonValue reference : spec[u"imagePullSecrets"].toArray())
        add(secretKind, reference[u"name"]);
    add(serviceAccountKind, spec[u"serviceAccountName"]);
}

QString selectorOf(const QJsonValue &selector)
{
    QStringList terms;
    const QJsonObject labels = selector[u"matchLabels"].toObject();
    for (auto label = labels.begin(); label != labels.end(); ++label)
        terms.append(label.key() + u'=' + label->toString());
    for (const QJsonValue expression : selector[u"matchExpressions"].toArray()) {
        const QString key = expression[u"key"].toString();
        const QString relation = expression[u"operator"].toString().toLower();
        const QStringList values = expression[u"values"].toVariant().toStringList();
        if (values.isEmpty())
            terms.append(relation == u"exists" ? key : u'!' + key);
        else
            terms.append(u"%1 %2 (%3)"_s.arg(key, relation, values.join(u',')));
    }
    return terms.join(u',');
}

QString reasonIn(const QJsonValue &state)
{
    const QString message = oneLine(forDisplay(state[u"message"].toString()), 400);
    return message.isEmpty() ? state[u"reason"].toString() : u"%1 (%2)"_s.arg(state[u"reason"].toString(), message);
}

QString endingOf(const QJsonValue &terminated)
{
    const QString status = u"ended with status %1"_s.arg(terminated[u"exitCode"].toInt());
    return terminated[u"reason"].isString() ? u"%1, %2"_s.arg(status, terminated[u"reason"].toString()) : status;
}

/// Empty if it is neither waiting nor has failed.
QString troubleOf(const QJsonValue &container)
{
    const QString name = container[u"name"].toString();
    if (const QJsonValue ended = container[u"state"][u"terminated"]; ended[u"exitCode"].toInt() != 0)
        return u"Container %1 %2."_s.arg(name, endingOf(ended));
    const QJsonValue waiting = container[u"state"][u"waiting"];
    if (!waiting.isObject())
        return {};
    QString text = u"Container %1 is waiting: %2."_s.arg(name, reasonIn(waiting));
    if (const QJsonValue last = container[u"lastState"][u"terminated"]; last.isObject())
        text += u" It last %1."_s.arg(endingOf(last));
    return text;
}

QHash<QString, QJsonValue> conditionsIn(const QJsonValue &status)
{
    QHash<QString, QJsonValue> conditions;
    for (const QJsonValue condition : status[u"conditions"].toArray())
        conditions.insert(condition[u"type"].toString(), condition);
    return conditions;
}

QString troubleOfPod(const QJsonValue &status)
{
    const QHash<QString, QJsonValue> conditions = conditionsIn(status);
    if (status[u"phase"] == "Succeeded"_L1 || conditions.value(u"Ready"_s)[u"status"] == "True"_L1)
        return {};
    if (status[u"reason"].isString())
        return u"It is not running: %1."_s.arg(reasonIn(status));
    if (const QJsonValue scheduled = conditions.value(u"PodScheduled"_s); scheduled[u"status"] == "False"_L1)
        return u"It is not scheduled: %1."_s.arg(reasonIn(scheduled));
    for (const QJsonValue container : concatenated(status[u"initContainerStatuses"], status[u"containerStatuses"])) {
        if (QString trouble = troubleOf(container); !trouble.isEmpty())
            return trouble;
    }
    return u"It is %1, and not ready."_s.arg(status[u"phase"].toString().toLower());
}

QString troubleOfAnyOther(const QJsonValue &object)
{
    // The most telling first, each with the status that is bad news.
    static const QList<std::pair<QString, QString>> signs{{u"ReplicaFailure"_s, u"True"_s},
                                                          {u"Failed"_s, u"True"_s},
                                                          {u"Stalled"_s, u"True"_s},
                                                          {u"Progressing"_s, u"False"_s},
                                                          {u"Ready"_s, u"False"_s}};
    const QHash<QString, QJsonValue> conditions = conditionsIn(object[u"status"]);
    for (const auto &[type, bad] : signs) {
        const QJsonValue condition = conditions.value(type);
        // Only a workload means a failure by not progressing; an operator means that it is done.
        const bool applies = type != u"Progressing" || condition[u"reason"] == "ProgressDeadlineExceeded"_L1;
        if (condition[u"status"] == bad && applies)
            return u"%1 is %2: %3."_s.arg(type, bad, reasonIn(condition));
    }
    const int ready = object[u"status"][u"readyReplicas"].toInt();
    const bool countsReadiness = typeOf(object).group == u"apps";
    const int wanted = countsReadiness ? object[u"spec"][u"replicas"].toInt() : 0;
    return ready < wanted ? u"%1 of %2 replicas are ready."_s.arg(ready).arg(wanted) : QString();
}

/// The workload that made a pod. A ReplicaSet stands for its Deployment too, whose name it extends by a hash.
QList<ObjectId> makersOf(const ObjectId &pod, const QJsonValue &metadata)
{
    QList<ObjectId> makers;
    for (const QJsonValue owner : metadata[u"ownerReferences"].toArray()) {
        const GroupKind type = typeOf(owner);
        const QString name = owner[u"name"].toString();
        makers.append({type, pod.namespaceName, name});
        if (type == replicaSetKind)
            makers.append({deploymentKind, pod.namespaceName, name.section(u'-', 0, -2)});
    }
    return makers;
}

} // namespace

QList<GroupKind> consumerKinds()
{
    return {podKind, deploymentKind, statefulSetKind, daemonSetKind, jobKind, cronJobKind};
}

bool isConsumable(const GroupKind &type)
{
    return QList{secretKind, configMapKind, persistentVolumeClaimKind, serviceAccountKind}.contains(type);
}

Consumer::Consumer(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
{
    trouble = type == podKind ? troubleOfPod(json[u"status"]) : troubleOfAnyOther(json);
    makers = makersOf(id, json[u"metadata"]);
    readUses(*this, podSpecOf(type, json[u"spec"]));
    if (type != podKind && !containers.isEmpty())
        selector = selectorOf(json[u"spec"][u"selector"]);
}

} // namespace Pilothouse
