#include "controllers/pods/mesh/neighbours.h"

#include "controllers/pods/mesh/annotations.h"
#include "core/objects/kinds.h"

#include <QHostAddress>
#include <QJsonArray>

namespace Pilothouse::Consul {
namespace {

QJsonValue labelOf(const QJsonObject &json, const QString &key)
{
    return json[u"metadata"][u"labels"][key];
}

} // namespace

ClusterNode::ClusterNode(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , region(labelOf(json, u"topology.kubernetes.io/region"_s).toString())
    , zone(labelOf(json, u"topology.kubernetes.io/zone"_s).toString())
{
    for (const QJsonValue entry : json[u"status"][u"addresses"].toArray())
        addresses.append(entry[u"address"].toString());
}

Service::Service(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
{
    if (const QString address = json[u"spec"][u"clusterIP"].toString(); !QHostAddress(address).isNull())
        clusterIp = address;
    for (const QJsonValue port : json[u"spec"][u"ports"].toArray())
        ports.append({port[u"port"].toInt(), port[u"targetPort"].toVariant().toString()});
}

Endpoints::Endpoints(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , isIgnored(parseBool(labelOf(json, keyPrefix + u"service-ignore"_s).toString()).value_or(false))
{
    for (const QJsonValue subset : json[u"subsets"].toArray()) {
        const int firstPort = subset[u"ports"][0][u"port"].toInt();
        for (const bool isReady : {false, true}) {
            for (const QJsonValue address : subset[isReady ? u"addresses" : u"notReadyAddresses"].toArray()) {
                if (const QJsonValue target = address[u"targetRef"]; target[u"kind"] == podKind.kind)
                    members.insert(target[u"name"].toString(), {target[u"uid"].toString(), isReady, firstPort});
            }
        }
    }
}

} // namespace Pilothouse::Consul
