#pragma once

#include "controllers/kustomizations/diff/objectdiff.h"
#include "controllers/kustomizations/render/report.h"
#include "core/base/async.h"

namespace Pilothouse::Flux {

struct KustomizationDiff
{
    /// "added", "changed" or "removed"; but "failed" or "blocked" if it is.
    [[nodiscard]] QString verdict() const { return isFailing(state) ? stateName(state) : changeName(change); }

    ObjectId id;
    Change change = Change::Changed;
    State state = State::Ready;
    QString note = {}; ///< Why its objects could not be compared, or what to bear in mind.
    QList<ObjectDiff> objects = {};
};

/// What a checkout would change in a cluster that had the base.
struct RenderDiff
{
    static RenderDiff between(const Report &base, const Report &checkout, const StopToken &stop = {});

    /// Whole sentences. What fails comes first, so that a broken branch never reads as harmless.
    [[nodiscard]] QString summary(const QString &base) const;

    QMap<ObjectId, KustomizationDiff> kustomizations; ///< Only those with something to say.
    QList<ObjectId> lackingSources; ///< Skipped, as their sources are elsewhere.
    qsizetype uncompared = 0; ///< Suspended, or skipped for another reason.
};

} // namespace Pilothouse::Flux
