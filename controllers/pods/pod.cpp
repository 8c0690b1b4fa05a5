#include "controllers/pods/pod.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace Pilothouse::Consul {
namespace {

QList<Container> containersOf(const QJsonValue &spec)
{
    QList<Container> containers;
    for (const QJsonValue entry : spec[u"containers"].toArray()) {
        const QJsonObject json = entry.toObject();
        Container &container = containers.emplaceBack(json[u"name"].toString());
        for (const QJsonValue port : json[u"ports"].toArray()) {
            container.ports.append({port[u"name"].toString(), port[u"containerPort"].toInt(),
                                    port[u"protocol"].toString(u"TCP"_s) == u"TCP"});
        }
        constexpr std::array<QStringView, 3> kinds{u"livenessProbe", u"readinessProbe", u"startupProbe"};
        for (size_t i = 0; i < kinds.size(); ++i) {
            if (const QJsonValue get = json[kinds.at(i)][u"httpGet"]; get.isObject())
                container.probes.at(i) = {get[u"path"].toString(u"/"_s), get[u"port"].toVariant().toString()};
        }
    }
    return containers;
}

} // namespace

Pod::Pod(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
{
    const QJsonObject metadata = json[u"metadata"].toObject();
    const QJsonObject all = metadata[u"annotations"].toObject();
    for (auto entry = all.begin(); entry != all.end(); ++entry) {
        if (const QString key = entry.key(); key.startsWith(keyPrefix))
            annotations.insert(key.sliced(keyPrefix.size()), entry->toString());
    }

    const QJsonObject spec = json[u"spec"].toObject();
    const QJsonObject status = json[u"status"].toObject();
    nodeName = spec[u"nodeName"].toString();
    address = status[u"podIP"].toString();
    hostAddress = status[u"hostIP"].toString();
    hasFinished = status[u"phase"] == "Succeeded"_L1 || status[u"phase"] == "Failed"_L1;
    for (const QJsonValue condition : status[u"conditions"].toArray())
        isReady = isReady || (condition[u"type"] == "Ready"_L1 && condition[u"status"] == "True"_L1);
    if (annotations.isEmpty())
        return;

    managerLabel = metadata[u"labels"][keyPrefix + u"connect-inject-managed-by"_s].toString();
    account = spec[u"serviceAccountName"].toString();
    containers = containersOf(spec);
    // It is a whole pod, environment and all, so only the fact that it was there is kept.
    if (const auto original = annotations.find(u"original-pod"_s); original != annotations.end()) {
        const QJsonDocument before = QJsonDocument::fromJson(std::exchange(*original, {}).toUtf8());
        if (before.isObject())
            originalContainers = containersOf(before[u"spec"]);
    }
}

} // namespace Pilothouse::Consul
