#pragma once

#include "controllers/pods/mapping/mapping.h"

namespace Pilothouse::Consul::V2 {

/// Of a pod that is injected and has an address.
Mapping map(const Inputs &inputs);

QJsonObject typeJson(const GroupKind &type);
QJsonObject tenancyJson(const QString &partition, const QString &namespaceName, const Server &server);
/// A HealthStatus's owner. The server reads its keys in snake case.
QJsonObject ownerJson(const ObjectId &workload, const QString &partition, const Server &server);

} // namespace Pilothouse::Consul::V2
