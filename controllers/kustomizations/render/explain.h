#pragma once

#include "controllers/kustomizations/render/survey.h"

namespace Pilothouse::Flux {

/// Turns a survey into a graph: links, nodes for what is referred to, and for each that is blocked its first cause.
Report explain(const Survey &survey, const Catalog &catalog, Sources &sources);

} // namespace Pilothouse::Flux
