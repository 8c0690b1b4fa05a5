#pragma once

#include "app/features/feature.h"

namespace Pilothouse {

Feature seedsFeature();

} // namespace Pilothouse
