#pragma once

#include "app/invocation.h"
#include "controllers/kustomizations/render/renderer.h"

namespace Pilothouse {

/// The checkout that the command line names. The top of a repository stands for its only cluster.
Task<Result<Flux::Checkout>> openCheckout(Flux::Target target, StopToken stop);

/// Opens and renders it. One that has no Kustomization is an error, so that a wrong path fails a pipeline.
Task<Result<Flux::Report>> renderCheckout(Invocation invocation, TunableValues tuning, StopToken stop);

} // namespace Pilothouse
