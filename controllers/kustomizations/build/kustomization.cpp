#include "controllers/kustomizations/build/kustomization.h"

#include "controllers/kustomizations/source/digest.h"
#include "controllers/kustomizations/source/paths.h"
#include "core/runtime/fields.h"

namespace Pilothouse::Flux {

TextMap textMapOf(const QJsonValue &map)
{
    TextMap texts;
    const QJsonObject members = map.toObject();
    for (auto member = members.begin(); member != members.end(); ++member)
        texts.insert(member.key(), scalarText(member.value()));
    return texts;
}

Kustomization::Kustomization(const Manifest &manifest)
    : id(manifest.id)
    , origin(manifest.origin)
    , json(manifest.json)
{
    if (id.namespaceName.isEmpty())
        id.namespaceName = fluxNamespace;
    setField(json, {u"metadata"_s, u"namespace"_s}, id.namespaceName);
    const QJsonValue spec = json.value(u"spec");
    fingerprint = (Digest() << id.text() << compactJson(spec.toObject())).result();

    const FluxObject common(kustomizationKind, json);
    source = common.source;
    suspended = common.suspended;
    dependsOn = common.dependsOn;
    substituteFrom = common.variables;

    path = spec[u"path"].toString();
    folder = confinedPath(path);
    waitsForChildren = spec[u"wait"].toBool() || !spec[u"healthChecks"].toArray().isEmpty();
    const QJsonValue kubeConfig = spec[u"kubeConfig"];
    remoteCluster = kubeConfig[u"secretRef"][u"name"].toString(kubeConfig[u"configMapRef"][u"name"].toString());

    targetNamespace = spec[u"targetNamespace"].toString();
    namePrefix = spec[u"namePrefix"].toString();
    nameSuffix = spec[u"nameSuffix"].toString();
    patches = spec[u"patches"].toArray();
    images = spec[u"images"].toArray();
    components = stringsOf(spec[u"components"]);
    ignoresMissingComponents = spec[u"ignoreMissingComponents"].toBool();
    buildMetadata = stringsOf(spec[u"buildMetadata"]);
    commonLabels = textMapOf(spec[u"commonMetadata"][u"labels"]);
    commonAnnotations = textMapOf(spec[u"commonMetadata"][u"annotations"]);

    const QJsonValue postBuild = spec[u"postBuild"];
    hasPostBuild = postBuild.isObject();
    alwaysSubstitutes = postBuild[u"substituteStrategy"] == "Always"_L1;
    substitute = textMapOf(postBuild[u"substitute"]);
    for (const QString &name : substitute.keys()) {
        if (const QJsonValue value = postBuild[u"substitute"][name]; !value.isString() && !value.isNull())
            unquotedSubstitutes.append(name);
    }
}

bool Kustomization::isOne(const Manifest &manifest)
{
    const QJsonValue spec = manifest.json.value(u"spec");
    return manifest.id.type == kustomizationKind && !manifest.id.name.isEmpty() && !manifest.id.name.contains(u"${")
           && (spec[u"path"].isString() || spec[u"sourceRef"].isObject());
}

} // namespace Pilothouse::Flux
