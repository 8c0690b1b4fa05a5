#pragma once

#include "controllers/pods/mesh/settings.h"
#include "core/objects/fields.h"
#include "core/objects/object.h"

#include <QVersionNumber>

namespace Pilothouse::Consul {

/// The name of Consul's lock in the write gate.
inline const QString consulDestination = u"Consul catalog"_s;

// What Consul holds goes by an ObjectId too.

/// V2 resources are in a Consul namespace, under the pod's name.
inline const GroupKind workloadKind{u"catalog"_s, u"Workload"_s};
inline const GroupKind healthKind{u"catalog"_s, u"HealthStatus"_s};
inline const GroupKind destinationsKind{u"mesh"_s, u"Destinations"_s};
inline const GroupKind proxyKind{u"mesh"_s, u"ProxyConfiguration"_s};
/// A V1 service instance with its check. Its node stands in place of a namespace.
inline const GroupKind instanceKind{u"consul"_s, u"ServiceInstance"_s};
/// By its accessor, which is no secret.
inline const GroupKind tokenKind{u"consul"_s, u"ACLToken"_s};

inline const QString v1Manager = u"consul-k8s-endpoints-controller"_s;
inline const QString v2Manager = u"consul-k8s-pod-controller"_s;
inline const QString nodeSuffix = u"-virtual"_s;

struct Server
{
    /// One whose version we may not read is taken to be new.
    [[nodiscard]] bool isAtLeast(int minor) const { return version.isNull() || version >= QVersionNumber(1, minor); }
    bool operator==(const Server &) const = default;

    Api api = Api::V1;
    QVersionNumber version = {};
};

/// One thing that Consul should hold for a pod.
struct Entry
{
    /// The body, with its unknown fields as they are in \a held.
    [[nodiscard]] QJsonObject bodyOver(const QJsonObject &held) const;

    ObjectId id;
    QJsonObject body; ///< As it is sent. Empty if a fault keeps us from knowing; what Consul holds then stays.
    QMap<QString, QString> sources = {}; ///< What decided each field, by its dotted path or that of a parent.
    QJsonObject check = {}; ///< With no body: the status and output that an instance which stays should have.
    QList<FieldPath> unknown = {}; ///< What decides these could not be read, so they stay as Consul has them.
};

/// One thing that Consul does hold.
struct Held
{
    /// Stands for the content in a step's precondition. Consul's own index is not known for what we have just written.
    [[nodiscard]] QString fingerprint() const;
    bool operator==(const Held &) const = default;

    QJsonObject body; ///< Only the fields that an Entry may have, and in the same form.
    ObjectId pod = {}; ///< With no name if consul-k8s did not write it.
    QString podUid = {};
};

using Registrations = QHash<ObjectId, Held>;

/// Without members that are null, false, zero or empty, at any depth, as Go and protobuf leave them out.
QJsonObject withoutZeroValues(const QJsonObject &object);

} // namespace Pilothouse::Consul
