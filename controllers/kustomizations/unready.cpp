#include "controllers/kustomizations/unready.h"

#include "controllers/kustomizations/apply/cluster/access.h"
#include "controllers/kustomizations/apply/planning/health.h"
#include "core/objects/kinds.h"
#include "core/secrets/masking.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

constexpr qsizetype maxSuspects = 20;

/// Flux writes "Deployment/shop/web status: 'InProgress'", and a local apply "Deployment/shop/web (…)". Neither gives
/// the group, so the inventory is asked first.
QList<ObjectId> namedBy(const FluxObject &failed, const QString &message, const QList<ApiResource> &served)
{
    static const QRegularExpression mention(uR"(\b([A-Z]\w+)/(?:([a-z0-9-]+)/)?([a-z0-9.:-]+) (?:status: |\())"_s);
    QList<ObjectId> ids;
    for (const QRegularExpressionMatch &match : mention.globalMatch(message)) {
        const auto isIt = [&match](const Product &any) {
            return any.id.text() == match.captured().section(u' ', 0, 0);
        };
        const auto hasKind = [&match](const ApiResource &any) { return any.type.kind == match.captured(1); };
        if (const auto applied = std::ranges::find_if(failed.inventory, isIt); applied != failed.inventory.end())
            ids.append(applied->id);
        else if (std::ranges::count_if(served, hasKind) == 1)
            ids.append({std::ranges::find_if(served, hasKind)->type, match.captured(2), match.captured(3)});
    }
    return ids;
}

/// While Flux tries again, its status no longer names any.
QList<ObjectId> likelyIn(const QList<Product> &inventory)
{
    QList<ObjectId> ids;
    for (const Product &applied : inventory) {
        const GroupKind &type = applied.id.type;
        const bool isReadyAtOnce =
            type.group.endsWith(u".k8s.io")
            || (type.group.isEmpty() && type.kind != u"Pod" && type.kind != u"PersistentVolumeClaim");
        if (!isReadyAtOnce)
            ids.append(applied.id);
    }
    return ids;
}

Task<QList<ObjectId>> workloadsOf(Access access, ObjectId release, StopToken stop)
{
    const QList<GroupKind> kinds{deploymentKind, statefulSetKind, daemonSetKind, jobKind};
    QList<ObjectId> ids;
    for (const GroupKind &type : kinds) {
        const Query query{type, {}, selectorOfRelease(release)};
        ids += (co_await listIds(access, query, stop)).value_or(QList<ObjectId>());
    }
    co_return ids;
}

} // namespace

Task<QList<Node>> findUnready(Cluster *cluster, std::shared_ptr<const FluxObject> failed, StopToken stop)
{
    static const QStringList reasons{u"HealthCheckFailed"_s, u"InstallFailed"_s, u"UpgradeFailed"_s,
                                     u"RollbackFailed"_s};
    const Condition failure = failed ? failed->lastFailure().value_or(Condition()) : Condition();
    if (!reasons.contains(failure.reason) || failed->isRemote)
        co_return QList<Node>();
    const Access access{cluster};
    QList<ObjectId> suspects = namedBy(*failed, failure.message, cluster->discovery().known());
    if (suspects.isEmpty() && failed->ready().status == Condition::Status::Unknown)
        suspects = likelyIn(failed->inventory);
    // Helm fails in many ways that have nothing to do with its workloads.
    static const QRegularExpression timeout(u"deadline exceeded|timed out|timeout"_s);
    if (suspects.isEmpty() && failed->id.type == helmReleaseKind && failure.message.contains(timeout))
        suspects = co_await workloadsOf(access, failed->id, stop);
    suspects = suspects.mid(0, maxSuspects);

    QList<Node> unready;
    for (const ObjectId &id : std::as_const(suspects)) {
        const QJsonObject object = (co_await lookUp(access, id, {}, stop)).value_or(QJsonObject());
        const Health health = healthOf(object, {}, cluster->client().serverTime());
        if (!object.isEmpty() && health.kind != Health::Kind::Current && id != failed->id)
            unready.append({id, State::Failed, u"It is not healthy: %1."_s.arg(forDisplay(health.why))});
    }
    co_return unready;
}

} // namespace Pilothouse::Flux
