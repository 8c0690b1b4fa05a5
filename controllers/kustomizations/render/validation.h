#pragma once

#include "controllers/kustomizations/survey/survey.h"

namespace Pilothouse::Flux {

/// Checks each rendered object against its schema, and fails whatever makes one that the server would refuse.
/// It comes last, since any chart may bring the CRD. So it holds nothing else up.
void validate(Survey &survey, const World &world, const StopToken &stop);

} // namespace Pilothouse::Flux
