#pragma once

#include "controllers/kustomizations/source/manifest.h"

namespace Pilothouse::Flux {

/// Whether the inputsFrom of \a set takes \a provider, by name or by labels.
bool takesInputsFrom(const Manifest &set, const Manifest &provider);

struct SetInputs
{
    /// \a providers are those that it takes, sorted by name.
    static Result<SetInputs> of(const Manifest &set, const QList<Manifest> &providers);

    QList<QJsonObject> all; ///< The templates run once for each.
    QList<Warning> warnings;
};

} // namespace Pilothouse::Flux
