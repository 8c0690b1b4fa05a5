#pragma once

#include "controllers/dockercfg/planning/diagnosis.h"
#include "core/graph/relation.h"
#include "core/kube/watch/store.h"

namespace Pilothouse::Dockercfg {

/// The pods that may yet pull an image: which Secrets each uses, and which of them are failing to.
class PodWatch : public QObject
{
    Q_OBJECT

public:
    PodWatch(Cluster &cluster, Clock &clock);

    /// Call it once the signals are connected: another reader may have loaded the pods already.
    void catchUp();
    [[nodiscard]] FeedStatus status() const { return m_pods.status(); }
    [[nodiscard]] PodPtr find(const ObjectId &id) const;
    /// Sorted.
    [[nodiscard]] QList<ObjectId> usersOf(const ObjectId &secret) const;
    [[nodiscard]] QList<ObjectId> failing() const { return m_accounts.sources(); }
    [[nodiscard]] QList<ObjectId> failingOf(const ObjectId &account) const { return m_accounts.sourcesOf(account); }

    /// One entry for each Secret that the pod names. They are read by name, and remembered for a few seconds.
    Task<Result<QList<Coverage>>> coverageOf(PodPtr pod, StopToken stop);
    void forgetCoverage(const ObjectId &secret) { m_coverage.remove(secret); }

signals:
    /// These are failing to pull, or were.
    void failuresChanged(const QList<Pilothouse::ObjectId> &ids);
    /// The status, or who uses which Secret.
    void changed();

private:
    void follow(const QList<ObjectId> &ids);

    Cluster &m_cluster;
    Clock &m_clock;
    Store<Pod> m_pods;
    Relation m_secrets;
    Relation m_accounts; ///< Of the failing ones only.
    QHash<ObjectId, Coverage> m_coverage;
    Instant m_coverageExpiry;
};

} // namespace Pilothouse::Dockercfg
