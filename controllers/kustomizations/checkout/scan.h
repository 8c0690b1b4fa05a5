#pragma once

#include "controllers/kustomizations/kustomize/inputs.h"
#include "controllers/kustomizations/specs/kustomization.h"

namespace Pilothouse::Flux {

/// What discovery takes from the files of one Kustomization.
struct Scan
{
    /// It is remembered for as long as the files that it reads stay as they are. Safe on any thread.
    static Scan of(const Kustomization &kustomization, const SourceTree &tree, const StopToken &stop);
    /// With \a inputs as those of \a kustomization.
    static Scan of(const Kustomization &kustomization, const SourceTree &tree, const Inputs &inputs);
    static Scan of(const QList<Definition> &definitions);

    QSet<QString> reads; ///< The origins of the files.
    QList<KustomizationPtr> kustomizations;
    QList<Definition> indexed; ///< ConfigMaps, Secrets, sources and HelmReleases.
};

} // namespace Pilothouse::Flux
