#pragma once

#include "app/features/feature.h"

namespace Pilothouse {

Feature podsFeature();

} // namespace Pilothouse
