#include "controllers/pods/pod.h"

namespace Pilothouse::Consul {
namespace {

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

/// The replicas of a workload are neighbours in a list, and need only one copy of what they have in common.
template<auto member>
void shareWithPrevious(Pod &pod)
{
    thread_local auto previous = pod.*member;
    if (pod.*member != previous)
        previous = pod.*member;
    pod.*member = previous;
}

} // namespace

Pod::Pod(const GroupKind &type, JsonView json)
    : Object(type, json)
{
    constexpr QByteArrayView prefix = "consul.hashicorp.com/";
    const JsonView metadata = json["metadata"_L1];
    id.namespaceName = metadata["namespace"_L1].toSharedString();
    for (const auto &[key, value] : metadata["annotations"_L1].members()) {
        if (!key.startsWith(prefix))
            continue;
        // That one is a whole pod, environment and all, so only its containers and its presence are kept.
        const bool isOriginal = key.sliced(prefix.size()) == "original-pod";
        annotations.insert(sharedString(key.sliced(prefix.size())), isOriginal ? QString() : value.toSharedString());
        if (!isOriginal)
            continue;
        if (const JsonTree before(value.toUtf8()); before.root().isObject())
            originalContainers = containersOf(before.root()["spec"_L1]);
    }

    const JsonView spec = json["spec"_L1];
    const JsonView status = json["status"_L1];
    nodeName = spec["nodeName"_L1].toSharedString();
    address = status["podIP"_L1].toString();
    hostAddress = status["hostIP"_L1].toSharedString();
    hasFinished = status["phase"_L1] == "Succeeded"_L1 || status["phase"_L1] == "Failed"_L1;
    for (const JsonView condition : status["conditions"_L1].items())
        isReady = isReady || (condition["type"_L1] == "Ready"_L1 && condition["status"_L1] == "True"_L1);
    if (annotations.isEmpty())
        return;

    managerLabel = metadata["labels"_L1]["consul.hashicorp.com/connect-inject-managed-by"_L1].toSharedString();
    account = spec["serviceAccountName"_L1].toSharedString();
    containers = containersOf(spec);
    shareWithPrevious<&Pod::annotations>(*this);
    shareWithPrevious<&Pod::containers>(*this);
    shareWithPrevious<&Pod::originalContainers>(*this);
}

} // namespace Pilothouse::Consul
