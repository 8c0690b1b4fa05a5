#pragma once

#include "core/base/result.h"

namespace Pilothouse::Flux {

// Flux would not meet what only this machine cannot reach, may not do or refuses. Such trouble is shown, and is never
// recorded in the cluster. These are pure.

/// Whose rights a request was made with.
enum class Rights { Users, Fluxs };

bool isOurTrouble(const Error &error, Rights rights = Rights::Users);

} // namespace Pilothouse::Flux
