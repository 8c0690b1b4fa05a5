#pragma once

#include "core/objects/object.h"

namespace Pilothouse::Flux {

/// What a Kustomization has applied, each with its API version.
using Inventory = QMap<ObjectId, QString>;

/// "web_app_apps_Deployment".
QString inventoryId(const ObjectId &id);
std::optional<ObjectId> parseInventoryId(const QString &text);

/// Of a Kustomization as the cluster has it.
Result<Inventory> inventoryOf(const QJsonObject &kustomization);
QJsonObject inventoryJson(const Inventory &inventory);

} // namespace Pilothouse::Flux
