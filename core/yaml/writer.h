#pragma once

#include <QJsonValue>

namespace Pilothouse::Yaml {

/// Block-style YAML, laid out as kubectl does it, that reads back as the same value.
QString write(const QJsonValue &value);

} // namespace Pilothouse::Yaml
