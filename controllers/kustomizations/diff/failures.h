#pragma once

#include "controllers/kustomizations/survey/report.h"

namespace Pilothouse::Flux {

/// A first cause, and all that does not render because of it.
struct Failure
{
    /// Those that hold up most come first.
    static QList<Failure> allIn(const Report &report);

    ObjectId id;
    Location location;
    QString reason;
    QList<ObjectId> heldUp = {}; ///< Kustomizations, releases and sets.
};

} // namespace Pilothouse::Flux
