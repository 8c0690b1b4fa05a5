#pragma once

#include <QString>

// Credentials that people write straight into a manifest, an argument or an address. Only their looks give them away.

namespace Pilothouse {

/// Whether a field or variable of that name holds a password, and not the name of a Secret or a template for one.
bool isInlineCredential(QStringView name, const QString &value);

/// \a text with the user and password of every address masked, and the value of each "password=…" and the like.
QString withoutInlineCredentials(QString text);

} // namespace Pilothouse
