#pragma once

#include "controllers/kustomizations/postbuild/secretvariables.h"
#include "controllers/kustomizations/survey/survey.h"

namespace Pilothouse::Flux {

/// Masks every secret value in the outputs and messages of \a survey, wherever in the checkout it has gone.
/// A render itself needs the real ones: a child's path or patch may be made of them.
void conceal(Survey &survey, SecretVariables secretVariables);

} // namespace Pilothouse::Flux
