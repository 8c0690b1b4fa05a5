#pragma once

#include "core/incidents/investigator.h"
#include "core/kube/kinds/pod.h"
#include "core/kube/watch/store.h"

namespace Pilothouse {
class Reconciler;
} // namespace Pilothouse

namespace Pilothouse::Incidents {

/// Keeps one map of causes across all of a session's controllers.
class Tracer : public QObject
{
    Q_OBJECT

public:
    explicit Tracer(Cluster &cluster);

    /// Call these before start().
    void add(Reconciler &reconciler) { m_reconcilers.append(&reconciler); }
    /// Has its failed rows followed down to workloads and pods.
    void followDown(const Reconciler &reconciler, const UnreadyFinder &finder)
    {
        m_finders.insert(&reconciler, finder);
    }

    /// Starts every controller too. It reads nothing before that.
    void start();
    /// Puts an object on the map even if no controller knows it, in place of the last such one.
    void follow(const ObjectId &id);

    [[nodiscard]] const CauseMap &map() const { return m_map; }
    /// Whether every controller has had its say, well or badly, and the object that is followed is on the map.
    [[nodiscard]] bool isComplete() const { return m_isComplete; }

signals:
    void changed();
    void invalidated();

private:
    void invalidate();
    void followPods(const QList<ObjectId> &ids);
    Task<> keepTracing(StopToken stop);
    Task<QList<Statement>> gather(StopToken stop);
    [[nodiscard]] bool haveAllSettled() const;

    Cluster &m_cluster;
    QList<Reconciler *> m_reconcilers;
    QHash<const Reconciler *, UnreadyFinder> m_finders;
    Investigator m_investigator;
    Store<Pod> m_pods;
    QMap<ObjectId, ConsumerPtr> m_pendingPods; ///< A pod that lacks a Secret never gets further than this.
    ObjectId m_followed;
    CauseMap m_map;
    bool m_isOutdated = false;
    bool m_isComplete = false;
    Scope m_scope;
};

} // namespace Pilothouse::Incidents
