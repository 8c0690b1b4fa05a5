#pragma once

#include "core/base/result.h"

#include <QMap>

namespace Pilothouse::Kms::Template {

/// Runs a template in Go's text/template language. Its dot maps each of \a values to {Value, SecretPath}.
/// An error starts with "line L, column C: " and quotes no value. docs/reference/templates.md has the functions and the
/// limits. It is Refused if the operator might well run the template.
Result<QByteArray> render(const QByteArray &text, const QMap<QString, QByteArray> &values, const QString &secretPath);

} // namespace Pilothouse::Kms::Template
