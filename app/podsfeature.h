#pragma once

#include "app/features.h"

namespace Pilothouse {

Feature podsFeature();

} // namespace Pilothouse
