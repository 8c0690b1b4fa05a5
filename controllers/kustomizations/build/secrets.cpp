#include "controllers/kustomizations/build/secrets.h"

#include "controllers/kustomizations/source/digest.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

const QString placeholderStart = u"..PLACEHOLDER_"_s;
const QString ciphertextStart = u"ENC[AES256_GCM,"_s;

QString placeholderFor(const QString &key)
{
    return placeholderStart + key + u".."_s;
}

QString decoded(const QString &base64)
{
    return base64.startsWith(ciphertextStart) ? base64 : QString::fromUtf8(QByteArray::fromBase64(base64.toLatin1()));
}

QJsonValue withoutCiphertext(const QJsonValue &value, const FieldPath &path, RenderedObject &object)
{
    if (value.isString() && isEncrypted(value.toString())) {
        object.hidden.insert(path, digestOf(object.hidden.value(path) + value.toString().toUtf8()));
        return placeholderFor(path.last());
    }
    if (value.isArray()) {
        QJsonArray items;
        for (const QJsonValue item : value.toArray())
            items.append(withoutCiphertext(item, path, object));
        return items;
    }
    if (!value.isObject())
        return value;
    QJsonObject members = value.toObject();
    for (auto member = members.begin(); member != members.end(); ++member)
        *member = withoutCiphertext(*member, path + FieldPath{member.key()}, object);
    return members;
}

void wipeValues(RenderedObject &secret, const QString &field, bool showsSecrets)
{
    const QJsonValue written = secret.json.value(field);
    if (written.isUndefined() || written.isNull())
        return;
    const bool isEncoded = field == u"data";
    QJsonObject values = written.toObject();
    for (const QString &key : values.keys()) {
        const QString value = scalarText(values.value(key));
        if (showsSecrets && !isEncrypted(isEncoded ? decoded(value) : value))
            continue;
        secret.hidden.insert({field, key}, digestOf(value.toUtf8()));
        values[key] = isEncoded ? QString::fromLatin1(placeholderFor(key).toUtf8().toBase64()) : placeholderFor(key);
    }
    // A slip such as a missing colon makes the whole field one secret string.
    if (!written.isObject())
        secret.hidden.insert({field}, digestOf(scalarText(written).toUtf8()));
    secret.json[field] = written.isObject() ? QJsonValue(values) : QJsonValue(placeholderFor(field));
}

} // namespace

bool isEncrypted(const QString &value)
{
    static const QRegularExpression encryptedFile(uR"(mac"?\s*[:=]\s*"?ENC\[|^\[sops\]\s*$)"_s,
                                                  QRegularExpression::MultilineOption);
    return value.startsWith(ciphertextStart) || (value.contains(u"sops") && value.contains(encryptedFile));
}

bool isPlaceholder(const QString &value)
{
    return value.contains(placeholderStart);
}

RenderedObject wiped(const Manifest &manifest, bool showsSecrets)
{
    RenderedObject object{manifest};
    if (manifest.json[u"sops"][u"mac"].isString())
        object.json.remove(u"sops");
    if (manifest.id.type == secretKind) {
        wipeValues(object, u"data"_s, showsSecrets);
        wipeValues(object, u"stringData"_s, showsSecrets);
        const FieldPath copy{u"metadata"_s, u"annotations"_s, u"kubectl.kubernetes.io/last-applied-configuration"_s};
        if (!showsSecrets && !fieldAt(object.json, copy).isUndefined())
            setField(object.json, copy, placeholderFor(u"last-applied-configuration"_s));
    }
    if (manifest.json.contains(u"sops") || manifest.id.type == configMapKind || manifest.id.type == secretKind)
        object.json = withoutCiphertext(object.json, {}, object).toObject();
    object.hasPlaceholder = !object.hidden.isEmpty();
    return object;
}

TextMap valuesOf(const Manifest &manifest)
{
    TextMap values = textMapOf(manifest.json[u"data"]);
    if (manifest.id.type != secretKind)
        return values;
    for (QString &value : values)
        value = decoded(value);
    values.insert(textMapOf(manifest.json[u"stringData"]));
    return values;
}

QStringList plainSecretsOf(const Manifest &manifest)
{
    if (manifest.id.type != secretKind)
        return {};
    QStringList secrets = textMapOf(manifest.json[u"stringData"]).values();
    secrets << manifest.json[u"data"].toString() << manifest.json[u"stringData"].toString();
    for (const QString &value : textMapOf(manifest.json[u"data"])) {
        if (!isEncrypted(decoded(value)))
            secrets << value << decoded(value);
    }
    secrets.removeIf([](const QString &value) { return value.isEmpty() || isEncrypted(value); });
    return secrets;
}

} // namespace Pilothouse::Flux
