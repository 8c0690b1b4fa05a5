#pragma once

#include "app/features.h"

namespace Pilothouse {

Feature dockercfgFeature();

} // namespace Pilothouse
