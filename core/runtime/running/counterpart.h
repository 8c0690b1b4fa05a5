#pragma once

#include "core/kube/kinds/lease.h"
#include "core/kube/watch/store.h"

namespace Pilothouse {

/// Whether the cluster runs its own controller for the objects that one of ours looks after.
enum class Presence { Unknown, Alive, Absent };

/// Looks for a counterpart by the Lease that it renews and, if it has a well-known name, by its Deployment.
class CounterpartWatch : public QObject
{
    Q_OBJECT

public:
    struct Signs
    {
        QString leasePrefix;
        QString usualNamespace; ///< It counts as absent only if we can see this one.
        QString deploymentName = {};
    };

    CounterpartWatch(Cluster &cluster, Signs signs);

    [[nodiscard]] bool isLoading() const { return m_isLoading; }
    [[nodiscard]] Presence presence() const { return m_presence; }

    /// Whether its Lease or its Deployment exists at all, running or not.
    [[nodiscard]] bool hasTrace() const;

signals:
    void changed();

private:
    struct Deployment : Object
    {
        Deployment(const GroupKind &type, const QJsonObject &json);
        bool isRunning;
    };

    void update();
    [[nodiscard]] QList<Store<Lease>::Ptr> heldLeases() const;
    Task<> confirmExpiry(Lease lease, StopToken stop);
    [[nodiscard]] bool isBeingRenewed(const Lease &lease) const;
    Task<> followTime(StopToken stop);

    Cluster &m_cluster;
    Signs m_signs;
    Store<Lease> m_leases;
    Store<Deployment> m_deployments;
    bool m_isLoading = true;
    Presence m_presence = Presence::Unknown;
    bool m_isConfirming = false;
    QSet<QString> m_expiredVersions;
    Scope m_scope;
};

} // namespace Pilothouse
