#pragma once

#include "controllers/kustomizations/diff/objectdiff.h"
#include "controllers/kustomizations/render/report.h"

namespace Pilothouse::Flux {

struct KustomizationDiff
{
    ObjectId id;
    Change change = Change::Changed;
    QString note = {}; ///< Why its objects could not be compared, or what to bear in mind.
    QList<ObjectDiff> objects = {};
};

/// What a checkout would change in a cluster that had the base.
struct RenderDiff
{
    static RenderDiff between(const Report &base, const Report &checkout);

    /// "2 objects added, 1 changed and 0 removed, in 3 Kustomizations".
    [[nodiscard]] QString summary() const;

    QMap<ObjectId, KustomizationDiff> kustomizations; ///< Only those with something to say.
};

} // namespace Pilothouse::Flux
