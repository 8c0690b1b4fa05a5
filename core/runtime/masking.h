#pragma once

#include "core/kube/object.h"
#include "core/runtime/fields.h"

namespace Pilothouse {

inline const QString maskText = u"***"_s;

/// Where an object of this kind may hold secret values.
QList<FieldPath> secretFieldsOf(const GroupKind &type);

/// Of those, the ones that are known to hold only names.
QList<FieldPath> harmlessFields();

/// \a value with every leaf replaced by the mask. Keys stay.
QJsonValue masked(const QJsonValue &value);

/// \a text with the user and password of every address masked. People do put tokens there.
QString withoutUrlCredentials(QString text);

/// \a object as it may be shown: without managedFields and the last-applied annotation, and with a Secret's values,
/// fields and variables that are named like passwords, and credentials in addresses masked.
QJsonObject forDisplay(const GroupKind &type, QJsonObject object);

/// \a text without any of the strings in \a secrets, whether they are quoted as they are, base64-decoded, or
/// out of the JSON that they decode to. A short one is masked only as a whole word, since gaps in other words would
/// give it away.
QString scrubbed(QString text, const QJsonValue &secrets);

} // namespace Pilothouse
