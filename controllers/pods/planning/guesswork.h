#pragma once

#include "controllers/pods/planning/decide.h"

namespace Pilothouse::Consul {

/// What \a step would take from a running proxy on the strength of a setting that is only our default. Empty if
/// nothing.
QString lossByGuessing(const Step &step, const Gathered &gathered);

} // namespace Pilothouse::Consul
