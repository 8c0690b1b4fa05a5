#include "controllers/kmssecrets/objects/kmssecret.h"
#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse::Kms {
namespace {

ObjectId secretAt(const QJsonValue &reference)
{
    return {secretKind, reference[u"secretNamespace"].toString(), reference[u"secretName"].toString()};
}

Target targetOf(const ObjectId &id, const QJsonValue &reference)
{
    const QJsonValue layout = reference[u"template"];
    Target target{id, reference[u"secretType"].toString(), reference[u"creationPolicy"] == "Owner"_L1,
                  !layout.isObject() || layout[u"includeAllSecrets"].toBool()};
    for (const QString &key : layout[u"data"].toObject().keys())
        target.templates.insert(key, layout[u"data"][key].toString());
    return target;
}

Duration intervalOf(qint64 seconds)
{
    constexpr qint64 year = 31'536'000;
    return std::chrono::seconds(seconds <= 0 ? 60 : std::clamp<qint64>(seconds, 5, year));
}

QString trimmedOr(const QJsonValue &text, const QString &fallback)
{
    return text.toString().trimmed().isEmpty() ? fallback : text.toString().trimmed();
}

} // namespace

QString KeyScope::folder() const
{
    static const QRegularExpression outerSlashes(uR"(\A/+|/+\z)"_s);
    return path.trimmed().remove(outerSlashes);
}

KmsSecret::KmsSecret(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , labels(json[u"metadata"][u"labels"].toObject())
    , annotations(json[u"metadata"][u"annotations"].toObject())
    , finalizers(json[u"metadata"][u"finalizers"].toArray())
    , interval(intervalOf(json[u"spec"][u"resyncInterval"].toInteger()))
    , storedConditions(json[u"status"][u"conditions"].toArray())
{
    static const QRegularExpression uninherited(uR"(\A((kubectl\.)?kubernetes\.io|k8s\.io|helm\.sh)/)"_s);
    for (const QString &key : annotations.keys().filter(uninherited))
        annotations.remove(key);

    const QJsonValue spec = json[u"spec"];
    const QJsonValue login = spec[u"authentication"][u"universalAuth"];
    const QJsonValue wanted = login[u"secretsScope"];
    host = spec[u"hostAPI"].toString();
    credentials = secretAt(login[u"credentialsRef"]);
    scope = {wanted[u"projectSlug"].toString(), wanted[u"envSlug"].toString(), wanted[u"secretsPath"].toString(),
             wanted[u"keys"].toVariant().toStringList()};
    authority = secretAt(spec[u"tls"][u"caRef"]);
    authorityKey = spec[u"tls"][u"caRef"][u"key"].toString();
    servicePath = trimmedOr(spec[u"servicePath"], u"hanzo/"_s + id.name);
    mnemonic = {secretKind, trimmedOr(spec[u"mnemonicSecretRef"][u"secretNamespace"], {}),
                trimmedOr(spec[u"mnemonicSecretRef"][u"secretName"], id.name + u"-mnemonic"_s)};

    for (const QJsonValue reference : spec[u"managedKubeSecretReferences"].toArray())
        targets.append(targetOf(secretAt(reference), reference));
    if (const QJsonValue single = spec[u"managedSecretReference"]; !secretAt(single).name.isEmpty()) {
        hasBothSecretFields = !targets.isEmpty();
        targets.append(targetOf(secretAt(single), single));
    }
    for (const QJsonValue reference : spec[u"managedKubeConfigMapReferences"].toArray()) {
        const ObjectId configMap{configMapKind, reference[u"configMapNamespace"].toString(),
                                 reference[u"configMapName"].toString()};
        targets.append(targetOf(configMap, reference));
    }
    for (const QJsonValue entry : std::as_const(storedConditions))
        conditions.append(Condition::fromJson(entry[u"type"].toString(), entry.toObject()));
}

} // namespace Pilothouse::Kms
