#pragma once

#include "controllers/kustomizations/installed/comparison.h"
#include "controllers/kustomizations/survey/report.h"

namespace Pilothouse::Flux {

/// What installing \a next would change in the cluster, by server dry run. \a current is the revision in force, and is
/// empty if there is none.
Task<ReleaseDiff> previewUpgrade(Session *session, Row next, StoredRelease current, ValueOrigins origins,
                                 StopToken stop);

} // namespace Pilothouse::Flux
