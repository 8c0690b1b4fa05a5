#pragma once

#include "controllers/kustomizations/diff/objectdiff.h"

namespace Pilothouse::Flux {

/// Kustomize ends the name of a ConfigMap or a Secret that it generates with a hash of its data.
class Renames
{
public:
    Renames(const QList<ObjectId> &before, const QList<ObjectId> &after);

    /// \a id itself, unless only its hash has changed.
    [[nodiscard]] ObjectId formerIdOf(const ObjectId &id) const { return m_former.value(id, id); }
    [[nodiscard]] bool wasRenamed(const ObjectId &former) const { return m_newNames.contains(former.name); }
    /// Takes out of \a diff the fields that only follow a new hash, and gives their number.
    qsizetype foldIn(ObjectDiff &diff) const;

private:
    QHash<ObjectId, ObjectId> m_former;
    QMultiHash<QString, QString> m_newNames;
};

} // namespace Pilothouse::Flux
