#include "core/objects/managedfields.h"

#include "core/objects/object.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

/// In managedFields, an item of a list goes by its keys or by its value.
QJsonValue ownedItem(const QJsonObject &owned, const QJsonValue &item)
{
    for (auto entry = owned.begin(); entry != owned.end(); ++entry) {
        const QJsonValue named = QJsonDocument::fromJson('[' + entry.key().mid(2).toUtf8() + ']')[0];
        const auto isSame = [&](const QString &key) { return item[key] == named[key]; };
        if (entry.key().startsWith(u"k:") ? std::ranges::all_of(named.toObject().keys(), isSame)
                                          : entry.key().startsWith(u"v:") && named == item)
            return *entry;
    }
    return QJsonValue::Undefined;
}

bool owns(QJsonValue owned, QJsonValue value, const FieldPath &path)
{
    for (const QString &key : path) {
        value = value.isArray() ? value[key.toInt()] : value[key];
        const QJsonValue byName = owned[QString(u"f:"_s + key)];
        owned = byName.isObject() ? byName : ownedItem(owned.toObject(), value);
        if (!owned.isObject())
            return false;
        // It is owned whole.
        if (owned.toObject().isEmpty())
            break;
    }
    return true;
}

} // namespace

QList<FieldOwner> ownersOfField(const QJsonObject &object, const FieldPath &path)
{
    QList<FieldOwner> owners;
    for (const QJsonValue entry : object[u"metadata"][u"managedFields"].toArray()) {
        if (owns(entry[u"fieldsV1"], object, path))
            owners.append({entry[u"manager"].toString(), timeFromJson(entry[u"time"])});
    }
    std::ranges::stable_sort(owners, std::greater(), &FieldOwner::time);
    return owners;
}

} // namespace Pilothouse
