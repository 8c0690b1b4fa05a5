#pragma once

#include "controllers/kustomizations/kustomize/inputs.h"
#include "controllers/kustomizations/specs/options.h"
#include "core/base/async.h"

namespace Pilothouse::Flux {

enum class Schema { BuiltIn, Empty };

// These run the real kustomize on a private copy. They block, so call them on a worker.

/// What kustomize prints for \a inputs.
Result<QByteArray> runKustomize(const Inputs &inputs, Schema schema, const BuildOptions &options,
                                const StopToken &stop);

/// What it prints for each of \a builds, from one process. Nothing if any of them fails, or is slow.
QByteArrayList runKustomizeOnBatch(const QList<const Inputs *> &builds, Schema schema, const BuildOptions &options,
                                   const StopToken &stop);

} // namespace Pilothouse::Flux
