#include "controllers/kustomizations/apply/sources/mismatch.h"

#include "controllers/kustomizations/apply/cluster/spec.h"
#include "controllers/kustomizations/programs/git.h"
#include "core/base/text.h"
#include "core/runtime/plans/plan.h"

namespace Pilothouse::Flux {
namespace {

void compare(QStringList &mismatches, const QString &what, const QString &local, const QString &live)
{
    const auto shown = [](const QString &value) { return value.isEmpty() ? u"not set"_s : oneLine(value, 200); };
    if (local != live)
        mismatches.append(
            u"its %1 is %2 in the checkout, but %3 in the cluster"_s.arg(what, shown(local), shown(live)));
}

QStringList variablesOf(const Kustomization &kustomization)
{
    QStringList names = kustomization.substitute.keys();
    for (const VariableSource &source : kustomization.substituteFrom)
        names.append(source.id.type.kind + u' ' + source.id.name);
    return names;
}

/// What has variables is known only once its parent has been rendered.
bool hasVariables(const QJsonObject &object)
{
    return compactJson(object[u"spec"].toObject()).contains("${");
}

/// The fields that decide which files an artifact holds, as text. Those that are not set are empty.
QMap<QString, QString> shapeOf(const SourceSpec &spec)
{
    QStringList includes;
    for (const Include &include : spec.includes)
        includes.append(u"./%1 of %2 at ./%3"_s.arg(include.from, include.name, include.to));
    return {{u"ignore"_s, spec.ignore.trimmed()},
            {u"include"_s, includes.join(u", ")},
            {u"recurseSubmodules"_s, spec.recursesSubmodules ? u"on"_s : QString()},
            {u"ref"_s, spec.pin ? spec.pin->text() : QString()},
            {spec.isBucket ? u"prefix"_s : u"sparseCheckout"_s, spec.prefixes.join(u", ")}};
}

QString copiesOf(const GeneratedArtifact &artifact)
{
    QStringList copies;
    for (const CopyRule &rule : artifact.rules) {
        const QString copy = u"%1/%2 to %3"_s.arg(artifact.sources.value(rule.alias).name, rule.from, rule.to);
        copies.append(rule.exclude.isEmpty() ? copy : copy + u" without "_s + rule.exclude.join(u' '));
    }
    return copies.join(u", ");
}

} // namespace

QStringList mismatchesOf(const Kustomization &local, const QJsonObject &live)
{
    const Kustomization stored{Manifest(live)};
    const auto sourceOf = [](const Kustomization &any) { return any.source ? any.source->text() : QString(); };
    QStringList mismatches;
    compare(mismatches, u"path"_s, u"./"_s + local.folder, u"./"_s + stored.folder);
    compare(mismatches, u"source"_s, sourceOf(local), sourceOf(stored));
    compare(mismatches, u"kubeConfig"_s, local.remoteCluster, stored.remoteCluster);
    compare(mismatches, u"service account"_s, local.apply.serviceAccount, stored.apply.serviceAccount);

    const auto namespaceOf = [](const QJsonObject &any) { return any[u"spec"][u"targetNamespace"].toString(); };
    compare(mismatches, u"target namespace"_s, namespaceOf(local.json), namespaceOf(live));
    for (const QString &power : {u"prune"_s, u"force"_s}) {
        if (local.json[u"spec"][power].toBool() && !live[u"spec"][power].toBool())
            compare(mismatches, power, u"on"_s, u"off"_s);
    }

    QStringList lacking = variablesOf(stored);
    lacking.removeIf([own = variablesOf(local)](const QString &name) { return own.contains(name); });
    if (!lacking.isEmpty())
        mismatches.append(u"the cluster's has variables that the checkout's lacks: "_s + listed(lacking, 12));
    return mismatches;
}

QStringList mismatchesOfSource(const SourceFacts &source)
{
    if (source.written.isEmpty() || source.live.isEmpty() || hasVariables(source.written))
        return {};
    const auto addressOf = [](const QJsonObject &any) { return repositoryIdentity(any[u"spec"][u"url"].toString()); };
    const auto branchOf = [](const QJsonObject &any) { return any[u"spec"][u"ref"][u"branch"].toString(); };
    QStringList mismatches;
    if (!isAmong(addressOf(source.live), {addressOf(source.written)}))
        compare(mismatches, u"source's address"_s, addressOf(source.written), addressOf(source.live));
    compare(mismatches, u"source's branch"_s, branchOf(source.written), branchOf(source.live));

    // The files are laid out for the checkout's definition. What that leaves unset, a patch may well add.
    const QMap<QString, QString> local = shapeOf(SourceSpec(source.written));
    const QMap<QString, QString> effective = shapeOf(SourceSpec(source.effective));
    for (const auto &[field, value] : local.asKeyValueRange()) {
        if (!value.isEmpty())
            compare(mismatches, u"source's "_s + field, value, effective.value(field));
    }
    return mismatches;
}

QStringList mismatchesOfGenerator(const Manifest &local, const GeneratedArtifact &effective)
{
    QStringList mismatches;
    for (const GeneratedArtifact &artifact : GeneratedArtifact::allOf(local)) {
        if (artifact.id == effective.id && !hasVariables(local.json))
            compare(mismatches, u"source's copy"_s, copiesOf(artifact), copiesOf(effective));
    }
    return mismatches;
}

} // namespace Pilothouse::Flux
