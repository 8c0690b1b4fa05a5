#pragma once

#include "core/runtime/plan.h"

namespace Pilothouse::Flux {

/// The parts of an object that Flux compares: its labels, its annotations, and all outside metadata and status.
QJsonObject compared(const QJsonObject &object);

/// Likewise, with each list of objects made a map by name or position, so that it can be shown field by field.
QJsonObject spelledOut(const QJsonObject &object);

/// What came from a Secret, and so must not be shown.
struct Secrecy
{
    [[nodiscard]] QString scrub(const QString &text) const;

    QList<FieldPath> fields = {}; ///< In spelledOut() of one object.
    QStringList values = {};
};

/// Gives \a step what it shows of a change from \a before to \a after.
void describeChange(Step &step, const QJsonObject &before, const QJsonObject &after, const Secrecy &secrecy);

} // namespace Pilothouse::Flux
