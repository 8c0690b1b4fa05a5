#pragma once

#include "core/base/async.h"
#include "core/incidents/causemap.h"
#include "core/timeline/archive.h"

namespace Pilothouse {
class Cluster;
}

namespace Pilothouse::Timeline {

/// The objects whose moments may explain the state of one.
struct Cast
{
    static Task<Cast> of(Cluster *cluster, Incidents::CauseMap map, ObjectId id, StopToken stop);

    [[nodiscard]] bool includes(const ObjectId &id) const;

    /// Its first cause, or else itself; and the owners and releases that make that.
    QList<ObjectId> culprits;
    /// Those, what they hold up, and the Kustomizations and sources behind them all; the nearest first.
    QList<ObjectId> all;
    QDateTime since = {}; ///< When it began to fail, if that is known.
    QSet<ObjectId> failing = {}; ///< Now.
};

/// The time from \a since to \a now that none of \a watched covers, as moments at its ends; the latest first.
QList<Moment> gapsIn(const QList<Period> &watched, const QDateTime &since, const QDateTime &now);

} // namespace Pilothouse::Timeline
