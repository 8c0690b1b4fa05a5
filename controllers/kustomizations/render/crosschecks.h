#pragma once

#include "controllers/kustomizations/survey/report.h"
#include "core/base/async.h"

namespace Pilothouse::Flux {

/// Adds the warnings that only the whole render can give: an object that two Kustomizations produce, and a CRD or a
/// namespace that one uses without waiting for the one that makes it.
void crossCheck(Report &report, const StopToken &stop = {});

} // namespace Pilothouse::Flux
