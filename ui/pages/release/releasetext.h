#pragma once

#include "controllers/kustomizations/installed/drift.h"
#include "ui/widgets/documentview.h"

namespace Pilothouse {

// What the Release tab says.

QList<Paragraph> describeHistory(const Flux::ReleaseHistory &history, const QDateTime &now);
QList<Paragraph> describeValues(const Flux::ReleaseRevision &revision, const QList<Flux::ValueInForce> &values);
/// Its objects, the failing ones first, and then its hooks and tests. Each is a link that holds an ObjectId.
QList<Paragraph> describeHealth(const Flux::StoredRelease &revision, const Incidents::Sightings &sightings);
QList<Paragraph> describeDrift(const Flux::ReleaseRevision &revision, const Flux::Drift &drift, const QDateTime &now);
QList<Paragraph> describeDiff(const Flux::ReleaseDiff &diff);

} // namespace Pilothouse
