#pragma once

#include "controllers/kustomizations/postbuild/secretvariables.h"
#include "controllers/kustomizations/render/passmemo.h"
#include "controllers/kustomizations/survey/survey.h"

namespace Pilothouse::Flux {

/// Objects as they are shown, given which variables are secret and which values may pass between producers.
using ConcealmentMemo = PassMemo<std::pair<SecretVariables, SecretValues>, QList<RenderedObject>>;

/// Masks every secret value in the outputs and messages of \a survey, wherever in the checkout it has gone.
/// A render itself needs the real ones: a child's path or patch may be made of them.
void conceal(Survey &survey, SecretVariables secretVariables, ConcealmentMemo &memo);

} // namespace Pilothouse::Flux
