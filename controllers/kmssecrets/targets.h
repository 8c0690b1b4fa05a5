#pragma once

#include "controllers/kmssecrets/fetcher.h"
#include "controllers/kmssecrets/identity.h"

namespace Pilothouse::Kms {

/// Each target as the cluster has it; empty if it does not exist.
using LiveTargets = QHash<ObjectId, QJsonObject>;

struct TargetWrites
{
    QList<Step> steps; ///< One for each target that differs.
    QStringList takeovers; ///< A sentence for each that loses what another has written.
};

/// All that a target holds is secret, even in a ConfigMap.
Secrecy secrecyOfTarget();

/// Every target is rendered and checked first, so a fault leaves all as they are.
std::expected<TargetWrites, Stop> planTargets(const KmsSecret &resource, const Values &values, const LiveTargets &live,
                                              const ObjectId &mnemonic, const Settings &settings);

} // namespace Pilothouse::Kms
