#pragma once

#include "core/incidents/investigator.h"
#include "core/kube/store.h"

namespace Pilothouse {
class Reconciler;
class Session;
} // namespace Pilothouse

namespace Pilothouse::Incidents {

/// Keeps one map of causes across all of a session's controllers.
class Tracer : public QObject
{
    Q_OBJECT

public:
    explicit Tracer(Session &session);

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
    Task<> keepTracing(StopToken stop);
    Task<QList<Statement>> gather(StopToken stop);
    [[nodiscard]] bool haveAllSettled() const;

    Session &m_session;
    Investigator m_investigator;
    Store<Consumer> m_pendingPods;
    ObjectId m_followed;
    CauseMap m_map;
    bool m_isOutdated = false;
    bool m_isComplete = false;
    Scope m_scope;
};

} // namespace Pilothouse::Incidents
