#pragma once

#include <QJsonObject>
#include <QStringList>

namespace Pilothouse {

/// Keys from the top of an object down to one field. A list is one field.
using FieldPath = QStringList;

/// `status.phase`, or `metadata.annotations["a.b/c"]` where a key is not a plain word.
QString pathText(const FieldPath &path);

struct FieldChange
{
    FieldPath path;
    QJsonValue before; ///< Undefined if the field is added.
    QJsonValue after; ///< Undefined if it is removed.

    bool operator==(const FieldChange &) const = default;
};

/// Each leaf that differs, in key order.
QList<FieldChange> changedFields(const QJsonObject &before, const QJsonObject &after);

/// The RFC 7386 patch that turns \a before into \a after. It names nothing else.
QJsonObject mergePatch(const QJsonObject &before, const QJsonObject &after);

/// Visits each value that is neither an object nor a list. Here an item of a list goes by its position.
void forEachScalar(const QJsonObject &object, const std::function<void(const FieldPath &, const QJsonValue &)> &visit);

using ScalarChange = std::function<QJsonValue(const FieldPath &, const QJsonValue &)>;
/// A member of a map for which \a change gives no value is dropped.
QJsonValue withScalarsChanged(const QJsonValue &value, const ScalarChange &change, const FieldPath &path = {});

QJsonValue fieldAt(const QJsonObject &object, const FieldPath &path);
/// The scalars at \a paths, as text. An item of a list goes by its position.
QStringList scalarTextsAt(const QJsonObject &object, const QList<FieldPath> &paths);
/// The scalars of \a object for which \a other has another in the same place.
QList<FieldPath> differingScalars(const QJsonObject &object, const QJsonObject &other);
/// Makes the objects on the way. An undefined \a value removes the field. In a list, a key is an item's "type".
void setField(QJsonObject &object, const FieldPath &path, const QJsonValue &value);

} // namespace Pilothouse
