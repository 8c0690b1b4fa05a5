#include "core/kube/kinds/pod.h"
#include "core/objects/kinds.h"

namespace Pilothouse {
namespace {

QMap<QString, QString> textsIn(JsonView map)
{
    QMap<QString, QString> texts;
    for (const auto &[key, value] : map.members())
        texts.insert(sharedString(key), value.toSharedString());
    return texts;
}

std::shared_ptr<const Pod::FailedPull> failedPullIn(JsonView status)
{
    static const QStringList reasons{u"ErrImagePull"_s,      u"ImagePullBackOff"_s,    u"InvalidImageName"_s,
                                     u"ErrImageNeverPull"_s, u"RegistryUnavailable"_s, u"SignatureValidationFailed"_s};
    for (const auto list : {"initContainerStatuses"_L1, "containerStatuses"_L1, "ephemeralContainerStatuses"_L1}) {
        for (const JsonView container : status[list].items()) {
            const JsonView waiting = container["state"_L1]["waiting"_L1];
            if (const QString reason = waiting["reason"_L1].toString(); reasons.contains(reason))
                return std::make_shared<Pod::FailedPull>(container["image"_L1].toString(), reason,
                                                         waiting["message"_L1].toString());
        }
    }
    return nullptr;
}

/// The replicas of a workload are neighbours in a list, and need only one copy of what they have in common.
template<auto member>
void shareWithPrevious(Pod &pod)
{
    thread_local auto previous = pod.*member;
    if (pod.*member != previous)
        previous = pod.*member;
    pod.*member = previous;
}

QList<Container> containersOf(JsonView spec)
{
    QList<Container> containers;
    for (const JsonView json : spec["containers"_L1].items()) {
        Container &container = containers.emplaceBack(json["name"_L1].toSharedString());
        for (const JsonView port : json["ports"_L1].items()) {
            const JsonView protocol = port["protocol"_L1];
            container.ports.append({port["name"_L1].toSharedString(),
                                    static_cast<int>(port["containerPort"_L1].toInteger()),
                                    !protocol.isString() || protocol == "TCP"_L1});
        }
        constexpr std::array kinds{"livenessProbe"_L1, "readinessProbe"_L1, "startupProbe"_L1};
        for (size_t i = 0; i < kinds.size(); ++i) {
            const JsonView get = json[kinds.at(i)]["httpGet"_L1];
            if (!get.isObject())
                continue;
            const JsonView path = get["path"_L1];
            const JsonView port = get["port"_L1];
            container.probes.at(i) = {
                path.isString() ? path.toSharedString() : u"/"_s,
                sharedString(port.isString() ? port.toUtf8() : QByteArray::number(port.toInteger()))};
        }
    }
    containers.squeeze();
    return containers;
}

} // namespace

void Pod::readAnnotations(JsonView all)
{
    for (const auto &[key, value] : all.members()) {
        if (!key.startsWith("consul.hashicorp.com/"))
            continue;
        // That one is a whole pod, environment and all, so only its containers and its presence are kept.
        const bool isOriginal = key.endsWith("/original-pod");
        annotations.insert(sharedString(key), isOriginal ? QString() : value.toSharedString());
        if (!isOriginal)
            continue;
        if (const JsonTree original(value.toUtf8()); original.root().isObject())
            originalContainers = containersOf(original.root()["spec"_L1]);
    }
}

Pod::Pod(const GroupKind &type, JsonView json)
    : Object(type, json)
{
    const JsonView metadata = json["metadata"_L1];
    labels = textsIn(metadata["labels"_L1]);
    readAnnotations(metadata["annotations"_L1]);

    const JsonView spec = json["spec"_L1];
    serviceAccount = spec["serviceAccountName"_L1].toSharedString();
    for (const JsonView reference : spec["imagePullSecrets"_L1].items())
        pullSecrets.append(reference["name"_L1].toSharedString());
    containers = containersOf(spec);
    nodeName = spec["nodeName"_L1].toSharedString();

    const JsonView status = json["status"_L1];
    address = status["podIP"_L1].toString();
    hostAddress = status["hostIP"_L1].toSharedString();
    hasFinished = status["phase"_L1] == "Succeeded"_L1 || status["phase"_L1] == "Failed"_L1;
    for (const JsonView condition : status["conditions"_L1].items())
        isReady = isReady || (condition["type"_L1] == "Ready"_L1 && condition["status"_L1] == "True"_L1);
    failedPull = failedPullIn(status);
    if (deleting || (!isReady && status["phase"_L1] != "Succeeded"_L1))
        unready = std::make_shared<const Finding>(type, json.toObject());

    shareWithPrevious<&Pod::labels>(*this);
    shareWithPrevious<&Pod::annotations>(*this);
    shareWithPrevious<&Pod::pullSecrets>(*this);
    shareWithPrevious<&Pod::containers>(*this);
    shareWithPrevious<&Pod::originalContainers>(*this);
}

Query Pod::all()
{
    return {.type = podKind, .asProtobuf = true};
}

QString Pod::serviceAccountOrDefault() const
{
    return serviceAccount.isEmpty() ? u"default"_s : serviceAccount;
}

} // namespace Pilothouse
