#include "tests/support/resourcerules.h"

#include <QHostAddress>
#include <QJsonArray>
#include <QRegularExpression>

namespace {

bool isLabel(const QJsonValue &value)
{
    static const QRegularExpression label("\\A[a-z0-9]([-_a-z0-9]{0,62}[a-z0-9])?\\z");
    return value.toString().contains(label);
}

bool isPort(const QJsonValue &value)
{
    return value.toInt() >= 1 && value.toInt() <= 65535;
}

class Checker
{
public:
    void require(bool holds, const QString &field, const QString &problem)
    {
        if (!holds)
            faults.append(QString("invalid \"%1\" field: %2").arg(field, problem));
    }

    /// Fields that we never send count as unknown too.
    void allowOnly(const QJsonValue &message, const QString &keys)
    {
        for (const QString &key : message.toObject().keys())
            require(keys.split(' ').contains(key), key, "unknown field");
    }

    void workload(const QJsonValue &data)
    {
        allowOnly(data, "addresses ports identity locality");
        allowOnly(data["locality"], "region zone");
        const QJsonObject ports = data["ports"].toObject();
        require(!ports.isEmpty(), "ports", "cannot be empty");
        int meshPorts = 0;
        for (const QString &name : ports.keys()) {
            const QJsonValue port = ports[name];
            allowOnly(port, "port protocol");
            require(isLabel(name) && isPort(port["port"]), "ports", "bad name or number");
            require(port["protocol"].isUndefined() || port["protocol"] == "PROTOCOL_MESH", "protocol", "unknown");
            meshPorts += port["protocol"].isString() ? 1 : 0;
        }
        require(meshPorts <= 1, "ports", "only one may be a mesh port");
        require(meshPorts == 0 || isLabel(data["identity"]), "identity", "must be a label");
        require(data["locality"]["zone"].isUndefined() || data["locality"]["region"].isString(), "locality",
                "needs a region");
        require(!data["addresses"].toArray().isEmpty(), "addresses", "cannot be empty");
        for (const QJsonValue address : data["addresses"].toArray()) {
            allowOnly(address, "host ports");
            require(!QHostAddress(address["host"].toString()).isNull(), "host", "not an address");
            for (const QJsonValue name : address["ports"].toArray())
                require(ports.contains(name.toString()), "ports", "not a port of the workload");
        }
    }

    void health(const QJsonValue &data)
    {
        allowOnly(data, "type status description output");
        require(!data["type"].toString().isEmpty(), "type", "cannot be empty");
        require(data["status"] == "HEALTH_PASSING" || data["status"] == "HEALTH_CRITICAL", "status", "unknown");
    }

    void destinations(const QJsonValue &data)
    {
        allowOnly(data, "workloads destinations");
        selector(data["workloads"]);
        const QJsonObject service{{"group", "catalog"}, {"groupVersion", "v2beta1"}, {"kind", "Service"}};
        for (const QJsonValue destination : data["destinations"].toArray()) {
            const QJsonValue reference = destination["destinationRef"];
            allowOnly(destination, "destinationRef destinationPort ipPort");
            allowOnly(reference, "type tenancy name");
            allowOnly(reference["tenancy"], hasPeerName ? "partition namespace peerName" : "partition namespace");
            require(reference["type"] == service && !reference["name"].toString().isEmpty(), "destination_ref",
                    "not a Service");
            require(isLabel(destination["destinationPort"]), "destination_port", "must be a label");
            const QJsonValue listener = destination["ipPort"];
            require(!QHostAddress(listener["ip"].toString()).isNull() && isPort(listener["port"]), "ip_port",
                    "invalid");
        }
    }

    void proxy(const QJsonValue &data)
    {
        const QJsonValue dynamic = data["dynamicConfig"];
        allowOnly(data, "workloads dynamicConfig bootstrapConfig");
        allowOnly(dynamic, "mode exposeConfig");
        allowOnly(dynamic["exposeConfig"], "exposePaths");
        allowOnly(data["bootstrapConfig"], "prometheusBindAddr telemetryCollectorBindSocketDir");
        selector(data["workloads"]);
        require(dynamic.isObject() || data["bootstrapConfig"].isObject(), "dynamic_config", "one config is required");
        require(dynamic["mode"].isUndefined() || dynamic["mode"] == "PROXY_MODE_TRANSPARENT", "mode", "unknown");
        for (const QJsonValue path : dynamic["exposeConfig"]["exposePaths"].toArray()) {
            allowOnly(path, "listenerPort path localPathPort");
            require(isPort(path["listenerPort"]) && isPort(path["localPathPort"]), "expose_paths", "bad port");
        }
    }

    bool hasPeerName = false;
    QStringList faults;

private:
    void selector(const QJsonValue &workloads)
    {
        allowOnly(workloads, "names");
        require(!workloads["names"].toArray().isEmpty() && !workloads["names"].toArray().contains(""), "workloads",
                "cannot be empty");
    }
};

} // namespace

bool isResourceName(const QString &text)
{
    static const QRegularExpression name("\\A[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\\z");
    return text.contains(name);
}

QStringList faultsInResource(const QString &kind, const QJsonObject &data, bool hasPeerName)
{
    Checker checker;
    checker.hasPeerName = hasPeerName;
    if (kind == "workload")
        checker.workload(data);
    else if (kind == "healthstatus")
        checker.health(data);
    else if (kind == "destinations")
        checker.destinations(data);
    else
        checker.proxy(data);
    return checker.faults;
}
