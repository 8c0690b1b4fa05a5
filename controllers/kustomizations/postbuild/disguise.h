#pragma once

// A template may cut up or encode a secret value, so searching for its text is not enough. It is run once more with
// other values, and whatever comes out differently is made of a secret.

#include "controllers/kustomizations/specs/secrets.h"

namespace Pilothouse::Flux {

/// The next letter or digit for each, so that an address is still an address.
QJsonValue disguised(const QJsonValue &scalar);

/// For each of \a objects, what stands for it among \a others, which are another render's. Empty if nothing does.
QList<QJsonObject> twinsOf(const QList<Manifest> &objects, const QList<Manifest> &others);

/// Marks as secret each value of \a object that its \a twin does not share.
void markSecrets(RenderedObject &object, const QJsonObject &twin);

/// \a text with each word masked that its \a twin lacks.
QString withSharedWordsOnly(const QString &text, const QString &twin);

} // namespace Pilothouse::Flux
