#pragma once

#include "controllers/kustomizations/kustomize/targets.h"
#include "controllers/kustomizations/releases/helm.h"

namespace Pilothouse::Flux {

/// What helm-controller does to a chart's objects: postRenderers, commonMetadata, and its own labels.
/// It may run kustomize, so call it on a worker.
Result<ChartObjects> postRendered(ChartObjects objects, const HelmRelease &release, const BuildOptions &options,
                                  const StopToken &stop);

/// Of the post-renderers, given the \a objects that came out of them.
TargetUse targetUseOf(const HelmRelease &release, const QList<Manifest> &objects);

} // namespace Pilothouse::Flux
