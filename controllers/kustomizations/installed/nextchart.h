#pragma once

#include "controllers/kustomizations/installed/valueorigins.h"
#include "controllers/kustomizations/specs/options.h"
#include "controllers/kustomizations/survey/report.h"

namespace Pilothouse::Flux {

/// Renders a HelmRelease as the cluster has it now, with the cluster's values, APIs and version. The chart is
/// source-controller's artifact where that is the one asked for, and is otherwise fetched as for a checkout.
Task<Result<Row>> renderInCluster(Cluster *cluster, Manifest release, QList<ValuesInput> inputs, BuildOptions options,
                                  StopToken stop);

} // namespace Pilothouse::Flux
