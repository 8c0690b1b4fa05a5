#include "controllers/kustomizations/render/jobs.h"

#include <QFutureWatcher>
#include <QPromise>

namespace Pilothouse::Flux {
namespace {

/// The builds of one lot may share a process. Beyond this that saves little more.
constexpr qsizetype largestLotOfBuilds = 48;
/// The releases of one lot share a copy of their chart.
constexpr qsizetype largestLotOfReleases = 5;

/// Enough lots to keep every core busy to the end.
template<typename AnyJob>
QList<KeyedJobs<AnyJob>> dealtOut(const KeyedJobs<AnyJob> &jobs, qsizetype cores, qsizetype largestLot)
{
    const qsizetype lotsPerCore = 1 + (jobs.size() / (cores * largestLot));
    QList<KeyedJobs<AnyJob>> lots(std::min(jobs.size(), cores * lotsPerCore));
    for (qsizetype i = 0; i < jobs.size(); ++i)
        lots[i % lots.size()].append(jobs[i]);
    return lots;
}

} // namespace

Jobs::Jobs(std::shared_ptr<Builder> builder, std::shared_ptr<OutputCache> cache, SourceFetcher &fetcher,
           QThreadPool &pool, const StopToken &stop)
    : m_builder(std::move(builder))
    , m_cache(std::move(cache))
    , m_fetcher(fetcher)
    , m_pool(pool)
    , m_fetches(fetcher.recent())
    , m_scope(stop)
{
}

template<typename AnyJob>
KeyedJobs<AnyJob> Jobs::takeNew(KeyedJobs<AnyJob> wanted)
{
    wanted.removeIf([this](const auto &keyed) { return m_started.contains(keyed.first); });
    for (const auto &[key, job] : std::as_const(wanted))
        m_started.insert(key);
    return wanted;
}

template<typename AnyJob, typename Run>
void Jobs::startLot(const KeyedJobs<AnyJob> &lot, Run run)
{
    QByteArrayList keys;
    QList<AnyJob> jobs;
    for (const auto &[key, job] : lot) {
        keys.append(key);
        jobs.append(job);
    }
    const auto promise = std::make_shared<QPromise<OutputPtr>>();
    auto *watcher = new QFutureWatcher<OutputPtr>(&m_context);
    QObject::connect(watcher, &QFutureWatcherBase::resultReadyAt, watcher, [this, watcher, keys](int index) {
        m_outputs.insert(keys[index], watcher->resultAt(index));
        wakeSoon();
    });
    watcher->setFuture(promise->future());
    m_pool.start([run, jobs, promise, cache = m_cache, stop = m_scope.token()] {
        const Deliver deliver = [&](qsizetype index, Output output) {
            const auto shared = std::make_shared<const Output>(std::move(output));
            if (!stop.stop_requested())
                cache->keep(jobs[index], shared);
            promise->addResult(shared, static_cast<int>(index));
        };
        promise->start();
        run(jobs, deliver, stop);
        promise->finish();
    });
}

void Jobs::start(const Backlog &wanted)
{
    for (const Remote &remote : wanted.remotes - m_asked) {
        m_asked.insert(remote);
        fetch(remote, m_scope.token());
    }
    if (onFetch && m_answered < m_asked.size())
        onFetch(m_answered, m_asked.size());
    const auto expand = [shows = m_builder->options().showsSecrets](const QList<SetJob> &jobs, const Deliver &deliver,
                                                                    const StopToken &stop) {
        deliver(0, expandSet(jobs.first(), shows, stop));
    };
    for (const auto &set : takeNew(wanted.sets))
        startLot(KeyedJobs<SetJob>{set}, expand);
    startBuilds(takeNew(wanted.builds));
    startReleases(takeNew(wanted.releases));
}

void Jobs::startBuilds(const KeyedJobs<Job> &builds)
{
    for (const KeyedJobs<Job> &lot : dealtOut(builds, m_pool.maxThreadCount(), largestLotOfBuilds))
        startLot(lot, std::bind_front(&Builder::render, m_builder));
}

void Jobs::startReleases(const KeyedJobs<ReleaseJob> &releases)
{
    QMap<QByteArray, KeyedJobs<ReleaseJob>> byChart;
    for (const auto &keyed : releases)
        byChart[keyed.second.chart->digest].append(keyed);
    for (const KeyedJobs<ReleaseJob> &ofOneChart : std::as_const(byChart)) {
        for (const KeyedJobs<ReleaseJob> &lot : dealtOut(ofOneChart, m_pool.maxThreadCount(), largestLotOfReleases))
            startLot(lot, std::bind_front(renderReleases, m_builder));
    }
}

Task<> Jobs::fetch(Remote remote, StopToken stop)
{
    Result<Fetched> fetched = co_await m_fetcher.fetch(remote, stop);
    if (stop.stop_requested())
        co_return;
    // Otherwise it would be awaited for ever.
    if (!fetched && isAwaited(fetched.error()))
        fetched.error().kind = Error::Kind::Unreachable;
    m_fetches.insert(remote, fetched);
    ++m_answered;
    if (onFetch)
        onFetch(m_answered, m_asked.size());
    wakeSoon();
}

Task<bool> Jobs::advance(qsizetype known, Duration interval, QDeadlineTimer latest, StopToken stop)
{
    const QDeadlineTimer deadline(interval);
    const auto isRunningDry = [this] { return m_started.size() - m_outputs.size() <= m_pool.maxThreadCount(); };
    while (!stop.stop_requested() && !latest.hasExpired()
           && (endedCount() == known || (!isRunningDry() && !deadline.hasExpired()))) {
        Wakeup wakeup(stop);
        m_waiter = &wakeup;
        if (!latest.isForever())
            Clock::system().callAfter(Duration(latest.remainingTime()), wakeup.context(), [this] { wakeSoon(); });
        co_await wakeup;
        m_waiter = nullptr;
    }
    co_return !stop.stop_requested();
}

void Jobs::wakeSoon()
{
    const auto wake = [this] {
        if (m_waiter)
            m_waiter->wake();
    };
    // Queued, because the render may end there, and take the caller with it.
    QMetaObject::invokeMethod(&m_context, wake, Qt::QueuedConnection);
}

} // namespace Pilothouse::Flux
