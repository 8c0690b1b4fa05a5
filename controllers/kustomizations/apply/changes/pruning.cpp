#include "controllers/kustomizations/apply/changes/pruning.h"

#include "controllers/kustomizations/apply/cluster/manifests.h"

namespace Pilothouse::Flux {
namespace {

/// Empty if nothing keeps it.
QString whyItStays(const QJsonObject &live, const ObjectId &owner)
{
    const QJsonValue labels = live[u"metadata"][u"labels"];
    if (labels[keyPrefix + u"name"_s] != owner.name || labels[keyPrefix + u"namespace"_s] != owner.namespaceName)
        return u"it no longer has this Kustomization's labels"_s;
    const bool optsOut = isMarked(live, u"prune"_s, u"disabled"_s) || isMarked(live, u"reconcile"_s, u"disabled"_s)
                         || isMarked(live, u"ssa"_s, u"Ignore"_s);
    return optsOut ? u"it opts out of pruning"_s : QString();
}

} // namespace

Task<Result<Pruning>> planPruning(Access access, ObjectId owner, QList<ObjectId> stale, StopToken stop)
{
    std::ranges::sort(stale, isAppliedBefore);
    std::ranges::reverse(stale);
    const auto lookUpOne = [&](const ObjectId &id) { return lookUp(access, id, {}, stop); };
    const QList<Result<QJsonObject>> objects = co_await forEach<Result<QJsonObject>>(stale, lookUpOne);
    Pruning pruning;
    for (qsizetype i = 0; i < stale.size(); ++i) {
        const Result<QJsonObject> &live = objects[i];
        if (!live)
            co_return failure(live.error());
        const Object object(stale[i].type, *live);
        if (live->isEmpty() || object.deleting)
            continue;
        if (const QString why = whyItStays(*live, owner); !why.isEmpty()) {
            pruning.remarks.append(u"%1 leaves the inventory, and is not deleted: %2."_s.arg(stale[i].text(), why));
            continue;
        }
        pruning.deletions.append(access.step(Verb::Delete, stale[i], u"It is no longer wanted, and is pruned."_s));
        pruning.deletions.last().precondition.uid = object.uid;
    }
    co_return pruning;
}

} // namespace Pilothouse::Flux
