#include "controllers/kustomizations/schemas/schemas.h"

#include "controllers/kustomizations/schemas/builtintypes.h"
#include "controllers/kustomizations/specs/secrets.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

const QString metadataType = u"meta.k8s.io/v1.ObjectMeta"_s;

/// In the words of OpenAPI.
QString typeOfValue(const QJsonValue &value)
{
    if (value.isDouble())
        return std::trunc(value.toDouble()) == value.toDouble() ? u"integer"_s : u"number"_s;
    if (value.isObject() || value.isArray())
        return value.isObject() ? u"object"_s : u"array"_s;
    return value.isBool() ? u"boolean"_s : u"string"_s;
}

QString nounFor(const QString &type)
{
    static const TextMap nouns{
        {u"integer"_s, u"a whole number"_s}, {u"object"_s, u"a map"_s}, {u"array"_s, u"a list"_s}};
    return nouns.value(type, u"a "_s + type);
}

QString memberField(const QString &field, const QString &key)
{
    return field.isEmpty() ? key : field + u'.' + key;
}

bool isUnknowable(const QJsonValue &value)
{
    return value.isNull() || value.isUndefined() || isPlaceholder(value.toString()) || isEncrypted(value.toString());
}

/// One walk through one object.
class SchemaCheck
{
public:
    /// \a type is in the notation of BuiltInTypes.
    void againstGoType(const QJsonValue &value, QString type, const QString &field)
    {
        type.remove(0, type.startsWith(u'*') ? 1 : 0);
        if (isUnknowable(value) || type == u"any")
            return;
        if (type.startsWith(u"[]") && hasType(value, {u"array"_s}, field)) {
            for (int index = 0; const QJsonValue item : value.toArray())
                againstGoType(item, type.sliced(2), u"%1[%2]"_s.arg(field, QString::number(index++)));
        } else if (type.startsWith(u"{}") && hasType(value, {u"object"_s}, field)) {
            for (const QString &key : value.toObject().keys())
                againstGoType(value[key], type.sliced(2), memberField(field, key));
        } else if (const auto fields = m_types.structs.constFind(type); fields != m_types.structs.cend()) {
            againstStruct(value, *fields, field);
        } else {
            againstLeaf(value, type, field);
        }
    }

    void againstSchema(const QJsonValue &value, const QJsonValue &schema, const QString &field)
    {
        const QString type = schema[u"type"].toString();
        const QStringList types =
            schema[u"x-kubernetes-int-or-string"].toBool() ? QStringList{u"integer"_s, u"string"_s} : QStringList{type};
        if (isUnknowable(value) || (!types.first().isEmpty() && !hasType(value, types, field)))
            return;
        // An empty string may be a variable that only a cluster has.
        if (const QJsonArray choices = schema[u"enum"].toArray();
            !choices.isEmpty() && !choices.contains(value) && value != ""_L1)
            faults.append({field, u"must be one of %1"_s.arg(listed(stringsOf(choices), 12)), value});
        for (int index = 0; const QJsonValue item : type.isEmpty() ? QJsonArray() : value.toArray())
            againstSchema(item, schema[u"items"], u"%1[%2]"_s.arg(field, QString::number(index++)));
        if (type == u"object")
            againstProperties(value.toObject(), schema, field);
    }

    QList<SchemaFault> faults;

private:
    bool hasType(const QJsonValue &value, const QStringList &types, const QString &field)
    {
        const QString type = typeOfValue(value);
        if (types.contains(type) || (type == u"integer" && types.contains(u"number")))
            return true;
        const QString written = type == u"integer" ? u"number"_s : type;
        const bool needsQuotes = types == QStringList{u"string"_s} && !value.isObject() && !value.isArray();
        QStringList nouns = types;
        std::ranges::transform(nouns, nouns.begin(), nounFor);
        faults.append(
            {field, u"is %1, and must be %2"_s.arg(nounFor(written), nouns.join(u" or ")), value, needsQuotes});
        return false;
    }

    void noteUnknown(const QString &field, const QString &key, const QJsonValue &value, const QStringList &known)
    {
        const QString nearest = nearestName(key, known);
        faults.append({memberField(field, key),
                       nearest.isEmpty() ? u"is no field of its kind"_s
                                         : u"is no field of its kind (did you mean %1?)"_s.arg(nearest),
                       value});
    }

    void againstStruct(const QJsonValue &value, const BuiltInTypes::Struct &fields, const QString &field)
    {
        if (!hasType(value, {u"object"_s}, field))
            return;
        const QJsonObject members = value.toObject();
        for (auto member = members.begin(); member != members.end(); ++member) {
            if (const auto known = fields.constFind(member.key()); known != fields.cend())
                againstGoType(*member, known->type, memberField(field, member.key()));
            else
                noteUnknown(field, member.key(), *member, fields.keys());
        }
    }

