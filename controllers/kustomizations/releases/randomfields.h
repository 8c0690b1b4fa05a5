#pragma once

#include "controllers/kustomizations/postbuild/output.h"

namespace Pilothouse::Flux {

/// The fields of \a object that are otherwise in its \a twin, which was rendered from the same values.
QHash<FieldPath, QByteArray> randomFieldsOf(const Manifest &object, const QJsonObject &twin);

} // namespace Pilothouse::Flux
