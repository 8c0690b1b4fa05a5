#pragma once

#include "app/features/feature.h"

namespace Pilothouse {

Feature dockercfgFeature();

} // namespace Pilothouse
