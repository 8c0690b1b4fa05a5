#pragma once

#include "app/features.h"

namespace Pilothouse {

Feature kmsFeature();

} // namespace Pilothouse
