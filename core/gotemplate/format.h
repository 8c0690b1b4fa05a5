#pragma once

#include "core/gotemplate/value.h"

#include <QJsonValue>

namespace Pilothouse::GoTemplate {

// Values as text, byte for byte as Go's fmt, strconv and encoding/json write them.

/// The verb %v.
QByteArray asText(const Value &value);
/// The verb %q.
QByteArray quoted(const QByteArray &text);
/// Sprintf, except that a verb which does not suit its argument is a Fault, where Go would print a complaint.
QByteArray formatted(const QByteArray &format, const Value::List &arguments);
QByteArray asJson(const Value &value);

/// Go makes every number a floating-point one. Kubernetes keeps whole ones whole.
enum class WholeNumbers { AsFloats, AsIntegers };
Value fromJson(const QJsonValue &json, WholeNumbers numbers = WholeNumbers::AsFloats);

} // namespace Pilothouse::GoTemplate
