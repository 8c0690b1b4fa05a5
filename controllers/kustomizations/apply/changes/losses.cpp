#include "controllers/kustomizations/apply/changes/losses.h"

#include "controllers/kustomizations/apply/cluster/manifests.h"
#include "controllers/kustomizations/objects/inventory.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

#include <set>

namespace Pilothouse::Flux {
namespace {

struct Losses
{
    std::set<ObjectId> objects;
    QStringList unseen; ///< Kinds that could not be read.
};

using Ids = QList<ObjectId>;

Task<Ids> listKinds(Access access, QList<Query> queries, Losses *losses, StopToken stop)
{
    const auto listOne = [&](const Query &query) { return listIds(access, query, stop); };
    const QList<Result<Ids>> lists = co_await forEach<Result<Ids>>(queries, listOne);
    Ids all;
    for (qsizetype i = 0; i < lists.size(); ++i) {
        all += lists[i].value_or(Ids());
        if (!lists[i] && lists[i].error().kind != Error::Kind::NotInstalled)
            losses->unseen.append(queries[i].type.kind);
    }
    co_return all;
}

QList<Query> ofEveryKind(const Access &access, const QString &namespaceName, const QString &labelSelector)
{
    QList<Query> queries;
    for (const ApiResource &resource : access.cluster->discovery().known()) {
        const bool isStored = resource.verbs.contains(u"list") && resource.verbs.contains(u"delete");
        if (isStored && resource.type.kind != u"Event" && (resource.namespaced || namespaceName.isEmpty()))
            queries.append({resource.type, namespaceName, labelSelector});
    }
    return queries;
}

Task<Ids> volumeOf(Access access, QJsonObject claim, StopToken stop)
{
    const ObjectId id{persistentVolumeKind, {}, claim.value(u"spec")[u"volumeName"].toString()};
    if (id.name.isEmpty())
        co_return Ids();
    const QJsonObject volume = (co_await lookUp(access, id, {}, stop)).value_or(QJsonObject());
    co_return volume[u"spec"][u"persistentVolumeReclaimPolicy"] == "Retain"_L1 ? Ids() : Ids{id};
}

Task<Ids> directLossesOf(Access access, ObjectId id, Losses *losses, StopToken stop)
{
    const Result<QJsonObject> object = co_await lookUp(access, id, {}, stop);
    if (!object)
        losses->unseen.append(id.type.kind);
    if (!object || object->isEmpty())
        co_return Ids();
    if (id.type == persistentVolumeClaimKind)
        co_return co_await volumeOf(access, *object, stop);
    if (id.type == kustomizationKind) {
        const Ids applied = inventoryOf(*object).value_or(Inventory()).keys();
        co_return Kustomization(Manifest(*object)).apply.prunesOnDeletion ? applied : Ids();
    }
    QList<Query> queries{{typeDefinedBy(*object)}};
    if (id.type == namespaceKind)
        queries = ofEveryKind(access, id.name, {});
    else if (id.type == helmReleaseKind)
        queries =
            ofEveryKind(access, {}, u"%1/name=%2,%1/namespace=%3"_s.arg(id.type.group, id.name, id.namespaceName));
    co_return co_await listKinds(access, queries, losses, stop);
}

QString textOf(const ObjectId &doomed, Losses losses)
{
    losses.objects.erase(doomed);
    QMap<std::pair<int, QString>, QStringList> names;
    for (const ObjectId &id : losses.objects) {
        const int rank = static_cast<int>(QList{persistentVolumeClaimKind, persistentVolumeKind}.indexOf(id.type));
        names[{-rank, id.type.kind}].append(id.path());
    }
    QStringList lines{
        (names.isEmpty() ? u"Nothing else goes with %1."_s : u"Deleting %1 takes these along."_s).arg(doomed.text())};
    for (const auto &[key, paths] : names.asKeyValueRange())
        lines.append(u"%1: %2."_s.arg(key.second, listed(paths, key.first <= 0 ? 100 : 8)));
    losses.unseen.removeDuplicates();
    if (!losses.unseen.isEmpty())
        lines.append(u"There may be more: %1 could not be read."_s.arg(listed(losses.unseen)));
    return lines.join(u' ');
}

} // namespace

bool cascadesOnDeletion(const GroupKind &type)
{
    return QList{kustomizationKind, helmReleaseKind, namespaceKind, crdKind, persistentVolumeClaimKind}.contains(type);
}

Task<QString> describeLosses(Access access, ObjectId doomed, StopToken stop)
{
    Losses losses{{doomed}, {}};
    for (Ids unexplored{doomed}; !unexplored.isEmpty() && !stop.stop_requested();) {
        const ObjectId next = unexplored.takeLast();
        const Ids found = co_await directLossesOf(access, next, &losses, stop);
        for (const ObjectId &id : found) {
            if (losses.objects.insert(id).second && cascadesOnDeletion(id.type))
                unexplored.append(id);
        }
    }
    co_return textOf(doomed, losses);
}

} // namespace Pilothouse::Flux
