#pragma once

#include "controllers/kustomizations/fetch/fetcher.h"
#include "controllers/kustomizations/survey/survey.h"
#include <QDeadlineTimer>

class QThreadPool;

namespace Pilothouse::Flux {

/// The builds, charts, sets and fetches of one render. They are stopped when it goes.
class Jobs
{
public:
    /// Is told how many fetches have ended, and how many there are so far.
    using FetchHandler = std::function<void(qsizetype, qsizetype)>;

    /// Each output is also left in \a cache.
    Jobs(std::shared_ptr<Builder> builder, std::shared_ptr<OutputCache> cache, SourceFetcher &fetcher,
         QThreadPool &pool, const StopToken &stop);

    [[nodiscard]] const Outputs &outputs() const { return m_outputs; }
    [[nodiscard]] const Fetches &fetches() const { return m_fetches; }
    [[nodiscard]] qsizetype endedCount() const { return m_outputs.size() + m_fetches.size(); }

    /// Starts those that are new.
    void start(const Backlog &wanted);
    /// Returns once more than \a known have ended, and either a core is about to idle or \a interval is up.
    /// At \a latest it returns in any case.
    Task<bool> advance(qsizetype known, Duration interval, QDeadlineTimer latest, StopToken stop);

    FetchHandler onFetch;

private:
    using Deliver = std::function<void(qsizetype, Output)>;

    template<typename AnyJob>
    KeyedJobs<AnyJob> takeNew(KeyedJobs<AnyJob> wanted);
    /// The jobs of a lot run in turn, on one thread.
    template<typename AnyJob, typename Run>
    void startLot(const KeyedJobs<AnyJob> &lot, Run run);
    void startBuilds(const KeyedJobs<Job> &builds);
    void startReleases(const KeyedJobs<ReleaseJob> &releases);
    Task<> fetch(Remote remote, StopToken stop);
    void wakeSoon();

    std::shared_ptr<Builder> m_builder;
    std::shared_ptr<OutputCache> m_cache;
    SourceFetcher &m_fetcher;
    QThreadPool &m_pool;
    QSet<QByteArray> m_started;
    Outputs m_outputs;
    QSet<Remote> m_asked;
    qsizetype m_answered = 0;
    Fetches m_fetches;
    Wakeup *m_waiter = nullptr;
    QObject m_context;
    Scope m_scope;
};

} // namespace Pilothouse::Flux
