#include "core/incidents/tracer.h"

#include "core/runtime/session.h"

namespace Pilothouse::Incidents {
namespace {

/// For what no watch tells of.
constexpr Duration rereadInterval = 10s;
constexpr Duration shortestRest = 50ms;

} // namespace

Tracer::Tracer(Session &session)
    : m_session(session)
    , m_investigator(session.cluster())
{
}

void Tracer::start()
{
    if (m_pendingPods.notifier())
        return;
    // A pod that lacks a Secret never gets further than this.
    m_pendingPods = m_session.cluster().watch<Consumer>({.type = podKind, .fieldSelector = u"status.phase=Pending"_s});
    connect(m_pendingPods.notifier(), &UntypedStore::changed, this, &Tracer::invalidate);
    connect(m_pendingPods.notifier(), &UntypedStore::statusChanged, this, &Tracer::invalidate);
    for (Reconciler *reconciler : m_session.mainReconcilers()) {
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

bool Tracer::haveAllSettled() const
{
    const auto hasSettled = [](const Reconciler *reconciler) { return reconciler->isSettled(); };
    return !m_pendingPods.status().isLoading() && std::ranges::all_of(m_session.mainReconcilers(), hasSettled);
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
    QList<std::pair<Node, Controller *>> failures;
    bool knowsFollowed = m_followed.name.isEmpty();
    for (Reconciler *reconciler : m_session.mainReconcilers()) {
        for (const Decision &row : reconciler->rows()) {
            statements.append({row, row.products, row.uid});
            knowsFollowed = knowsFollowed || (row.id == m_followed && row.id.type != podKind);
            if (row.state == State::Failed && reconciler->info().followsFailuresDown)
                failures.emplaceBack(row, &reconciler->controller());
        }
    }

    // Sorted, so that the same ones are followed each time if there are too many.
    std::ranges::sort(failures, {}, [](const auto &entry) { return entry.first.id; });
    for (const std::pair<Node, Controller *> &entry : std::as_const(failures))
        statements += co_await m_investigator.followDown(entry.second, entry.first, stop);
    const QList<ConsumerPtr> pending = m_pendingPods.all();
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
