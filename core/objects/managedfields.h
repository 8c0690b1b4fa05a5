#pragma once

#include "core/objects/fields.h"

#include <QDateTime>

namespace Pilothouse {

struct FieldOwner
{
    QString manager;
    QDateTime time; ///< Of its last write to the object.
};

/// Those whom the managedFields of \a object name for that field, or for a part of it; the latest first. An item of a
/// list goes by its position.
QList<FieldOwner> ownersOfField(const QJsonObject &object, const FieldPath &path);

} // namespace Pilothouse
