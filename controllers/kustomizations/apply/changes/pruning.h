#pragma once

#include "controllers/kustomizations/apply/cluster/access.h"

namespace Pilothouse::Flux {

struct Pruning
{
    QList<Step> deletions = {};
    QStringList remarks = {}; ///< On those that stay.
};

/// Deletes those of \a stale that still exist, are still \a owner's, and have not opted out.
Task<Result<Pruning>> planPruning(Access access, ObjectId owner, QList<ObjectId> stale, StopToken stop);

} // namespace Pilothouse::Flux
