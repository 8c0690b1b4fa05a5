#include "controllers/kustomizations/apply/changes/normalization.h"

#include "controllers/kustomizations/schemas/builtintypes.h"

#include <QJsonArray>

namespace Pilothouse::Flux {
namespace {

/// What Go leaves out of a field of that type, apart from null. Undefined if it leaves out nothing else.
QJsonValue emptyOf(const QString &type)
{
    if (type.startsWith(u"[]"))
        return QJsonArray();
    if (type.startsWith(u"{}"))
        return QJsonObject();
    static const QHash<QString, QJsonValue> scalars{
        {u"string"_s, u""_s}, {u"bytes"_s, u""_s}, {u"int"_s, 0}, {u"bool"_s, false}};
    return scalars.value(type, QJsonValue::Undefined);
}

/// What Go writes for a type that is no struct, and was given no value.
QJsonValue zeroOf(const QString &type)
{
    static const QHash<QString, QJsonValue> zeros{{u"string"_s, u""_s},  {u"int"_s, 0},
                                                  {u"bool"_s, false},    {u"quantity"_s, u"0"_s},
                                                  {u"intOrString"_s, 0}, {u"duration"_s, u"0s"_s}};
    return zeros.value(type, QJsonValue::Null);
}

/// One way through an object. A value of the wrong type stays as it is, for the server to refuse, as it does Flux's.
class RoundTrip
{
public:
    enum class Zeros { LeftOut, Written };

    struct Unknown
    {
        QString path;
        QJsonValue value;
    };

    RoundTrip(const BuiltInTypes &types, Zeros zeros, bool keepsUnknown)
        : m_types(types)
        , m_zeros(zeros)
        , m_keepsUnknown(keepsUnknown)
    {
    }

    QJsonValue through(const QString &type, const QJsonValue &value)
    {
        const bool isUnset = value.isNull() || value.isUndefined();
        if (const auto fields = m_types.structs.find(type); fields != m_types.structs.end())
            return isUnset || value.isObject() ? throughStruct(*fields, value.toObject()) : value;
        if (isUnset)
            return zeroOf(type);
        if (type.startsWith(u'*'))
            return through(type.sliced(1), value);
        if (type.startsWith(u"[]") && value.isArray())
            return throughList(type.sliced(2), value.toArray());
        if (type.startsWith(u"{}") && value.isObject())
            return throughMap(type.sliced(2), value.toObject());
        return value;
    }

    [[nodiscard]] const QList<Unknown> &unknown() const { return m_unknown; }

private:
    QJsonValue into(const QString &step, const QString &type, const QJsonValue &value)
    {
        m_path.append(step);
        const QJsonValue result = through(type, value);
        m_path.removeLast();
        return result;
    }

    QJsonObject throughStruct(const BuiltInTypes::Struct &fields, const QJsonObject &object)
    {
        QJsonObject result;
        for (const auto &[name, field] : fields.asKeyValueRange()) {
            const QJsonValue value = object[name];
            const bool isUnset = value.isNull() || value.isUndefined();
            const bool isLeftOut =
                field.omitsEmpty ? isUnset || value == emptyOf(field.type) : isUnset && m_zeros == Zeros::LeftOut;
            if (!isLeftOut)
                result.insert(name, into(u'.' + name, field.type, value));
        }
        for (auto member = object.begin(); member != object.end(); ++member) {
            if (fields.contains(member.key()) || member->isNull())
                continue;
            m_unknown.append({(m_path.join(QString()) + u'.' + member.key()).sliced(1), member.value()});
            if (m_keepsUnknown)
                result.insert(member.key(), member.value());
        }
        return result;
    }

    QJsonArray throughList(const QString &itemType, const QJsonArray &items)
    {
        QJsonArray result;
        for (const QJsonValue item : items)
            result.append(into(u"[%1]"_s.arg(result.size()), itemType, item));
        return result;
    }

    QJsonObject throughMap(const QString &valueType, const QJsonObject &entries)
    {
        QJsonObject result;
        for (auto entry = entries.begin(); entry != entries.end(); ++entry)
            result.insert(entry.key(), into(u'.' + entry.key(), valueType, entry.value()));
        return result;
    }

    const BuiltInTypes &m_types;
    Zeros m_zeros;
    bool m_keepsUnknown;
    QStringList m_path;
    QList<Unknown> m_unknown;
};

bool mayBeLeftOut(const RoundTrip::Unknown &field)
{
    return QJsonArray{u""_s, 0, false, QJsonArray(), QJsonObject()}.contains(field.value);
}

} // namespace

Result<Normalized> normalize(const QJsonObject &object, const QVersionNumber &flux)
{
    // Their type would write `rules: null`, and so empty an aggregated role.
    static const QStringList exempt{u"rbac.authorization.k8s.io/v1.Role"_s,
                                    u"rbac.authorization.k8s.io/v1.ClusterRole"_s};
    const BuiltInTypes &types = BuiltInTypes::of(flux);
    const QString type = object[u"apiVersion"].toString() + u'.' + object[u"kind"].toString();
    if (!types.structs.value(type).contains(u"metadata"_s) || exempt.contains(type))
        return Normalized{object, object};

    // A newer Flux may know a field that we do not. If it is a mistake, the server refuses it.
    const bool isNewer = flux > types.flux && !types.flux.isPrefixOf(flux);
    RoundTrip keeping(types, RoundTrip::Zeros::LeftOut, isNewer);
    RoundTrip sending(types, RoundTrip::Zeros::Written, isNewer);
    Normalized result{keeping.through(type, object).toObject(), sending.through(type, object).toObject()};
    result.sent.remove(u"status");
    for (const RoundTrip::Unknown &field : keeping.unknown()) {
        if (!isNewer) {
            result.unknownFields.append(field.path);
        } else if (mayBeLeftOut(field)) {
            return failure(
                Error::Kind::Refused,
                u"%1 is empty, and Flux %2 may or may not apply it. Pilothouse knows the fields of Flux %3."_s.arg(
                    field.path, flux.toString(), types.flux.toString()),
                u"Remove the field, or upgrade Pilothouse."_s);
        }
    }
    return result;
}

} // namespace Pilothouse::Flux
