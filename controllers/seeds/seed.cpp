#include "controllers/seeds/seed.h"
#include "core/objects/kinds.h"

#include <array>

namespace Pilothouse::Seeds {
namespace {

constexpr std::array phaseNames{""_L1, "Healthy"_L1, "Unhealthy"_L1, "Invalid"_L1, "Terminating"_L1, "Paused"_L1};

QString textOr(const QJsonValue &value, const QString &fallback)
{
    return value.toString().isEmpty() ? fallback : value.toString();
}

SeedStatus statusFromJson(const QJsonValue &json)
{
    SeedStatus status;
    if (const auto *phase = std::ranges::find(phaseNames, json[u"phase"].toString()); phase != phaseNames.end())
        status.phase = static_cast<Phase>(phase - phaseNames.begin());
    if (json[u"clusters"].isDouble())
        status.clusters = json[u"clusters"].toInt();
    status.kubermaticVersion = json[u"versions"][u"kubermatic"].toString();
    status.clusterVersion = json[u"versions"][u"cluster"].toString();
    const QJsonObject conditions = json[u"conditions"].toObject();
    for (const QString &type : conditions.keys())
        status.conditions.append(Condition::fromJson(type, conditions[type].toObject()));
    status.heartbeat = timeFromJson(conditions[kubeconfigValid][u"lastHeartbeatTime"]);
    return status;
}

} // namespace

QString phaseName(Phase phase)
{
    return phaseNames.at(std::to_underlying(phase));
}

Seed::Seed(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , status(statusFromJson(json[u"status"]))
{
    const QJsonValue metadata = json[u"metadata"];
    const QJsonValue spec = json[u"spec"];
    const QJsonValue reference = spec[u"kubeconfig"];
    kubeconfigSecret = {secretKind, textOr(reference[u"namespace"], id.namespaceName), reference[u"name"].toString()};
    // Despite its name, fieldPath is a literal key of the Secret's data.
    kubeconfigKey = textOr(reference[u"fieldPath"], u"kubeconfig"_s);
    // Any value pauses, even "false".
    paused = metadata[u"annotations"].toObject().contains(u"kubermatic.k8c.io/skip-reconciling");
    finalizers = metadata[u"finalizers"].toVariant().toStringList();

    QStringList place{spec[u"location"].toString(), spec[u"country"].toString()};
    place.removeAll(QString());
    location = place.join(u", ");
    datacenters = spec[u"datacenters"].toObject().size();
}

} // namespace Pilothouse::Seeds
