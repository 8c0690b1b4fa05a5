#include "core/runtime/running/counterpart.h"

#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"

namespace Pilothouse {
namespace {

/// For the difference between the clocks of the API server and of the counterpart's node.
constexpr auto clockSlack = 5s;

} // namespace

CounterpartWatch::Deployment::Deployment(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , isRunning(json[u"status"][u"readyReplicas"].toInt() > 0)
{
}

CounterpartWatch::CounterpartWatch(Cluster &cluster, Signs signs)
    : m_cluster(cluster)
    , m_signs(std::move(signs))
    // Every node renews a Lease of its own, which on a large cluster would be most of our traffic.
    , m_leases(
          cluster.watch<Lease>({.type = Lease::groupKind(),
                                .namespaceName = cluster.client().isEconomising() ? m_signs.usualNamespace : QString(),
                                .fieldSelector = u"metadata.namespace!=kube-node-lease"_s}))
{
    if (!m_signs.deploymentName.isEmpty()) {
        const QString selector = fieldEquals(u"metadata.name"_s, m_signs.deploymentName);
        m_deployments = cluster.watch<Deployment>({.type = deploymentKind, .fieldSelector = selector});
    }
    for (const UntypedStore *store : {m_leases.notifier(), m_deployments.notifier()}) {
        if (store) {
            connect(store, &UntypedStore::changed, this, &CounterpartWatch::update);
            connect(store, &UntypedStore::statusChanged, this, &CounterpartWatch::update);
        }
    }
    followTime(m_scope.token());
}

void CounterpartWatch::update()
{
    QList<FeedStatus> statuses{m_leases.status()};
    if (m_deployments.notifier())
        statuses.append(m_deployments.status());
    const auto showsAll = [this](const FeedStatus &status) {
        return status.isLive() && status.sees(m_signs.usualNamespace);
    };

    Presence presence = std::ranges::all_of(statuses, showsAll) ? Presence::Absent : Presence::Unknown;
    if (std::ranges::any_of(m_deployments.all(), &Deployment::isRunning))
        presence = Presence::Alive;
    for (const auto &lease : heldLeases()) {
        const bool seemsExpired = !isBeingRenewed(*lease);
        // A stalled watch looks just like a Lease that is no longer renewed, so only a fresh read may end a life.
        const bool isInDoubt =
            seemsExpired && m_presence == Presence::Alive && !m_expiredVersions.contains(lease->resourceVersion);
        if (isInDoubt && !m_isConfirming)
            confirmExpiry(*lease, m_scope.token());
        if (isInDoubt || !seemsExpired)
            presence = Presence::Alive;
    }
    const bool isLoading = std::ranges::any_of(statuses, &FeedStatus::isLoading);
    if (presence == m_presence && isLoading == m_isLoading)
        return;
    m_presence = presence;
    m_isLoading = isLoading;
    emit changed();
}

bool CounterpartWatch::hasTrace() const
{
    return !heldLeases().isEmpty() || !m_deployments.ids().isEmpty();
}

QList<Store<Lease>::Ptr> CounterpartWatch::heldLeases() const
{
    QList<Store<Lease>::Ptr> leases = m_leases.all();
    leases.removeIf([this](const auto &lease) {
        return !lease->id.name.startsWith(m_signs.leasePrefix) || lease->holder.isEmpty();
    });
    return leases;
}

/// The next update() acts on the answer.
Task<> CounterpartWatch::confirmExpiry(Lease lease, StopToken stop)
{
    m_isConfirming = true;
    const Result<QJsonObject> stored = co_await m_cluster.fetch(lease.id, stop);
    m_isConfirming = false;
    const bool cannotBeRead = failedWith(stored, Error::Kind::NotFound) || failedWith(stored, Error::Kind::Forbidden);
    if (cannotBeRead || (stored && Object(lease.id.type, *stored).resourceVersion == lease.resourceVersion))
        m_expiredVersions.insert(lease.resourceVersion);
}

bool CounterpartWatch::isBeingRenewed(const Lease &lease) const
{
    // Unlike an election, this must answer at once, and so has to go by the timestamp.
    return lease.renewed.isValid() && m_cluster.client().serverTime() - lease.renewed < lease.duration + clockSlack;
}

Task<> CounterpartWatch::followTime(StopToken stop)
{
    // A Lease runs out without any event.
    do {
        update();
    } while (co_await sleepFor(m_cluster.client().clock(), 2s, stop));
}

} // namespace Pilothouse
