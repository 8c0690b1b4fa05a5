#include "controllers/kustomizations/build/secrets.h"

#include "controllers/kustomizations/source/digest.h"
#include "controllers/kustomizations/source/sourcefile.h"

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

QStringList plainSecretsInPatch(const QJsonValue &patch)
{
    const QString text = patch[u"patch"].toString();
    QStringList secrets;
    if (text.contains(secretKind.kind)) {
        for (const Manifest &manifest : fileHolding(text.toUtf8(), {})->manifests())
            secrets += plainSecretsOf(manifest);
    }
    return secrets;
}

void wipePatches(RenderedObject &kustomization)
{
    const FieldPath path{u"spec"_s, u"patches"_s};
    QJsonArray patches = fieldAt(kustomization.json, path).toArray();
    for (QJsonValueRef entry : patches) {
        QJsonObject patch = entry.toObject();
        if (plainSecretsInPatch(patch).isEmpty())
            continue;
        kustomization.hidden.insert(path, digestOf(kustomization.hidden.value(path) + compactJson(patch)));
        patch[u"patch"] = placeholderFor(u"patch"_s);
        entry = patch;
    }
    if (kustomization.hidden.contains(path))
        setField(kustomization.json, path, patches);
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
    if (manifest.id.type == kustomizationKind && !showsSecrets)
        wipePatches(object);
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
    QStringList secrets;
    if (manifest.id.type == kustomizationKind) {
        for (const QJsonValue patch : manifest.json[u"spec"][u"patches"].toArray())
            secrets += plainSecretsInPatch(patch);
    }
    if (manifest.id.type != secretKind)
        return secrets;

    static const QRegularExpression onlyVariable(uR"(\A\$+\{\w+\}\z)"_s);
    for (const QString &field : {u"data"_s, u"stringData"_s}) {
        const QJsonValue written = manifest.json[field];
        QStringList values = written.isObject() ? QStringList() : textsIn(written);
        for (const QJsonValue value : written.toObject())
            values += textsIn(value);
        for (const QString &value : std::as_const(values)) {
            const QString meant = field == u"data" ? decoded(value) : value;
            if (!value.contains(onlyVariable) && !isEncrypted(meant))
                secrets << value << meant;
        }
    }
    secrets.removeAll(QString());
    return secrets;
}

} // namespace Pilothouse::Flux
