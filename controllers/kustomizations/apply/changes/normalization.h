#pragma once

#include "core/base/result.h"

#include <QJsonObject>
#include <QVersionNumber>

namespace Pilothouse::Flux {

/// Flux decodes a built-in kind into its Go type, and applies what that encodes to. Nulls, empty optional values and
/// unknown fields are lost on the way, so Flux leaves those fields to others. Any other kind is applied as it is.
struct Normalized
{
    QJsonObject kept; ///< What is left of the manifest.
    QJsonObject sent; ///< That, and the zero of each field that the type always writes, such as `targetPort: 0`.
    QStringList unknownFields = {};
};

/// Pure. It fails only for a \a flux that is newer than our types, at a field whose fate they cannot tell.
Result<Normalized> normalize(const QJsonObject &object, const QVersionNumber &flux);

} // namespace Pilothouse::Flux
