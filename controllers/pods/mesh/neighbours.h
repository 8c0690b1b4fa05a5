#pragma once

#include "core/kube/kinds/namespace.h"

// The objects around a pod that bear on its mapping.

namespace Pilothouse::Consul {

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
