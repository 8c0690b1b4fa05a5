#pragma once

#include "controllers/kustomizations/build/options.h"
#include "controllers/kustomizations/build/output.h"

namespace Pilothouse::Flux {

/// The variables of one Kustomization, merged as Flux does it.
struct Variables
{
    /// \a sources are the ConfigMaps and Secrets that exist; \a own is the Kustomization's output before substitution.
    static Checked<Variables> of(const Kustomization &kustomization, const QList<Manifest> &sources,
                                 const QList<Manifest> &own, const BuildOptions &options);

    [[nodiscard]] TextMap values() const;

    QMap<QString, Variable> byName;
    QList<Problem> warnings;
    QList<std::pair<ObjectId, Problem>> lacking; ///< Required ConfigMaps that are nowhere.
};

/// Each is "NAME=VALUE". An error quotes no value.
Result<TextMap> parseSuppliedVariables(const QStringList &assignments);

} // namespace Pilothouse::Flux
