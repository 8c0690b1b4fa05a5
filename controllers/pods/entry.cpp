#include "controllers/pods/entry.h"

#include <QJsonArray>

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
