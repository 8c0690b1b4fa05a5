#include "controllers/kustomizations/specs/kustomization.h"

#include "controllers/kustomizations/source/digest.h"
#include "controllers/kustomizations/source/paths.h"
#include "core/base/text.h"
#include "core/objects/fields.h"

namespace Pilothouse::Flux {
namespace {

QList<Error> slipsIn(const QJsonValue &spec, const Origin &origin)
{
    static const QStringList fields =
        u"buildMetadata commonMetadata components decryption deletionPolicy dependsOn force healthCheckExprs "
        "healthChecks ignore ignoreMissingComponents images interval kubeConfig namePrefix nameSuffix patches path "
        "postBuild prune retryInterval serviceAccountName sourceRef suspend targetNamespace timeout wait"_s.split(u' ');
    QList<Error> slips;
    const auto note = [&](const QString &field, const QString &message) {
        slips.append(errorAt(message, origin.of(u"spec."_s + field)));
    };
    for (const QString &key : spec.toObject().keys()) {
        const QString nearest = fields.contains(key) ? QString() : nearestName(key, fields);
        if (!fields.contains(key))
            note(key, u"A Kustomization has no field %1."_s.arg(key)
                          + (nearest.isEmpty() ? nearest : u" Did you mean %1?"_s.arg(nearest)));
    }
    for (const QString &key : {u"dependsOn"_s, u"components"_s, u"patches"_s, u"images"_s}) {
        if (spec[key].isObject() || spec[key].isString())
            note(key, u"%1 must be a list. Is a dash missing?"_s.arg(key));
    }
    if (spec[u"dependsOn"][0].isString())
        note(u"dependsOn"_s, u"Each dependency is written like {name: %1}."_s.arg(spec[u"dependsOn"][0].toString()));
    if (const QJsonValue kind = spec[u"sourceRef"][u"kind"];
        kind.isString() && !fluxKinds().contains({sourceGroup, kind.toString()}))
        note(u"sourceRef.kind"_s, u"%1 is no kind of source."_s.arg(kind.toString()));
    const QJsonValue variables = spec[u"postBuild"][u"substitute"];
    for (const QString &name : variables.toObject().keys()) {
        if (!variables[name].isString() && !variables[name].isNull())
            note(u"postBuild.substitute."_s + name,
                 u"The value of %1 is not a string, so the API server will refuse it. %2"_s.arg(
                     name, origin.adviceToQuote(u"spec.postBuild.substitute."_s + name)));
    }
    return slips;
}

QJsonObject inItsNamespace(const Manifest &manifest)
{
    QJsonObject json = manifest.json;
    const ObjectId &id = manifest.id;
    if (const QJsonValue metadata = json.value(u"metadata");
        !id.namespaceName.isEmpty() && metadata[u"name"] == id.name && metadata[u"namespace"] == id.namespaceName)
        return json;
    // As text, even where YAML has read a number.
    setField(json, {u"metadata"_s, u"name"_s}, id.name);
    setField(json, {u"metadata"_s, u"namespace"_s}, id.namespaceName.isEmpty() ? fluxNamespace : id.namespaceName);
    return json;
}

} // namespace

TextMap textMapOf(const QJsonValue &map)
{
    TextMap texts;
    const QJsonObject members = map.toObject();
    for (auto member = members.begin(); member != members.end(); ++member)
        texts.insert(member.key(), scalarText(member.value()));
    return texts;
}

void addToMetadata(QJsonObject &object, const QString &field, const TextMap &entries)
{
    if (entries.isEmpty())
        return;
    const FieldPath path{u"metadata"_s, field};
    QJsonObject all = fieldAt(object, path).toObject();
    for (const auto &[key, value] : entries.asKeyValueRange())
        all.insert(key, value);
    setField(object, path, all);
}

void addCommonMetadata(QJsonObject &object, const QJsonValue &spec)
{
    for (const QString &field : {u"labels"_s, u"annotations"_s})
        addToMetadata(object, field, textMapOf(spec[u"commonMetadata"][field]));
}

Kustomization::Kustomization(const Manifest &manifest)
    : FluxObject(kustomizationKind, inItsNamespace(manifest))
    , origin(manifest.origin)
    , json(inItsNamespace(manifest))
    , apply(json.value(u"spec"))
{
    const QJsonValue spec = json.value(u"spec");
    fingerprint = (Digest() << id.text() << compactJson(spec.toObject())).result();

    path = spec[u"path"].toString();
    folder = confinedPath(path);
    waitsForChildren = apply.checksEverything || !apply.healthChecks.isEmpty();
    remoteCluster = apply.kubeconfigSecret.isEmpty() ? apply.kubeconfigMap : apply.kubeconfigSecret;

    targetNamespace = spec[u"targetNamespace"].toString();
    namePrefix = spec[u"namePrefix"].toString();
    nameSuffix = spec[u"nameSuffix"].toString();
    patches = spec[u"patches"].toArray();
    images = spec[u"images"].toArray();
    components = stringsOf(spec[u"components"]);
    ignoresMissingComponents = spec[u"ignoreMissingComponents"].toBool();
    buildMetadata = stringsOf(spec[u"buildMetadata"]);
    decrypts = !spec[u"decryption"][u"provider"].toString().isEmpty();
    commonLabels = textMapOf(spec[u"commonMetadata"][u"labels"]);
    commonAnnotations = textMapOf(spec[u"commonMetadata"][u"annotations"]);

    const QJsonValue postBuild = spec[u"postBuild"];
    hasPostBuild = postBuild.isObject();
    alwaysSubstitutes = postBuild[u"substituteStrategy"] == "Always"_L1;
    substitute = textMapOf(postBuild[u"substitute"]);
    slips = slipsIn(spec, origin);
}

bool Kustomization::isOne(const Manifest &manifest)
{
    const QJsonValue spec = manifest.json.value(u"spec");
    return manifest.id.type == kustomizationKind && !manifest.id.name.isEmpty() && !manifest.id.name.contains(u"${")
           && (spec[u"path"].isString() || spec[u"sourceRef"].isObject());
}

} // namespace Pilothouse::Flux
