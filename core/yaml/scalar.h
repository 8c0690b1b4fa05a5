#pragma once

#include <QJsonValue>

namespace Pilothouse::Yaml {

/// The value that Kubernetes gives an unquoted scalar. Its rules are YAML 1.1's: `yes` is true and `010` is 8.
QJsonValue typedScalar(const QString &plain);

} // namespace Pilothouse::Yaml
