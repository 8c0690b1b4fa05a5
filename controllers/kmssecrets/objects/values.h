#pragma once

#include "controllers/kmssecrets/objects/kmssecret.h"

namespace Pilothouse::Kms {

/// What was fetched, in the order of the keys, under the names that targets and templates use.
using Values = QList<std::pair<QString, QByteArray>>;

/// Control characters, except tabs and line breaks.
bool hasForbiddenByte(const QByteArray &bytes);
bool isDataKey(const QString &name);

/// Everything about the scope that can be refused before a request is sent.
Result<> checkScope(const KeyScope &scope);

/// Decodes the value of a key that ends in ".b64", and drops that ending from its name.
Result<Values::value_type> valueOf(const QString &key, const QByteArray &fetched);

/// Byte for byte the operator's, so that moving between it and us restarts nothing.
QString versionOf(const Values &values, const QString &secretsPath);

} // namespace Pilothouse::Kms
