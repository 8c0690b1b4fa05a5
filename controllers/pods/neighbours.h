#pragma once

#include "core/kube/object.h"

// The objects around a pod that bear on its mapping.

namespace Pilothouse::Consul {

inline const GroupKind namespaceKind{{}, u"Namespace"_s};
inline const GroupKind nodeKind{{}, u"Node"_s};
inline const GroupKind serviceKind{{}, u"Service"_s};
inline const GroupKind endpointsKind{{}, u"Endpoints"_s};

struct Namespace : Object
{
    Namespace(const GroupKind &type, const QJsonObject &json);

    std::optional<QString> transparentProxyLabel;
};

struct ClusterNode : Object
{
    ClusterNode(const GroupKind &type, const QJsonObject &json);

    QString region;
    QString zone;
    QStringList addresses;
};

struct Service : Object
{
    struct Port
    {
        int number = 0;
        QString target; ///< A number or a name.
    };

    Service(const GroupKind &type, const QJsonObject &json);

    QString clusterIp; ///< Empty if it is headless.
    QList<Port> ports;
};

struct Endpoints : Object
{
    struct Member
    {
        QString uid;
        bool isReady = false;
        int firstPort = 0;
    };

    Endpoints(const GroupKind &type, const QJsonObject &json);

    QHash<QString, Member> members; ///< By the pod's name.
    bool isIgnored = false;
};

} // namespace Pilothouse::Consul
