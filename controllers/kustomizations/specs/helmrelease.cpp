#include "controllers/kustomizations/specs/helmrelease.h"

#include "controllers/kustomizations/source/digest.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

constexpr qsizetype longestReleaseName = 53;

InstalledRelease installationOf(const ObjectId &id, const QJsonObject &spec)
{
    const QString home = id.namespaceName.isEmpty() ? u"default"_s : id.namespaceName;
    const QString target = spec[u"targetNamespace"].toString();
    QString name = spec[u"releaseName"].toString(target.isEmpty() ? id.name : target + u'-' + id.name);
    if (name.size() > longestReleaseName)
        name = name.first(40) + u'-' + QString::fromLatin1(digestOf(name.toUtf8()).toHex().first(12));
    const QJsonValue chart = spec[u"chart"][u"spec"];
    return {name,
            target.isEmpty() ? home : target,
            spec[u"storageNamespace"].toString(home),
            chart[u"chart"].toString(spec[u"chartRef"][u"name"].toString()),
            scalarText(chart[u"version"]),
            {},
            spec[u"install"][u"createNamespace"].toBool()};
}

std::optional<Error> slipIn(const HelmRelease &release)
{
    const auto slip = [&release](const QString &field, const QString &message) {
        return errorAt(message, release.origin.exactly(field));
    };
    const QJsonObject &spec = release.spec;
    if (spec.contains(u"chart") == spec.contains(u"chartRef"))
        return slip(u"spec.chartRef"_s, u"A HelmRelease needs either chart or chartRef, and not both."_s);
    if (!release.source) {
        return slip(spec.contains(u"chart") ? u"spec.chart.spec.sourceRef"_s : u"spec.chartRef"_s,
                    u"It names no kind of source for its chart."_s);
    }
    if (spec[u"chart"][u"spec"][u"version"].isDouble())
        return slip(u"spec.chart.spec.version"_s, u"The version is a number, which the API server refuses. "_s
                                                      + release.origin.adviceToQuote(u"spec.chart.spec.version"_s));
    if (const QJsonValue values = spec[u"values"]; values.isString() || values.isArray())
        return slip(u"spec.values"_s, u"values must be a map."_s);
    for (const QString &key : {u"valuesFrom"_s, u"postRenderers"_s, u"dependsOn"_s}) {
        if (spec[key].isObject() || spec[key].isString())
            return slip(u"spec."_s + key, u"%1 must be a list. Is a dash missing?"_s.arg(key));
    }
    for (const ValuesReference &reference : release.valuesFrom) {
        if (reference.id.type != configMapKind && reference.id.type != secretKind)
            return slip(reference.field, u"Values come from the kind ConfigMap or Secret."_s);
    }
    return std::nullopt;
}

RenderedObject withRealValues(const RenderedObject &release)
{
    RenderedObject real = release;
    setField(real.json, {u"spec"_s, u"values"_s}, std::exchange(real.realValues, {}));
    real.secretFields += differingScalars(real.json, release.json);
    return real;
}

} // namespace

bool InstalledRelease::canBeUpgradedTo(const InstalledRelease &other) const
{
    return releaseName == other.releaseName && targetNamespace == other.targetNamespace
           && storageNamespace == other.storageNamespace && chart == other.chart;
}

HelmRelease::HelmRelease(const RenderedObject &object)
    : FluxObject(helmReleaseKind, object.json)
    , origin(object.origin)
    , spec(object.json[u"spec"].toObject())
    , fingerprint((Digest() << id.text() << compactJson(spec) << compactJson(object.realValues)).result())
    , installation(installationOf(id, spec))
{
    for (const FieldPath &field : object.secretFields) {
        if (field.mid(0, 2) == FieldPath{u"spec"_s, u"values"_s})
            secretValueFields.append(field.sliced(2));
    }
    for (const QJsonValue entry : spec.value(u"valuesFrom").toArray()) {
        valuesFrom.append({{{{}, entry[u"kind"].toString()}, id.namespaceName, entry[u"name"].toString()},
                           entry[u"valuesKey"].toString(u"values.yaml"_s),
                           entry[u"targetPath"].toString(),
                           entry[u"optional"].toBool(),
                           entry[u"literal"].toBool(),
                           u"spec.valuesFrom[%1]"_s.arg(valuesFrom.size())});
    }
    const QJsonValue install = spec.value(u"install");
    const QJsonValue upgrade = spec.value(u"upgrade");
    runsHooks = !install[u"disableHooks"].toBool();
    runsTests = spec.value(u"test")[u"enable"].toBool();
    const bool skipsAtFirst = install[u"crds"] == "Skip"_L1 || install[u"skipCRDs"].toBool();
    installsCrds = !skipsAtFirst || upgrade[u"crds"].toString().startsWith(u"Create");
    checksValues = !install[u"disableSchemaValidation"].toBool() && !upgrade[u"disableSchemaValidation"].toBool();
    slip = slipIn(*this);
    if (!object.realValues.isEmpty())
        withSecretVariables = std::make_shared<const HelmRelease>(withRealValues(object));
}

bool isHelmHook(const Manifest &object)
{
    return object.json[u"metadata"][u"annotations"][u"helm.sh/hook"].isString();
}

std::optional<ObjectId> secretPromisedBy(const Manifest &manifest)
{
    // Where each kind names its Secret. With no name there, the Secret has the object's own.
    static const QHash<QString, FieldPath> nameFields{
        {u"Certificate"_s, {u"spec"_s, u"secretName"_s}},
        {u"ExternalSecret"_s, {u"spec"_s, u"target"_s, u"name"_s}},
        {u"ObjectBucketClaim"_s, {u"metadata"_s, u"name"_s}},
        {u"OnePasswordItem"_s, {u"metadata"_s, u"name"_s}},
        {u"SealedSecret"_s, {u"metadata"_s, u"name"_s}},
        {u"VaultStaticSecret"_s, {u"spec"_s, u"destination"_s, u"name"_s}},
    };
    const auto field = nameFields.constFind(manifest.id.type.kind);
    if (field == nameFields.cend())
        return std::nullopt;
    return ObjectId{secretKind, manifest.id.namespaceName, fieldAt(manifest.json, *field).toString(manifest.id.name)};
}

} // namespace Pilothouse::Flux
