#pragma once

#include "controllers/kmssecrets/client/fetcher.h"
#include "controllers/kmssecrets/client/identity.h"

namespace Pilothouse::Kms {

/// Each target as the cluster has it; empty if it does not exist.
using LiveTargets = QHash<ObjectId, QJsonObject>;

struct TargetWrites
{
    QList<Step> steps = {}; ///< One for each target that differs.
    QStringList takeovers = {}; ///< A sentence for each that loses what another has written.
    std::optional<Stop> stop = {}; ///< With one, there are no steps.
};

/// All that a target holds is secret, even in a ConfigMap.
Secrecy secrecyOfTarget();

/// Every target is rendered and checked first, so a fault leaves all as they are.
TargetWrites planTargets(const KmsSecret &resource, const Values &values, const LiveTargets &live,
                         const ObjectId &mnemonic, const Settings &settings);

} // namespace Pilothouse::Kms
