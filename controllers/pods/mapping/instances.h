#pragma once

#include "controllers/pods/mapping/mapping.h"

namespace Pilothouse::Consul::V1 {

/// Of a pod that is injected and has an address: a service and its proxy, for each Service that selects it.
Mapping map(const Inputs &inputs);

/// \a consulNamespace is empty if namespaces are off.
ObjectId instanceId(const QString &node, const QString &consulNamespace, const QString &serviceId);

/// The whole request that registers \a service and \a check.
QJsonObject registration(const QString &node, const QString &address, const QJsonObject &service,
                         const QJsonObject &check, const Settings &settings);

} // namespace Pilothouse::Consul::V1
