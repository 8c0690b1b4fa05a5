#pragma once

#include "controllers/kmssecrets/template/value.h"

#include <QJsonValue>

namespace Pilothouse::Kms::Template {

// Values as text, byte for byte as Go's fmt, strconv and encoding/json write them.

/// The verb %v.
QByteArray asText(const Value &value);
/// The verb %q.
QByteArray quoted(const QByteArray &text);
/// Sprintf, except that a verb which does not suit its argument is a Fault, where Go would print a complaint.
QByteArray formatted(const QByteArray &format, const Value::List &arguments);
QByteArray asJson(const Value &value);

/// Every number becomes a floating-point one, as in Go.
Value fromJson(const QJsonValue &json);

} // namespace Pilothouse::Kms::Template
