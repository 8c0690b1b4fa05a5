#include "core/objects/object.h"

#include <QRegularExpression>

namespace Pilothouse {
namespace {

Object objectFrom(const GroupKind &type, const auto &metadata)
{
    Object object;
    object.id = {type, sharedString(metadata["namespace"_L1].toString()), metadata["name"_L1].toString()};
    object.uid = metadata["uid"_L1].toString();
    object.resourceVersion = metadata["resourceVersion"_L1].toString();
    object.generation = metadata["generation"_L1].toInteger();
    object.created = timeFromJson(metadata["creationTimestamp"_L1].toString());
    object.deleting = metadata["deletionTimestamp"_L1].isString();
    return object;
}

} // namespace

QString ObjectId::path() const
{
    return namespaceName.isEmpty() ? name : namespaceName + u'/' + name;
}

QString ObjectId::text() const
{
    return type.kind + u'/' + path();
}

std::strong_ordering ObjectId::operator<=>(const ObjectId &other) const
{
    if (const std::strong_ordering byType = type <=> other.type; byType != 0)
        return byType;
    const std::strong_ordering byNamespace = compareShared(namespaceName, other.namespaceName);
    return byNamespace != 0 ? byNamespace : compareShared(name, other.name);
}

size_t qHash(const GroupKind &type, size_t seed)
{
    return qHashMulti(seed, type.group, type.kind);
}

size_t qHash(const ObjectId &id, size_t seed)
{
    // qHashMulti() would hash each string with no seed, for which Qt does not use the processor's AES instructions.
    return qHash(id.name, qHash(id.namespaceName, qHash(id.type.kind, seed | 1)));
}

Object::Object(const GroupKind &type, const QJsonObject &json)
    : Object(objectFrom(type, json[u"metadata"]))
{
}

Object::Object(const GroupKind &type, JsonView json)
    : Object(objectFrom(type, json["metadata"_L1]))
{
}

Condition Condition::fromJson(const QString &type, const QJsonObject &json)
{
    Condition condition{type};
    if (json[u"status"] == "True"_L1)
        condition.status = Status::True;
    else if (json[u"status"] == "False"_L1)
        condition.status = Status::False;
    condition.reason = json[u"reason"].toString();
    condition.message = json[u"message"].toString();
    condition.lastTransition = timeFromJson(json[u"lastTransitionTime"]);
    condition.observedGeneration = json[u"observedGeneration"].toInteger();
    return condition;
}

QString Condition::statusText() const
{
    if (status == Status::Unknown)
        return u"Unknown"_s;
    return status == Status::True ? u"True"_s : u"False"_s;
}

Condition findCondition(const QList<Condition> &conditions, const QString &type)
{
    const auto found = std::ranges::find(conditions, type, &Condition::type);
    return found == conditions.end() ? Condition{type} : *found;
}

GroupKind typeOf(const QJsonValue &object)
{
    const QString apiVersion = object[u"apiVersion"].toString();
    const qsizetype slash = apiVersion.indexOf(u'/');
    return {slash < 0 ? QString() : sharedString(apiVersion.first(slash)), sharedString(object[u"kind"].toString())};
}

bool isNamespaceName(const QString &text)
{
    static const QRegularExpression label(uR"(\A[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\z)"_s);
    return label.match(text).hasMatch();
}

bool isObjectName(const QString &text)
{
    static const QRegularExpression name(uR"(\A(?<label>[a-z0-9]([-a-z0-9]*[a-z0-9])?)(\.(?&label))*\z)"_s);
    return text.size() <= 253 && name.match(text).hasMatch();
}

QDateTime timeFromJson(const QJsonValue &value)
{
    return QDateTime::fromString(value.toString(), Qt::ISODateWithMs);
}

QString timeText(const QDateTime &time)
{
    return time.toUTC().toString(Qt::ISODate);
}

QString microTimeText(const QDateTime &time)
{
    return time.toUTC().toString(Qt::ISODateWithMs).chopped(1) + u"000Z"_s;
}

} // namespace Pilothouse
