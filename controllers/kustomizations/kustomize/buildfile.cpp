#include "controllers/kustomizations/kustomize/buildfile.h"

#include "core/base/text.h"

#include <QJsonArray>

namespace Pilothouse::Flux {
namespace {

/// The fields that kustomize 5.8 knows. "texts" is a map of text, and "any" is passed on as it is.
const QJsonValue &buildFileShape()
{
    static const QJsonValue shape = fileHolding(R"yaml(
apiVersion: text
kind: text
metadata: {name: text, namespace: text, labels: texts, annotations: texts}
resources: [text]
bases: [text]
components: [text]
crds: [text]
configurations: [text]
generators: [text]
transformers: [text]
validators: [text]
buildMetadata: [text]
openapi: texts
namespace: text
namePrefix: text
nameSuffix: text
commonLabels: texts
commonAnnotations: texts
labels: [{pairs: texts, includeSelectors: any, includeTemplates: any, fields: any}]
patchesStrategicMerge: [text]
patches: &patches
- path: text
  patch: text
  options: any
  target: &selector
    <<: &object {group: text, version: text, kind: text, name: text, namespace: text}
    labelSelector: text
    annotationSelector: text
patchesJson6902: *patches
images: &images [{name: text, newName: text, newTag: text, tagSuffix: text, digest: text}]
imageTags: *images
replicas: [{name: text, count: any}]
replacements:
- path: text
  sourceValue: text
  source: {<<: *object, fieldPath: text, options: any}
  targets: [{select: *selector, reject: [*selector], fieldPaths: [text], options: any}]
generatorOptions: &options {labels: texts, annotations: texts, disableNameSuffixHash: any, immutable: any}
configMapGenerator:
- &generator
  name: text
  namespace: text
  behavior: text
  literals: [text]
  files: [text]
  envs: [text]
  env: text
  options: *options
secretGenerator: [{<<: *generator, type: text}]
vars: any
sortOptions: any
helmGlobals: any
helmCharts: any
helmChartInflationGenerator: any
)yaml",
                                                {})
                                        ->manifests()
                                        .first()
                                        .json;
    return shape;
}

/// The field of \a shape that \a key stands for, in whatever case. Empty if there is none.
QString fieldFor(const QString &key, const QJsonValue &shape)
{
    if (!shape[key].isUndefined())
        return key;
    const QStringList known = shape.toObject().keys();
    return known.value(known.indexOf(key, 0, Qt::CaseInsensitive));
}

/// A value of the wrong form is kept, for kustomize to refuse. \a spelt is the same value with its numbers as text.
QJsonValue conformed(const QJsonValue &value, const QJsonValue &spelt, const QJsonValue &shape)
{
    if (shape == "text"_L1)
        return value.isBool() || value.isDouble() ? scalarText(spelt) : value;
    if (shape.isArray() && value.isArray()) {
        QJsonArray items;
        for (const QJsonValue item : value.toArray())
            items.append(conformed(item, spelt[items.size()], shape[0]));
        return items;
    }
    if (!value.isObject() || (!shape.isObject() && shape != "texts"_L1))
        return value;

    QJsonObject members;
    for (const QString &key : value.toObject().keys()) {
        if (!shape.isObject())
            members[key] = conformed(value[key], spelt[key], u"text"_s);
        else if (const QString field = fieldFor(key, shape); !field.isEmpty())
            members[field] = conformed(value[key], spelt[key], shape[field]);
    }
    return members;
}

bool holdsNumber(const QJsonValue &value)
{
    const auto anyIn = [](const auto &container) {
        return std::any_of(container.begin(), container.end(), holdsNumber);
    };
    return value.isDouble() || anyIn(value.toObject()) || anyIn(value.toArray());
}

} // namespace

const QStringList &BuildFile::names()
{
    static const QStringList all{u"kustomization.yaml"_s, u"kustomization.yml"_s, u"Kustomization"_s};
    return all;
}

QStringList BuildFile::pathsIn(const SourceTree &tree, const QString &folder)
{
    QStringList paths;
    for (const QString &name : names()) {
        if (const QString path = childPath(folder, name); tree.file(path))
            paths.append(path);
    }
    return paths;
}

Result<BuildFile> BuildFile::read(const SourceTree &tree, const QString &folder)
{
    const QStringList paths = pathsIn(tree, folder);
    const SourceFilePtr file = tree.file(paths.first());
    if (paths.size() > 1) {
        return failureAt(u"There is a %1 beside it, and kustomize takes only one."_s.arg(baseName(paths.last())),
                         {file->origin()});
    }
    // Flux and kustomize read the first document, even if it is empty, and nothing after it.
    const auto readFirst = [&file](Yaml::Numbers numbers) {
        return file->bytes().and_then([numbers](const QByteArray &bytes) { return Yaml::readFirst(bytes, numbers); });
    };
    const Result<QList<Yaml::Document>> documents =
        file->documents() ? file->documents() : readFirst(Yaml::Numbers::Typed);
    if (const std::optional<Error> fault = documents ? std::nullopt : file->parseFault())
        return failureAt(u"The build file is not valid YAML: "_s + fault->message, fault->location, fault->kind);
    const Yaml::Document document = documents->value(0, {QJsonObject(), {}});
    const Origin origin{{file->origin(), document.line}, document.lines};
    if (document.index > 0) {
        const QString message = u"An empty document comes before this one, and Flux reads only that. Remove a ---."_s;
        return BuildFile{
            .path = paths.first(), .fields = {}, .origin = origin, .droppedKeys = {{message, origin.start}}};
    }
    if (!document.value.isObject())
        return failureAt(u"A build file must be a map, with fields such as \"resources\"."_s, origin.start);

    const QJsonValue spelt = holdsNumber(document.value)
                                 ? readFirst(Yaml::Numbers::AsText).value_or(*documents).value(0).value
                                 : document.value;
    BuildFile read{paths.first(), conformed(document.value, spelt, buildFileShape()).toObject(), origin};
    for (const QString &key : document.value.toObject().keys()) {
        const QJsonValue value = document.value[key];
        const QString field = fieldFor(key, buildFileShape());
        if (buildFileShape()[field].isArray() && !value.isArray() && !value.isNull())
            return failureAt(u"%1 must be a list. Is a dash missing?"_s.arg(key), origin.of(key));
        if (field.isEmpty()) {
            const QString nearest = nearestName(key, buildFileShape().toObject().keys());
            const QString suggestion = nearest.isEmpty() ? nearest : u" Did you mean %1?"_s.arg(nearest);
            read.droppedKeys.append(
                {u"A build file has no field %1, and Flux ignores it."_s.arg(key) + suggestion, origin.of(key)});
        }
    }
    return read;
}

} // namespace Pilothouse::Flux
