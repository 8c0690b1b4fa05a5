#pragma once

#include "controllers/pods/mesh/settings.h"

#include <QJsonObject>

namespace Pilothouse::Consul {

/// From the flags and variables with which a pod of that spec runs inject-connect. An error quotes no value.
Result<Settings> injectorSettingsIn(const QJsonObject &podSpec);

} // namespace Pilothouse::Consul
