#pragma once

#include "controllers/kustomizations/checkout/checkout.h"
#include "controllers/kustomizations/specs/options.h"

namespace Pilothouse::Flux {

/// What a repository says, in a file at its top, of how to render it. It can name nothing outside the checkout.
struct SharedOptions
{
    /// It has no extension, or Flux would take it for a manifest.
    static inline const QString fileName = u".pilothouse"_s;

    /// Those for the checkout's entry. It blocks, so call it on a worker.
    static Result<SharedOptions> of(const Checkout &checkout);

    // What the user has given wins.
    [[nodiscard]] BuildOptions appliedTo(BuildOptions options) const;
    [[nodiscard]] Checkout appliedTo(Checkout checkout) const;

    TextMap variables;
    QMap<ObjectId, QString> sourceFolders;
    QVersionNumber fluxVersion;
    QString kubeVersion;
    QStringList apiVersions;
    QList<Manifest> clusterObjects;
};

} // namespace Pilothouse::Flux
