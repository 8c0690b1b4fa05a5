#include "controllers/kustomizations/releases/postrender.h"

#include "controllers/kustomizations/kustomize/builtobject.h"
#include "controllers/kustomizations/kustomize/kustomize.h"
#include "controllers/kustomizations/kustomize/schemaneed.h"

namespace Pilothouse::Flux {
namespace {

void addOriginLabels(Manifest &object, const ObjectId &release)
{
    const QString prefix = helmReleaseKind.group + u'/';
    addToMetadata(object.json, u"labels"_s,
                  {{prefix + u"name"_s, release.name}, {prefix + u"namespace"_s, release.namespaceName}});
}

BuildFile buildFileOf(const QJsonValue &renderer, const Origin &origin, const QString &resource)
{
    BuildFile file{u"kustomization.yaml"_s,
                   {{u"resources"_s, QJsonArray{resource}},
                    {u"images"_s, renderer[u"images"]},
                    {u"sortOptions"_s, QJsonObject{{u"order"_s, u"fifo"_s}}}},
                   origin};
    QJsonArray patches;
    for (const QJsonValue patch : renderer[u"patches"].toArray())
        patches.append(QJsonObject{{u"patch"_s, patch[u"patch"]}, {u"target"_s, patch[u"target"]}});
    file.fields[u"patches"] = patches;
    return file;
}

Result<QList<Manifest>> kustomized(const QList<Manifest> &objects, const QJsonValue &renderer, const Origin &origin,
                                   const BuildOptions &options, const StopToken &stop)
{
    const QString resource = u"helm-output.yaml"_s;
    QByteArrayList documents;
    for (const Manifest &object : objects)
        documents.append(compactJson(object.json));
    SourceTree tree;
    tree.addFile(resource, fileHolding(documents.join("\n---\n"), {}));
    Inputs inputs = Inputs::of(buildFileOf(renderer, origin, resource), tree, stop);
    inputs.holdsSecrets = true;
    if (inputs.fault)
        return failure(*inputs.fault);
    const Result<QList<BuiltObject>> built =
        runKustomize(inputs, canSkipSchema(inputs) ? Schema::Empty : Schema::BuiltIn, options, stop)
            .and_then([&inputs](const QByteArray &text) { return BuiltObject::allIn(text, inputs); });
    if (!built) {
        const Location &place = built.error().location;
        return failureAt(u"A post-renderer failed. "_s + built.error().message,
                         place.file.isEmpty() ? origin.start : place, built.error().kind);
    }
    QList<Manifest> result;
    for (const BuiltObject &object : *built)
        result.emplaceBack(object.manifest.json);
    return result;
}

Result<QList<Manifest>> throughRenderers(QList<Manifest> objects, const HelmRelease &release,
                                         const BuildOptions &options, const StopToken &stop)
{
    QSet<ObjectId> seen;
    for (const Manifest &object : std::as_const(objects)) {
        if (seen.contains(object.id)) {
            const QString message = u"The chart makes %1 %2 twice, which Flux refuses."_s;
            return failureAt(message.arg(object.id.type.kind, object.id.path()), release.origin.start);
        }
        seen.insert(object.id);
    }
    for (int index = 0; const QJsonValue renderer : release.spec[u"postRenderers"].toArray()) {
        const Origin origin = release.origin.below(u"spec.postRenderers[%1].kustomize"_s.arg(index++));
        if (objects.isEmpty() || !renderer[u"kustomize"].isObject())
            continue;
        const Result<QList<Manifest>> next = kustomized(objects, renderer[u"kustomize"], origin, options, stop);
        if (!next)
            return next;
        objects = *next;
    }
    for (Manifest &object : objects) {
        addCommonMetadata(object.json, release.spec);
        addOriginLabels(object, release.id);
    }
    return objects;
}

} // namespace

TargetUse targetUseOf(const HelmRelease &release, const QList<Manifest> &objects)
{
    TargetUse all;
    for (int index = 0; const QJsonValue renderer : release.spec[u"postRenderers"].toArray()) {
        const Origin origin = release.origin.below(u"spec.postRenderers[%1].kustomize"_s.arg(index++));
        BuildFile file = buildFileOf(renderer[u"kustomize"], origin, {});
        // What they have renamed or deleted is no longer there to be matched.
        file.fields.remove(u"images");
        Inputs inputs = Inputs::of(file, SourceTree());
        inputs.patches.removeIf([](const Patch &patch) {
            return patch.text->text().contains(u"$patch") || patch.text->text().contains(u"/metadata/name");
        });
        const TargetUse use = TargetUse::of(inputs, objects);
        all.matched += use.matched;
        all.unmatched += use.unmatched;
    }
    return all;
}

Result<ChartObjects> postRendered(ChartObjects objects, const HelmRelease &release, const BuildOptions &options,
                                  const StopToken &stop)
{
    for (Manifest &crd : objects.crds)
        addOriginLabels(crd, release.id);
    const QString strategy =
        options.profile.isAtLeast29() ? release.spec[u"postRenderStrategy"].toString(u"combined"_s) : u"nohooks"_s;
    QList<Manifest> together;
    QList<Manifest> hooks;
    for (const Manifest &object : std::as_const(objects.templated))
        (strategy != u"combined" && isHelmHook(object) ? hooks : together).append(object);

    const Result<QList<Manifest>> main = throughRenderers(together, release, options, stop);
    const Result<QList<Manifest>> rest =
        strategy == u"separate" ? throughRenderers(hooks, release, options, stop) : hooks;
    if (!main || !rest)
        return failure(main ? rest.error() : main.error());
    objects.templated = *main + *rest;
    return objects;
}

} // namespace Pilothouse::Flux
