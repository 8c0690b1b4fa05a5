#include "controllers/pods/mesh/entry.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>

namespace Pilothouse::Consul {
namespace {

QJsonValue pruned(const QJsonValue &value)
{
    if (!value.isArray())
        return value.isObject() ? withoutZeroValues(value.toObject()) : value;
    QJsonArray items;
    for (const QJsonValue item : value.toArray())
        items.append(pruned(item));
    return items;
}

bool isZero(const QJsonValue &value)
{
    return !value.toBool() && value.toDouble() == 0 && value.toString().isEmpty() && value.toArray().isEmpty()
           && value.toObject().isEmpty();
}

} // namespace

QJsonObject Entry::bodyOver(const QJsonObject &held) const
{
    QJsonObject whole = body;
    for (const FieldPath &path : unknown) {
        if (const QJsonValue kept = fieldAt(held, path); !kept.isUndefined())
            setField(whole, path, kept);
    }
    return whole;
}

QString Held::fingerprint() const
{
    QJsonObject own = body;
    own.remove(u"Address"); // It is the node's, which registering does not change.
    const QByteArray text = QJsonDocument(own).toJson(QJsonDocument::Compact);
    return QString::fromLatin1(QCryptographicHash::hash(text, QCryptographicHash::Sha256).toHex());
}

QJsonObject withoutZeroValues(const QJsonObject &object)
{
    QJsonObject kept;
    for (auto member = object.begin(); member != object.end(); ++member) {
        if (const QJsonValue value = pruned(*member); !isZero(value))
            kept.insert(member.key(), value);
    }
    return kept;
}

} // namespace Pilothouse::Consul
