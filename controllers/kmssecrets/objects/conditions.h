#pragma once

#include "controllers/kmssecrets/objects/kmssecret.h"
#include "controllers/kmssecrets/objects/stop.h"
#include "core/runtime/plans/plan.h"

namespace Pilothouse::Kms {

/// The write that makes the three conditions tell how a pass went; no value if they already do.
/// The token's is left as it is by a pass that stopped before the login, and the redeploy's by trouble of our own.
std::optional<Step> planConditions(const KmsSecret &resource, const std::optional<Stop> &stop, qsizetype workloads);

} // namespace Pilothouse::Kms
