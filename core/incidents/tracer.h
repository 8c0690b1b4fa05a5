#pragma once

#include "core/incidents/deduction.h"

namespace Pilothouse {
class Reconciler;
} // namespace Pilothouse

namespace Pilothouse::Incidents {

/// Names the objects whose trouble would explain why a row has failed.
using SuspectFinder = std::function<Task<QList<Suspect>>(ObjectId row, const Watched *watched, StopToken stop)>;

/// Keeps one map of causes across all of a session's controllers, and the kinds that none of them owns.
class Tracer : public QObject
{
    Q_OBJECT

public:
    explicit Tracer(Cluster &cluster);

    /// Call these before start().
    void add(Reconciler &reconciler) { m_reconcilers.append(&reconciler); }
    /// Has its failed rows followed further.
    void followDown(const Reconciler &reconciler, const SuspectFinder &finder)
    {
        m_finders.insert(&reconciler, finder);
    }

    /// Starts every controller too. It reads nothing before that.
    void start();
    /// Likewise, but it leaves out the controllers that nobody has started.
    void startWithRunningControllers();
    /// Puts an object on the map even if no controller knows it, in place of the last such one.
    void follow(const ObjectId &id);

    /// What those objects say of themselves now.
    Task<Sightings> lookAt(QList<ObjectId> ids, StopToken stop);

    [[nodiscard]] const CauseMap &map() const { return m_map; }
    /// Whether every controller has had its say, well or badly, and the object that is followed is on the map.
    [[nodiscard]] bool isComplete() const { return m_isComplete; }
    /// The kinds in which trouble would go unseen.
    [[nodiscard]] QStringList unreadKinds() const { return m_watched.unreadKinds(); }

signals:
    void changed();
    void invalidated();

private:
    void invalidate();
    Task<> keepTracing(StopToken stop);
    Task<Inquiry> inquire(StopToken stop);
    [[nodiscard]] QList<Statement> statementsOfControllers() const;
    [[nodiscard]] bool haveAllSettled() const;

    Cluster &m_cluster;
    QList<Reconciler *> m_reconcilers;
    QHash<const Reconciler *, SuspectFinder> m_finders;
    Watched m_watched;
    Evidence m_evidence;
    ObjectId m_followed;
    CauseMap m_map;
    bool m_isOutdated = false;
    bool m_isComplete = false;
    Scope m_scope;
};

} // namespace Pilothouse::Incidents