    void againstLeaf(const QJsonValue &value, const QString &type, const QString &field)
    {
        static const QHash<QString, QStringList> leaves{{u"string"_s, {u"string"_s}},
                                                        {u"bytes"_s, {u"string"_s}},
                                                        {u"duration"_s, {u"string"_s}},
                                                        {u"int"_s, {u"integer"_s}},
                                                        {u"bool"_s, {u"boolean"_s}},
                                                        {u"intOrString"_s, {u"integer"_s, u"string"_s}},
                                                        {u"quantity"_s, {u"number"_s, u"string"_s}}};
        static const QRegularExpression quantity(uR"(\A\s*([-+]?[\d.]*([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)?)\s*\z)"_s);
        static const QRegularExpression base64(uR"(\A[A-Za-z0-9+/\r\n]*+[=\r\n]*\z)"_s);
        if (!leaves.contains(type) || !hasType(value, leaves.value(type), field))
            return;
        if (type == u"quantity" && !value.toString().contains(quantity))
            faults.append({field, u"is not a quantity, such as 500m or 2Gi"_s, value});
        if (type == u"bytes" && !value.toString().contains(base64))
            faults.append({field, u"is not base64"_s});
    }

    void againstProperties(const QJsonObject &members, const QJsonValue &schema, const QString &field)
    {
        const QJsonObject properties = schema[u"properties"].toObject();
        const QJsonValue others = schema[u"additionalProperties"];
        const bool isResource = field.isEmpty() || schema[u"x-kubernetes-embedded-resource"].toBool();
        const bool isOpen =
            schema[u"x-kubernetes-preserve-unknown-fields"].toBool() || others.isObject() || others.toBool();
        for (auto member = members.begin(); member != members.end(); ++member) {
            const QString key = member.key();
            if (isResource && key == u"metadata")
                againstGoType(*member, metadataType, memberField(field, key));
            else if (properties.contains(key) || isOpen)
                againstSchema(*member, properties.contains(key) ? properties[key] : others, memberField(field, key));
            else if (!isResource || (key != u"apiVersion" && key != u"kind"))
                noteUnknown(field, key, *member, properties.keys());
        }
        for (const QString &key : stringsOf(schema[u"required"])) {
            if (!members.contains(key) && properties[key][u"default"].isUndefined())
                faults.append({memberField(field, key), u"is required"_s});
        }
    }

    const BuiltInTypes &m_types = BuiltInTypes::newest();
};

std::optional<QList<SchemaFault>> checkAgainstCrd(QJsonObject object, const QJsonArray &versions)
{
    // The server drops it from what is applied.
    object.remove(u"status");
    QStringList served;
    for (const QJsonValue version : versions) {
        if (!version[u"served"].toBool())
            continue;
        served.append(version[u"name"].toString());
        if (served.last() != object.value(u"apiVersion").toString().section(u'/', 1))
            continue;
        const QJsonValue schema = version[u"schema"][u"openAPIV3Schema"];
        SchemaCheck check;
        check.againstSchema(object, schema, {});
        check.faults.removeIf([](const SchemaFault &fault) { return fault.field == u"status"; });
        return schema.isObject() ? std::optional(check.faults) : std::nullopt;
    }
    if (served.isEmpty())
        return std::nullopt;
    return QList<SchemaFault>{{u"apiVersion"_s, u"is not served: its CRD has only %1"_s.arg(listed(served))}};
}

} // namespace

void Schemas::add(const Manifest &definition)
{
    const QJsonValue spec = definition.json[u"spec"];
    if (definition.id.type == crdKind)
        m_versions.insert({spec[u"group"].toString(), spec[u"names"][u"kind"].toString()}, spec[u"versions"].toArray());
}

std::optional<QList<SchemaFault>> Schemas::check(const QJsonObject &object) const
{
    const QString goType = u"%1.%2"_s.arg(object[u"apiVersion"].toString(), object[u"kind"].toString());
    if (BuiltInTypes::newest().structs.contains(goType)) {
        SchemaCheck check;
        check.againstGoType(object, goType, {});
        return check.faults;
    }
    std::optional<QList<SchemaFault>> fewest;
    for (const QJsonArray &versions : m_versions.values(typeOf(object))) {
        const std::optional<QList<SchemaFault>> faults = checkAgainstCrd(object, versions);
        if (faults && (!fewest || faults->size() < fewest->size()))
            fewest = faults;
    }
    return fewest;
}

} // namespace Pilothouse::Flux
