#pragma once

#include "controllers/kustomizations/build/inputs.h"
#include "controllers/kustomizations/build/options.h"
#include "core/base/async.h"

namespace Pilothouse::Flux {

enum class Schema { BuiltIn, Empty };

/// Runs the real kustomize on a private copy that holds \a inputs and nothing else, and gives what it prints.
/// It blocks, so call it on a worker.
Checked<QByteArray> runKustomize(const Inputs &inputs, Schema schema, const BuildOptions &options,
                                 const StopToken &stop);

/// Removes the copies that a killed process has left behind.
void removeAbandonedStages();

/// The kustomize that is shipped beside this program, or else the one on PATH.
QString findKustomize();

} // namespace Pilothouse::Flux
