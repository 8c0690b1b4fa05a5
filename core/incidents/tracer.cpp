#include "core/incidents/tracer.h"

#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"
#include "core/runtime/running/reconciler.h"

namespace Pilothouse::Incidents {
namespace {

/// For what no watch tells of.
constexpr Duration rereadInterval = 10s;
constexpr Duration shortestRest = 50ms;

} // namespace

Tracer::Tracer(Cluster &cluster)
    : m_cluster(cluster)
    , m_investigator(cluster)
{
}

void Tracer::start()
{
    if (m_pods.notifier())
        return;
    m_pods = m_cluster.watch<Pod>({podKind});
    connect(m_pods.notifier(), &UntypedStore::changed, this, &Tracer::followPods);
    connect(m_pods.notifier(), &UntypedStore::statusChanged, this, &Tracer::invalidate);
    followPods(m_pods.ids());
    for (Reconciler *reconciler : std::as_const(m_reconcilers)) {
        connect(reconciler, &Reconciler::statusChanged, this, &Tracer::invalidate);
        connect(reconciler, &Reconciler::rowsChanged, this, &Tracer::invalidate);
        reconciler->start();
    }
    keepTracing(m_scope.token());
}

void Tracer::follow(const ObjectId &id)
{
    m_followed = id;
    m_isComplete = false;
    invalidate();
}

void Tracer::invalidate()
{
    if (!std::exchange(m_isOutdated, true))
        emit invalidated();
}

void Tracer::followPods(const QList<ObjectId> &ids)
{
    for (const ObjectId &id : ids) {
        const PodPtr pod = m_pods.find(id);
        const bool isPending = pod && pod->pending;
        if (isPending)
            m_pendingPods.insert(id, pod->pending);
        if (isPending || m_pendingPods.remove(id) > 0)
            invalidate();
    }
}

bool Tracer::haveAllSettled() const
{
    const auto hasSettled = [](const Reconciler *reconciler) { return reconciler->isSettled(); };
    return !m_pods.status().isLoading() && std::ranges::all_of(m_reconcilers, hasSettled);
}

Task<> Tracer::keepTracing(StopToken stop)
{
    Clock &clock = Clock::system();
    Instant nextReread;
    while (!stop.stop_requested()) {
        if (clock.steady() >= nextReread) {
            m_investigator.forget();
            nextReread = clock.steady() + rereadInterval;
        }
        m_isOutdated = false;
        const bool hadSettled = haveAllSettled();
        const ObjectId followed = m_followed;
        const QList<Statement> statements = co_await gather(stop);

        const Instant began = clock.steady();
        const auto join = [statements] { return CauseMap(statements); };
        const std::optional<CauseMap> map = co_await onWorker(join, stop);
        if (!map)
            co_return;
        m_map = *map;
        m_isComplete = (m_isComplete || hadSettled) && followed == m_followed;
        emit changed();

        // However large and busy the cluster is, joining takes a small share of a core.
        const auto spent = std::chrono::duration_cast<Duration>(clock.steady() - began);
        co_await sleepFor(clock, std::max(shortestRest, spent * 10), stop);
        Scope idle(stop);
        idle.stopAfter(clock, rereadInterval);
        co_await until(this, &Tracer::invalidated, [this] { return m_isOutdated; }, idle.token());
    }
}

Task<QList<Statement>> Tracer::gather(StopToken stop)
{
    QList<Statement> statements;
    QList<std::pair<Node, UnreadyFinder>> failures;
    bool knowsFollowed = m_followed.name.isEmpty();
    for (Reconciler *reconciler : std::as_const(m_reconcilers)) {
        for (const Decision &row : reconciler->rows()) {
            statements.append({row, row.products, row.uid});
            knowsFollowed = knowsFollowed || (row.id == m_followed && row.id.type != podKind);
            if (row.state == State::Failed && m_finders.contains(reconciler))
                failures.emplaceBack(row, m_finders.value(reconciler));
        }
    }

    // Sorted, so that the same ones are followed each time if there are too many.
    std::ranges::sort(failures, {}, [](const auto &entry) { return entry.first.id; });
    for (const std::pair<Node, UnreadyFinder> &entry : std::as_const(failures))
        statements += co_await m_investigator.followDown(entry.second, entry.first, stop);
    const QList<ConsumerPtr> pending = m_pendingPods.values();
    for (const ConsumerPtr &pod : pending) {
        const QList<Statement> found = co_await m_investigator.examinePod(pod, stop);
        if (!found.first().links.isEmpty())
            statements += found;
    }
    if (!knowsFollowed) {
        const Node unknown{m_followed, State::Skipped, u"Nothing is known against it."_s};
        QList<Statement> found = co_await m_investigator.examine(unknown, stop);
        found.first().isLastResort = found.first().state == State::Skipped;
        statements += found;
    }
    co_return statements;
}

} // namespace Pilothouse::Incidents
