#pragma once

#include "app/features/feature.h"

namespace Pilothouse {

Feature kmsFeature();

/// Those of \a flags that repeat an approval or a route which is \a stored and not yet confirmed.
TunableValues confirmationsIn(const TunableValues &flags, const TunableValues &stored);

} // namespace Pilothouse
