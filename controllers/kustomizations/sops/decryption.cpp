#include "controllers/kustomizations/sops/decryption.h"

#include "controllers/kustomizations/specs/secrets.h"
#include "core/objects/kinds.h"
#include "core/yaml/writer.h"

namespace Pilothouse::Flux {
namespace {

/// The values that \a plain has where \a encrypted has ciphertext.
QStringList revealedBy(const SourceFile &plain, const SourceFile &encrypted)
{
    const QList<Manifest> before = encrypted.manifests();
    QStringList values;
    for (qsizetype index = 0; const Manifest &after : plain.manifests())
        values += scalarTextsAt(after.json, differingScalars(after.json, before.value(index++).json));
    return values;
}

Result<QJsonObject> withDataDecrypted(QJsonObject secret, Decrypter &decrypter, const StopToken &stop)
{
    for (const auto &[key, value] : textMapOf(secret.value(u"data")).asKeyValueRange()) {
        const QByteArray bytes = QByteArray::fromBase64(value.toLatin1());
        const std::optional<SopsFormat> format = sopsFormatOf(bytes);
        if (!format)
            continue;
        const auto plain = decrypter.decrypt(bytes, *format, sopsFormatOfName(key), stop);
        if (!plain)
            return failure(plain.error());
        setField(secret, {u"data"_s, key}, QString::fromLatin1(plain->value_or(bytes).toBase64()));
    }
    return secret;
}

Result<QJsonObject> decrypted(const Manifest &object, Decrypter &decrypter, const StopToken &stop)
{
    const QString choice = object.json[u"metadata"][u"annotations"][QString(keyPrefix + u"decrypt"_s)].toString();
    if (choice.compare(u"disabled", Qt::CaseInsensitive) == 0)
        return object.json;
    if (!object.json[u"sops"][u"mac"].isString())
        return object.id.type == secretKind ? withDataDecrypted(object.json, decrypter, stop) : object.json;
    return decrypter.decrypt(compactJson(object.json), SopsFormat::Json, SopsFormat::Json, stop)
        .transform([&object](const std::optional<QByteArray> &plain) {
            return plain ? QJsonDocument::fromJson(*plain).object() : object.json;
        });
}

} // namespace

Result<Inputs> withFilesDecrypted(const Inputs &inputs, SourceTree tree, Decrypter &decrypter, const StopToken &stop)
{
    bool hasDecrypted = false;
    QStringList values;
    for (const auto &[path, name] : inputs.decryptable.asKeyValueRange()) {
        const SourceFilePtr file = inputs.files.value(path);
        const SopsFormat format = sopsFormatOfName(name);
        // SOPS wraps any other file in JSON.
        if (!file || sopsFormatOf(*file->bytes()) != (format == SopsFormat::Binary ? SopsFormat::Json : format))
            continue;
        const auto plain = decrypter.decrypt(file->text().remove(u'\r').toUtf8(), format, format, stop);
        if (!plain)
            return failureAt(plain.error().message, {file->origin()}, plain.error().kind);
        if (const std::optional<QByteArray> &bytes = *plain) {
            tree.addFile(path, fileHolding(*bytes, file->origin()));
            hasDecrypted = true;
            if (std::ranges::contains(inputs.patches, file, &Patch::text))
                values += revealedBy(*tree.file(path), *file);
        }
    }
    if (!hasDecrypted)
        return inputs;
    Inputs plain = Inputs::of(inputs.buildFiles.first(), tree);
    plain.holdsSecrets = true;
    plain.decryptedValues = values;
    return plain;
}

Result<QList<BuiltObject>> withObjectsDecrypted(QList<BuiltObject> objects, Decrypter &decrypter, const StopToken &stop)
{
    for (BuiltObject &object : objects) {
        const Manifest &before = object.manifest;
        const Result<QJsonObject> plain = decrypted(before, decrypter, stop);
        if (!plain)
            return failureAt(u"%1 %2: %3"_s.arg(before.id.type.kind, before.id.name, plain.error().message),
                             before.origin.start, plain.error().kind);
        if (*plain != before.json)
            object = {Yaml::write(*plain, Yaml::Quoting::AsGo), Manifest(*plain, before.origin),
                      differingScalars(*plain, before.json)};
    }
    return objects;
}

} // namespace Pilothouse::Flux
