#pragma once

#include "controllers/kustomizations/diff/objectdiff.h"

namespace Pilothouse::Flux {

/// Something that a change will do to the cluster, and that a reviewer must not miss.
struct Impact
{
    /// The gravest first.
    enum class Kind { Immutable, Deletion, Chart, Image, Restart };

    /// The word used in JSON.
    [[nodiscard]] QString kindName() const;
    /// By kind. Of deletions, those that take data with them come first.
    [[nodiscard]] bool isBefore(const Impact &other) const;

    Kind kind;
    ObjectId object;
    QString subject = {}; ///< The field, the chart, or why it is deleted.
    QString before = {};
    QString after = {};
};

/// How the objects of one Kustomization, release or set are applied.
struct Applier
{
    bool prunes = true;
    bool forces = false; ///< It deletes an object whose immutable field changes, and makes it anew.
};

/// \a before is the object as the base has it, and is null if it is added.
QList<Impact> impactsOf(const ObjectDiff &diff, const RenderedObject *before, const Applier &applier);

/// Whether it is left in the cluster when its owner lets go of it.
bool outlivesItsOwner(const RenderedObject &object);

/// One line of a summary: those of \a impacts that differ only in their object are told together.
struct ImpactLine
{
    QString heading; ///< Set on the first of each kind.
    QString change; ///< Empty if the objects say it all.
    QList<ObjectId> objects;
};

QList<ImpactLine> summarised(QList<Impact> impacts);

} // namespace Pilothouse::Flux
