#pragma once

#include "controllers/kmssecrets/objects/workload.h"
#include "controllers/kmssecrets/planning/row.h"
#include "controllers/kmssecrets/planning/targets.h"

namespace Pilothouse::Kms {

/// All that one pass has gathered.
struct Gathered
{
    KmsSecret resource;
    Settings settings;
    QString context;
    Identity identity;
    Fetch fetch;
    QDateTime fetchedAt;
    Sighting sighting = {};
    LiveTargets targets = {};
    Result<QList<WorkloadPtr>> consumers = {};
    std::optional<Stop> clash = {}; ///< Another KMSSecret has a prior claim to its mnemonic or a target.
    std::optional<Stop> refusedWrite = {}; ///< Since the fetch. It is not tried again before the next.
};

// All of these are pure.

Decision decide(const Gathered &gathered);
/// It needs nothing from KMS.
Decision decideDeletion(const KmsSecret &resource);

} // namespace Pilothouse::Kms
