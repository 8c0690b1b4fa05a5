#include "controllers/kustomizations/postbuild/disguise.h"

#include "core/secrets/secretvalues.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

bool hasKeyBeyond(const QJsonObject &map, const QJsonObject &other)
{
    return std::ranges::any_of(map.keys(), [&other](const QString &key) { return !other.contains(key); });
}

/// Masking keeps keys, so a map whose very keys are made of a secret is replaced here.
QJsonValue withSecretKeysHidden(const QJsonValue &value, const QJsonValue &twin)
{
    if (value.isArray()) {
        QJsonArray items;
        for (const QJsonValue item : value.toArray())
            items.append(withSecretKeysHidden(item, twin[items.size()]));
        return items;
    }
    if (!value.isObject() || value == twin)
        return value;
    QJsonObject map = value.toObject();
    if (hasKeyBeyond(map, twin.toObject()) && hasKeyBeyond(twin.toObject(), map))
        return maskText;
    for (auto member = map.begin(); member != map.end(); ++member)
        *member = withSecretKeysHidden(*member, twin[member.key()]);
    return map;
}

} // namespace

QJsonValue disguised(const QJsonValue &scalar)
{
    if (!scalar.isString())
        return scalar.isDouble() ? QJsonValue(scalar.toInteger() + 1) : scalar;
    static const QString cycles = u"abcdefghijklmnopqrstuvwxyzaABCDEFGHIJKLMNOPQRSTUVWXYZA01234567891"_s;
    QString text = scalar.toString();
    for (QChar &character : text) {
        if (const qsizetype index = cycles.indexOf(character); index >= 0)
            character = cycles.at(index + 1);
    }
    return text == scalar.toString() && !text.isEmpty() ? text + u'x' : text;
}

QList<QJsonObject> twinsOf(const QList<Manifest> &objects, const QList<Manifest> &others)
{
    QHash<ObjectId, QJsonObject> byId;
    for (const Manifest &other : others)
        byId.insert(other.id, other.json);
    QList<QJsonObject> twins;
    for (const Manifest &object : objects) {
        // Its very name may differ.
        const Manifest inItsPlace = objects.size() == others.size() ? others[twins.size()] : Manifest();
        twins.append(byId.value(object.id, inItsPlace.id.type == object.id.type ? inItsPlace.json : QJsonObject()));
    }
    return twins;
}

void markSecrets(RenderedObject &object, const QJsonObject &twin)
{
    if (object.unmasked == twin)
        return;
    QHash<FieldPath, QJsonValue> shared;
    forEachScalar(twin, [&shared](const FieldPath &path, const QJsonValue &scalar) { shared.insert(path, scalar); });
    forEachScalar(object.unmasked, [&](const FieldPath &path, const QJsonValue &scalar) {
        if (shared.value(path, QJsonValue::Undefined) != scalar)
            object.secretFields.append(path);
    });
    for (auto member = object.json.begin(); member != object.json.end(); ++member)
        *member = withSecretKeysHidden(*member, twin[member.key()]);
}

QString withSharedWordsOnly(const QString &text, const QString &twin)
{
    static const QRegularExpression space(uR"(\s+)"_s);
    const QStringList shared = twin.split(space);
    QStringList words = text.split(space);
    for (QString &word : words) {
        if (!shared.contains(word))
            word = maskText;
    }
    return words.join(u' ');
}

} // namespace Pilothouse::Flux
