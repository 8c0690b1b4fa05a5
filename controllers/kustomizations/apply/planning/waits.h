#pragma once

#include "controllers/kustomizations/apply/cluster/access.h"
#include "controllers/kustomizations/apply/cluster/display.h"

namespace Pilothouse::Flux {

/// The objects whose health is awaited, and how it is judged.
struct HealthChecks
{
    Access access;
    QList<ObjectId> objects = {};
    QList<HealthRule> rules = {};
    QSet<ObjectId> mayVanish = {}; ///< Jobs that are removed once they have finished.
    QSet<ObjectId> withheld = {}; ///< They are not ours to write, and need only exist.
    Secrecy secrecy = {};
    bool passesOverUnknown = false;
    bool failsFast = true; ///< Otherwise one that has failed is awaited too.
};

/// The Error::reason with which a wait ends at a health check that cannot be evaluated.
inline const QString unevaluable = u"Unevaluable"_s;

Wait untilHealthy(const HealthChecks &checks, Duration timeout);
Wait untilGone(const Access &access, const QList<Step> &deletions, Duration timeout);

} // namespace Pilothouse::Flux
