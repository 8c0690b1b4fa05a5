#pragma once

#include "controllers/kustomizations/survey/survey.h"

namespace Pilothouse::Flux {

/// Adds the warnings that no single build can be sure of. Call it once the survey is final and validated.
void confirmSuspicions(Survey &survey, const World &world);

} // namespace Pilothouse::Flux
