#include "core/runtime/masking.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace Pilothouse {
namespace {

constexpr qsizetype shortestUnmistakable = 16;

QJsonValue withoutInlineCredentials(const QString &key, const QJsonValue &value)
{
    static const QRegularExpression secretKey(
        u"(password|passphrase|secret|token|api_?key|(secret|access|private)_key)$"_s,
        QRegularExpression::CaseInsensitiveOption);
    if (value.isString())
        return key.contains(secretKey) ? maskText : withoutUrlCredentials(value.toString());
    if (value.isArray()) {
        QJsonArray items;
        for (const QJsonValue item : value.toArray())
            items.append(withoutInlineCredentials(key, item));
        return items;
    }
    if (!value.isObject())
        return value;
    QJsonObject object = value.toObject();
    // A variable of a container has its name beside its value.
    const QString name = object.value(u"name").toString();
    for (auto member = object.begin(); member != object.end(); ++member)
        *member = withoutInlineCredentials(member.key() == u"value" ? name : member.key(), *member);
    return object;
}

/// As it stands between quotes, in JSON and in Go.
QString asQuoted(const QString &text)
{
    const QByteArray list = QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact);
    return QString::fromUtf8(list.sliced(2, list.size() - 4));
}

} // namespace

QString withoutUrlCredentials(QString text)
{
    // On the web a token may stand alone. Elsewhere a lone name, as in ssh://git@host, is no secret.
    static const QRegularExpression userInfo(uR"((https?://|://(?=[^/\s@:]*:))[^/\s]+@)"_s);
    return text.replace(userInfo, uR"(\1)"_s + maskText + u'@');
}

QList<FieldPath> secretFieldsOf(const GroupKind &type)
{
    if (type != GroupKind{{}, u"Secret"_s})
        return {};
    // Annotations too: tools copy tokens and whole manifests into them.
    return {{u"data"_s}, {u"stringData"_s}, {u"metadata"_s, u"annotations"_s}};
}

QList<FieldPath> harmlessFields()
{
    QList<FieldPath> paths;
    for (const QString &key : {u"kubernetes.io/created-by"_s, u"kubernetes.io/service-account.name"_s,
                               u"kubernetes.io/service-account.uid"_s, u"openshift.io/token-secret.name"_s})
        paths.append({u"metadata"_s, u"annotations"_s, key});
    return paths;
}

QJsonValue masked(const QJsonValue &value)
{
    if (!value.isObject())
        return value.isUndefined() ? value : QJsonValue(maskText);
    QJsonObject object = value.toObject();
    for (QJsonValueRef member : object)
        member = masked(member);
    return object;
}

QJsonObject forDisplay(const GroupKind &type, QJsonObject object)
{
    const FieldPath lastApplied{u"metadata"_s, u"annotations"_s, u"kubectl.kubernetes.io/last-applied-configuration"_s};
    for (const FieldPath &path : {FieldPath{u"metadata"_s, u"managedFields"_s}, lastApplied}) {
        if (!fieldAt(object, path).isUndefined())
            setField(object, path, QJsonValue::Undefined);
    }
    for (const FieldPath &path : secretFieldsOf(type)) {
        if (const QJsonValue value = fieldAt(object, path); !value.isUndefined())
            setField(object, path, masked(value));
    }
    return withoutInlineCredentials({}, object).toObject();
}

QString scrubbed(QString text, const QJsonValue &secrets)
{
    for (const QJsonValue member : secrets.toObject())
        text = scrubbed(text, member);
    const QString secret = secrets.toString();
    const auto decoded = QByteArray::fromBase64Encoding(secret.toLatin1(), QByteArray::AbortOnBase64DecodingErrors);
    QStringList forms{secret, QString::fromUtf8(*decoded)};
    forms += {asQuoted(forms[0]), asQuoted(forms[1])};
    forms.removeDuplicates();
    for (const QString &form : std::as_const(forms)) {
        if (form.size() >= shortestUnmistakable)
            text.replace(form, maskText);
        else if (!form.isEmpty())
            text.replace(QRegularExpression(uR"((?<!\w)%1(?!\w))"_s.arg(QRegularExpression::escape(form))), maskText);
    }
    const QJsonDocument inner = QJsonDocument::fromJson(*decoded);
    return inner.isObject() ? scrubbed(text, inner.object()) : text;
}

} // namespace Pilothouse
