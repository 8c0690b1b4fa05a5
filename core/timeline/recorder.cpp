#include "core/timeline/recorder.h"

#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"
#include "core/runtime/running/reconciler.h"
#include "core/settings/settings.h"

namespace Pilothouse::Timeline {

namespace {

constexpr Duration savingInterval = 1s;
/// How much of the watched time a kill may lose.
constexpr Duration heartbeat = 20s;

size_t fingerprintOf(const Moment &moment)
{
    return qHashMulti(0, moment.object, std::to_underlying(moment.kind), moment.key, moment.text);
}

QList<Moment> writesTo(const QString &server, const QString &folder, const QDateTime &since)
{
    QList<Moment> writes;
    for (const JournalEntry &entry : Journal::read(folder).entries) {
        const bool isBookkeeping = entry.target.startsWith(u"Event/") || entry.target.startsWith(u"Lease/");
        if (entry.server == server && entry.time >= since && !entry.isConflict && !isBookkeeping)
            writes.append(momentOf(entry));
    }
    return writes;
}

} // namespace

Recorder::Recorder(Cluster &cluster, Incidents::Tracer &tracer, const QList<Reconciler *> &reconcilers,
                   Journal &journal, Clock &clock)
    : m_cluster(cluster)
    , m_tracer(tracer)
    , m_reconcilers(reconcilers)
    , m_journal(journal)
    , m_clock(clock)
{
}

void Recorder::enable()
{
    if (std::exchange(m_isEnabled, true))
        return;
    connect(&m_tracer, &Incidents::Tracer::changed, this, &Recorder::noteStates);
    connect(&m_journal, &Journal::recorded, this, &Recorder::recorded);
    keepRecording(m_scope.token());
}

Task<Recorder::Excerpt> Recorder::read(Duration reach, Filter isWanted, StopToken stop)
{
    enable();
    m_tracer.start();
    if (!co_await until(this, &Recorder::recorded, [this] { return m_hasCaughtUp; }, stop))
        co_return Excerpt();

    const QDateTime now = m_clock.now();
    // Without the file there is still what the cluster remembers.
    const Archive::Contents unstored{m_outcome ? QList<Moment>() : rememberedByCluster(), {}};
    const auto gather = [stored = archive(), unstored, outcome = m_outcome, since = now.addDuration(-reach), now,
                         server = m_cluster.config().server.toString(), folder = m_journal.folder(), isWanted] {
        const Result<Archive::Contents> contents = outcome.and_then([&] { return stored.read(since); });
        const auto [moments, watched] = contents.value_or(unstored);
        QList<Moment> wanted = moments + writesTo(server, folder, since);
        wanted.removeIf([&](const Moment &moment) { return moment.time < since || !isWanted(moment); });
        wanted += gapsIn(watched, since, now);
        std::ranges::stable_sort(wanted, std::greater(), &Moment::time);
        return Excerpt{wanted.mid(0, Excerpt::mostMoments),
                       std::max<qsizetype>(0, wanted.size() - Excerpt::mostMoments),
                       contents ? QString() : u"Nothing is kept. "_s + contents.error().text()};
    };
    co_return (co_await onWorker(gather, stop)).value_or(Excerpt());
}

Task<> Recorder::keepRecording(StopToken stop)
{
    if (!co_await until(&m_tracer, &Incidents::Tracer::changed, [this] { return m_tracer.isComplete(); }, stop))
        co_return;
    noteStates();
    const auto follow = [this](const UntypedStore *store) {
        connect(store, &UntypedStore::changed, this, [this] { m_hasNews = true; });
    };
    m_warnings = m_cluster.watch<Event>({.type = eventKind, .fieldSelector = u"type=Warning"_s});
    follow(m_warnings.notifier());
    for (const GroupKind &type : {replicaSetKind, GroupKind{replicaSetKind.group, u"ControllerRevision"_s}})
        follow(m_revisions.emplaceBack(m_cluster.watch<WorkloadRevision>({.type = type, .metadataOnly = true}))
                   .notifier());

    QSet<size_t> saved;
    QDateTime lastSaved;
    while (co_await sleepFor(Clock::system(), m_hasCaughtUp ? savingInterval : 20ms, stop)) {
        if (std::ranges::any_of(feeds(), &FeedStatus::isLoading))
            continue;
        extendPeriod();
        QList<Moment> fresh = std::exchange(m_changes, {});
        if (std::exchange(m_hasNews, false)) {
            const QSet<size_t> before = std::exchange(saved, {});
            for (const Moment &moment : rememberedByCluster()) {
                if (!before.contains(*saved.insert(fingerprintOf(moment))))
                    fresh.append(moment);
            }
        }
        if (fresh.isEmpty() && m_hasCaughtUp && m_period.end < lastSaved + heartbeat)
            continue;

        lastSaved = m_period.end;
        const auto save = [stored = archive(), fresh, period = m_period] { return stored.add(fresh, period); };
        const std::optional<Result<>> outcome = co_await onWorker(save, stop);
        if (!outcome)
            co_return;
        m_outcome = *outcome;
        if (!m_outcome)
            saved.clear();
        if (!std::exchange(m_hasCaughtUp, true) || !fresh.isEmpty())
            emit recorded();
    }
}

void Recorder::noteStates()
{
    m_hasNews = true;
    // What a controller finds as it starts has not changed just then.
    const qsizetype started = std::ranges::count_if(m_reconcilers, &Reconciler::isStarted);
    if (std::exchange(m_startedCount, started) != started)
        m_trouble.reset();
    if (!m_tracer.isComplete())
        return;
    if (m_trouble)
        m_changes += changesOfState(*m_trouble, m_tracer.map().graph(), m_clock.now());
    m_trouble = troubleIn(m_tracer.map().graph());
}

QList<Moment> Recorder::rememberedByCluster() const
{
    QList<Moment> moments;
    for (const Reconciler *reconciler : m_reconcilers)
        moments += reconciler->controller().moments();
    for (const auto &warning : m_warnings.all())
        moments.append(momentOf(*warning));
    for (const Store<WorkloadRevision> &store : m_revisions) {
        for (const auto &revision : store.all())
            moments.append(momentOf(*revision));
    }
    moments.removeIf([](const Moment &moment) { return moment.object.name.isEmpty() || !moment.time.isValid(); });
    return moments;
}

QList<FeedStatus> Recorder::feeds() const
{
    QList<FeedStatus> all{m_warnings.status()};
    for (const Store<WorkloadRevision> &store : m_revisions)
        all.append(store.status());
    return all;
}

void Recorder::extendPeriod()
{
    const auto isCutOff = [](const FeedStatus &feed) {
        return !feed.isLive() && feed.state != FeedStatus::State::Forbidden;
    };
    const QDateTime now = m_clock.now();
    const bool hasSlept = m_period.end + heartbeat < now;
    if (std::ranges::any_of(feeds(), isCutOff))
        m_period.start = {};
    else if (!m_period.start.isValid() || hasSlept)
        m_period.start = now;
    m_period.end = now;
}

Archive Recorder::archive() const
{
    const ClusterKey key = ClusterKey::of(m_cluster.config());
    return {m_journal.folder(), key.server + u' ' + key.fingerprint.left(16)};
}

} // namespace Pilothouse::Timeline
