#include "controllers/kustomizations/unready.h"

#include "controllers/kustomizations/apply/access.h"
#include "controllers/kustomizations/apply/health.h"
#include "core/runtime/masking.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

constexpr qsizetype maxSuspects = 20;

/// Flux writes "Deployment/shop/web status: 'InProgress'", and a local apply "Deployment/shop/web (…)". Neither gives
/// the group, so the inventory is asked first.
QList<ObjectId> namedBy(const FluxObject &failed, const QList<ApiResource> &served)
{
    static const QRegularExpression mention(uR"(\b([A-Z]\w+)/(?:([a-z0-9-]+)/)?([a-z0-9.:-]+) (?:status: |\())"_s);
    QList<ObjectId> ids;
    for (const QRegularExpressionMatch &match : mention.globalMatch(failed.ready().message)) {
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

Task<QList<ObjectId>> workloadsOf(Access access, ObjectId release, StopToken stop)
{
    const QList<GroupKind> kinds{{u"apps"_s, u"Deployment"_s},
                                 {u"apps"_s, u"StatefulSet"_s},
                                 {u"apps"_s, u"DaemonSet"_s},
                                 {u"batch"_s, u"Job"_s}};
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
    if (!failed || failed->isRemote || !reasons.contains(failed->ready().reason))
        co_return QList<Node>();
    const Access access{cluster};
    QList<ObjectId> suspects = namedBy(*failed, cluster->discovery().known());
    // Helm fails in many ways that have nothing to do with its workloads.
    static const QRegularExpression timeout(u"deadline exceeded|timed out|timeout"_s);
    if (suspects.isEmpty() && failed->id.type == helmReleaseKind && failed->ready().message.contains(timeout))
        suspects = co_await workloadsOf(access, failed->id, stop);
    suspects = suspects.mid(0, maxSuspects);

    QList<Node> unready;
    for (const ObjectId &id : std::as_const(suspects)) {
        const QJsonObject object = (co_await lookUp(access, id, {}, stop)).value_or(QJsonObject());
        const Health health = healthOf(object, {}, cluster->client().serverTime());
        if (!object.isEmpty() && health.kind != Health::Kind::Current && id != failed->id)
            unready.append({id, State::Failed, u"It is not healthy: %1."_s.arg(withoutUrlCredentials(health.why))});
    }
    co_return unready;
}

} // namespace Pilothouse::Flux
