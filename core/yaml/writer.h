#pragma once

#include <QJsonValue>

namespace Pilothouse::Yaml {

enum class Quoting {
    Cautious,
    AsGo, ///< Only where Go's library would. It decides what a template or a variable in that text comes to.
};

/// Block-style YAML, laid out as kubectl does it, that reads back as the same value.
QString write(const QJsonValue &value, Quoting quoting = Quoting::Cautious);

} // namespace Pilothouse::Yaml
