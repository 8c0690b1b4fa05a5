#include "controllers/pods/pod.h"

namespace Pilothouse::Consul {
namespace {

QList<Container> containersOf(JsonView spec)
{
    QList<Container> containers;
    for (const JsonView json : spec["containers"_L1].items()) {
        Container &container = containers.emplaceBack(json["name"_L1].toString());
        for (const JsonView port : json["ports"_L1].items()) {
            const JsonView protocol = port["protocol"_L1];
            container.ports.append({port["name"_L1].toString(), static_cast<int>(port["containerPort"_L1].toInteger()),
                                    !protocol.isString() || protocol == "TCP"_L1});
        }
        constexpr std::array kinds{"livenessProbe"_L1, "readinessProbe"_L1, "startupProbe"_L1};
        for (size_t i = 0; i < kinds.size(); ++i) {
            const JsonView get = json[kinds.at(i)]["httpGet"_L1];
            if (!get.isObject())
                continue;
            const JsonView port = get["port"_L1];
            container.probes.at(i) = {get["path"_L1].toString(u"/"_s),
                                      port.toString(QString::number(port.toInteger()))};
        }
    }
    containers.squeeze();
    return containers;
}

} // namespace

Pod::Pod(const GroupKind &type, JsonView json)
    : Object(type, json)
{
    constexpr QByteArrayView prefix = "consul.hashicorp.com/";
    const JsonView metadata = json["metadata"_L1];
    for (const auto &[key, value] : metadata["annotations"_L1].members()) {
        if (!key.startsWith(prefix))
            continue;
        // That one is a whole pod, environment and all, so only its containers and its presence are kept.
        const bool isOriginal = key.sliced(prefix.size()) == "original-pod";
        annotations.insert(QString::fromUtf8(key.sliced(prefix.size())), isOriginal ? QString() : value.toString());
        if (!isOriginal)
            continue;
        if (const JsonTree before(value.toUtf8()); before.root().isObject())
            originalContainers = containersOf(before.root()["spec"_L1]);
    }

    const JsonView spec = json["spec"_L1];
    const JsonView status = json["status"_L1];
    nodeName = spec["nodeName"_L1].toString();
    address = status["podIP"_L1].toString();
    hostAddress = status["hostIP"_L1].toString();
    hasFinished = status["phase"_L1] == "Succeeded"_L1 || status["phase"_L1] == "Failed"_L1;
    for (const JsonView condition : status["conditions"_L1].items())
        isReady = isReady || (condition["type"_L1] == "Ready"_L1 && condition["status"_L1] == "True"_L1);
    if (annotations.isEmpty())
        return;

    managerLabel = metadata["labels"_L1]["consul.hashicorp.com/connect-inject-managed-by"_L1].toString();
    account = spec["serviceAccountName"_L1].toString();
    containers = containersOf(spec);
}

} // namespace Pilothouse::Consul
