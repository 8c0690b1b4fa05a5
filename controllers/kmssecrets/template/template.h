#pragma once

#include "core/gotemplate/template.h"

namespace Pilothouse::Kms::Template {

/// The operator's. docs/reference/templates.md has the functions and the limits.
const GoTemplate::Dialect &dialect();

/// Runs a template whose dot maps each of \a values to {Value, SecretPath}. Errors are those of GoTemplate::run().
Result<QByteArray> render(const QByteArray &text, const QMap<QString, QByteArray> &values, const QString &secretPath);

} // namespace Pilothouse::Kms::Template
