#pragma once

#include "core/incidents/tracer.h"
#include "core/timeline/story.h"
#include "core/timeline/traces.h"

namespace Pilothouse::Timeline {

/// Keeps one cluster's timeline, from the time that its tracer runs.
class Recorder : public QObject
{
    Q_OBJECT

public:
    /// The latest first.
    struct Excerpt
    {
        static constexpr qsizetype mostMoments = 2000;

        QList<Moment> moments = {};
        qsizetype leftOut = 0;
        QString caveat = {};
    };
    using Filter = std::function<bool(const Moment &)>;

    Recorder(Cluster &cluster, Incidents::Tracer &tracer, const QList<Reconciler *> &reconcilers, Journal &journal,
             Clock &clock);

    /// It starts no watch until the tracer does, and so costs a window that never needs that nothing.
    void enable();
    /// Starts the tracer if need be, and waits until what the cluster remembers is in. Our own writes come from the
    /// journal. \a isWanted runs on a worker, and is not asked about the gaps.
    Task<Excerpt> read(Duration reach, Filter isWanted, StopToken stop);

signals:
    /// There is more to read.
    void recorded();

private:
    Task<> keepRecording(StopToken stop);
    void noteStates();
    [[nodiscard]] QList<Moment> rememberedByCluster() const;
    [[nodiscard]] QList<FeedStatus> feeds() const;
    void extendPeriod();
    [[nodiscard]] Archive archive() const;

    Cluster &m_cluster;
    Incidents::Tracer &m_tracer;
    const QList<Reconciler *> &m_reconcilers;
    Journal &m_journal;
    Clock &m_clock;
    Store<Event> m_warnings;
    QList<Store<WorkloadRevision>> m_revisions;
    std::optional<QHash<ObjectId, State>> m_trouble;
    qsizetype m_startedCount = 0;
    QList<Moment> m_changes;
    Period m_period;
    Result<> m_outcome;
    bool m_isEnabled = false;
    bool m_hasNews = true;
    bool m_hasCaughtUp = false;
    Scope m_scope;
};

} // namespace Pilothouse::Timeline
