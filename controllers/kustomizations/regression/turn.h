#pragma once

#include "core/timeline/story.h"

namespace Pilothouse::Flux {

/// The two revisions of a Kustomization's source between which something broke.
struct Turn
{
    /// For the nearest Kustomization of \a cast, if that has a culprit that is failing. \a moments are the latest
    /// first. Pure.
    ///
    /// If its own applies fail, the first bad revision is the first of those. Otherwise it is the last one that was
    /// applied before the trouble began.
    static std::optional<Turn> find(const QList<Moment> &moments, const Timeline::Cast &cast);

    /// "apps, from main@1a2b3c4 to main@5d6e7f8".
    [[nodiscard]] QString text() const;

    bool operator==(const Turn &) const = default;

    ObjectId kustomization;
    QString lastGood;
    QString firstBad;
    QList<ObjectId> culprits = {};
};

} // namespace Pilothouse::Flux
