#pragma once

#include <QJsonValue>

namespace Pilothouse::Yaml {

/// The value that Kubernetes gives an unquoted scalar. Its rules are YAML 1.1's: `yes` is true and `010` is 8.
QJsonValue typedScalar(const QString &plain);
/// Whether that is the text itself.
bool staysText(const QString &plain);

/// What Go's YAML makes of the number \a plain where a string is due. A float keeps only single precision, so
/// 20240102.1 becomes "2.0240102e+07".
QString numberAsText(const QString &plain);

} // namespace Pilothouse::Yaml
