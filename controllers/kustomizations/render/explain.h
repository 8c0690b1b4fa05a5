#pragma once

#include "controllers/kustomizations/survey/survey.h"

namespace Pilothouse::Flux {

/// Turns a survey into a graph: links, nodes for what is referred to, and for each that is blocked its first cause.
Report explain(const Survey &survey, World &world);

} // namespace Pilothouse::Flux
