#pragma once

#include "controllers/kustomizations/postbuild/output.h"
#include "controllers/kustomizations/specs/options.h"

namespace Pilothouse::Flux {

/// The variables of one Kustomization, merged as Flux does it.
struct Variables
{
    /// \a sources are the ConfigMaps and Secrets that exist; \a own is the Kustomization's output before substitution.
    static Result<Variables> of(const Kustomization &kustomization, const QList<Manifest> &sources,
                                const QList<Manifest> &own, const BuildOptions &options);

    [[nodiscard]] TextMap values() const;

    QMap<QString, Variable> byName;
    QList<Warning> warnings;
    QList<std::pair<ObjectId, Error>> lacking; ///< Required ConfigMaps that are nowhere.
    QStringList absentSecrets; ///< Likewise. Most exist only in the cluster.
};

} // namespace Pilothouse::Flux
