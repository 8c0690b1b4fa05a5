#pragma once

#include "controllers/dockercfg/planning/inventory.h"
#include "controllers/dockercfg/planning/registry.h"
#include "core/runtime/plans/plan.h"

namespace Pilothouse::Dockercfg {

/// The writes of the next pass: repairs if there are any, and else the next step towards a new pair.
/// The steps on Secrets are whole only if \a secrets were confirmed.
Plan planFor(const AccountSecrets &secrets, const Inventory &inventory, const UrlSet &urls);

/// Deletes every managed pair of the account. The passes that follow make a new one.
Plan planRotation(const AccountSecrets &secrets, const Inventory &inventory, const UrlSet &urls);

/// What is wrong with a payload, as a sentence; empty if nothing is.
QString payloadFault(const PullSecret &pull, const TokenPtr &token, const UrlSet &urls);

} // namespace Pilothouse::Dockercfg
