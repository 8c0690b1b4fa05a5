#include "core/runtime/masking.h"

namespace Pilothouse {

QList<FieldPath> secretFieldsOf(const GroupKind &type)
{
    if (type != GroupKind{{}, u"Secret"_s})
        return {};
    // Annotations too: tools copy tokens and whole manifests into them.
    return {{u"data"_s}, {u"stringData"_s}, {u"metadata"_s, u"annotations"_s}};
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
    return object;
}

QString scrubbed(QString text, const QJsonValue &secrets)
{
    for (const QJsonValue member : secrets.toObject())
        text = scrubbed(text, member);
    const QString secret = secrets.toString();
    const auto decoded = QByteArray::fromBase64Encoding(secret.toLatin1(), QByteArray::AbortOnBase64DecodingErrors);
    for (const QString &form : {secret, QString::fromUtf8(*decoded)}) {
        if (!form.isEmpty())
            text.replace(form, maskText);
    }
    return text;
}

} // namespace Pilothouse
