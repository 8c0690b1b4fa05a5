#include "controllers/kustomizations/specs/secrets.h"

#include "core/objects/kinds.h"
#include "core/secrets/masking.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

const QString placeholderStart = u"..PLACEHOLDER_"_s;
const QString ciphertextStart = u"ENC[AES256_GCM,"_s;

QString decoded(const QString &base64)
{
    return base64.startsWith(ciphertextStart) ? base64 : QString::fromUtf8(QByteArray::fromBase64(base64.toLatin1()));
}

QJsonValue withoutCiphertext(const QJsonValue &value, const QString &key)
{
    if (value.isString() && isEncrypted(value.toString()))
        return placeholderFor(key);
    if (value.isArray()) {
        QJsonArray items;
        for (const QJsonValue item : value.toArray())
            items.append(withoutCiphertext(item, key));
        return items;
    }
    if (!value.isObject())
        return value;
    QJsonObject members = value.toObject();
    for (auto member = members.begin(); member != members.end(); ++member)
        *member = withoutCiphertext(*member, member.key());
    return members;
}

bool isOnlyVariable(const QString &value)
{
    static const QRegularExpression variable(uR"(\A\$+\{\w+\}\z)"_s);
    return value.contains(variable);
}

/// Whatever its shape. Where a value should stand, a slip can turn a password into a key, so keys count there too.
QStringList textsIn(const QJsonValue &value)
{
    QStringList texts = value.toObject().keys() << scalarText(value);
    for (const QJsonValue member : value.toObject())
        texts += textsIn(member);
    for (const QJsonValue item : value.toArray())
        texts += textsIn(item);
    return texts;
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
        values[key] = isEncoded ? QString::fromLatin1(placeholderFor(key).toUtf8().toBase64()) : placeholderFor(key);
    }
    // A slip such as a missing colon makes the whole field one secret string.
    secret.json[field] = written.isObject() ? QJsonValue(values) : QJsonValue(placeholderFor(field));
}

} // namespace

RenderedObject RenderedObject::inItsNamespace() const
{
    RenderedObject placed = *this;
    if (!id.namespaceName.isEmpty())
        setField(placed.json, {u"metadata"_s, u"namespace"_s}, id.namespaceName);
    return placed;
}

bool isEncrypted(const QString &value)
{
    static const QRegularExpression encryptedFile(uR"(mac"?\s*[:=]\s*"?ENC\[|^\[sops\]\s*$)"_s,
                                                  QRegularExpression::MultilineOption);
    return value.startsWith(ciphertextStart) || (value.contains(u"sops") && value.contains(encryptedFile));
}

QString placeholderFor(const QString &key)
{
    return placeholderStart + key + u".."_s;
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
    object.unmasked = object.json;
    if (manifest.id.type == secretKind) {
        wipeValues(object, u"data"_s, showsSecrets);
        wipeValues(object, u"stringData"_s, showsSecrets);
    }
    if (manifest.json.contains(u"sops") || manifest.id.type == configMapKind || manifest.id.type == secretKind)
        object.json = withoutCiphertext(object.json, {}).toObject();
    object.hasPlaceholder = object.json != object.unmasked;
    return object;
}

bool holdsCiphertext(const Manifest &manifest)
{
    return manifest.json.contains(u"sops")
           || (manifest.id.type == secretKind && std::ranges::any_of(valuesOf(manifest), isEncrypted));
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
    QStringList secrets;
    if (manifest.id.type != secretKind)
        return secrets;
    for (const QString &field : {u"data"_s, u"stringData"_s}) {
        const QJsonValue written = manifest.json[field];
        QStringList values = written.isObject() ? QStringList() : textsIn(written);
        for (const QJsonValue value : written.toObject())
            values += textsIn(value);
        for (const QString &value : std::as_const(values)) {
            const QString meant = field == u"data" ? decoded(value) : value;
            if (!isOnlyVariable(value) && !isEncrypted(meant))
                secrets << value << meant;
        }
    }
    secrets.removeAll(QString());
    return secrets;
}

QStringList plainSecretsOfPatch(const QString &patch, const QJsonObject &target)
{
    QStringList secrets = Secrecy().hiddenIn({}, {{u"patch"_s, patch}, {u"target"_s, target}});
    secrets.removeIf([](const QString &value) { return isOnlyVariable(value) || isEncrypted(decoded(value)); });
    return secrets;
}

} // namespace Pilothouse::Flux
