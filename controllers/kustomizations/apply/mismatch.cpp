#include "controllers/kustomizations/apply/mismatch.h"

#include "controllers/kustomizations/apply/spec.h"
#include "controllers/kustomizations/source/git.h"
#include "core/base/text.h"
#include "core/runtime/plan.h"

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

} // namespace

QStringList mismatchesOf(const Kustomization &local, const QJsonObject &live)
{
    const Kustomization stored{Manifest(live)};
    const auto sourceOf = [](const Kustomization &any) { return any.source ? any.source->text() : QString(); };
    QStringList mismatches;
    compare(mismatches, u"path"_s, u"./"_s + local.folder, u"./"_s + stored.folder);
    compare(mismatches, u"source"_s, sourceOf(local), sourceOf(stored));
    compare(mismatches, u"kubeConfig"_s, local.remoteCluster, stored.remoteCluster);
    compare(mismatches, u"service account"_s, ApplySpec(local.json).serviceAccount, ApplySpec(live).serviceAccount);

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

QStringList mismatchesOfSource(const QJsonObject &local, const QJsonObject &live)
{
    if (typeOf(local) != typeOf(live))
        return {};
    const auto addressOf = [](const QJsonObject &source) {
        return repositoryIdentity(source[u"spec"][u"url"].toString());
    };
    const auto branchOf = [](const QJsonObject &source) { return source[u"spec"][u"ref"][u"branch"].toString(); };
    QStringList mismatches;
    // An address with variables is known only once its parent has been rendered.
    if (!compactJson(local[u"spec"].toObject()).contains("${")) {
        compare(mismatches, u"source's address"_s, addressOf(local), addressOf(live));
        compare(mismatches, u"source's branch"_s, branchOf(local), branchOf(live));
    }
    return mismatches;
}

} // namespace Pilothouse::Flux
