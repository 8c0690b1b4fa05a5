#include "core/incidents/tracer.h"

#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"
#include "core/runtime/running/reconciler.h"

namespace Pilothouse::Incidents {
namespace {

/// For what no watch tells of.
constexpr Duration rereadInterval = 10s;
constexpr Duration shortestRest = 50ms;

QDateTime failingSince(const Decision &row)
{
    QDateTime since;
    for (const Condition &condition : isFailing(row.state) ? row.conditions : QList<Condition>()) {
        if (condition.status == Condition::Status::False && (!since.isValid() || condition.type == u"Ready"))
            since = condition.lastTransition;
    }
    return since;
}

/// A claim may wait for its first pod for ever, and a pod that has ended has been replaced or given up.
bool countsByItself(const Finding &finding)
{
    return !finding.isOver && (finding.id.type != persistentVolumeClaimKind || finding.deleting);
}

} // namespace

Tracer::Tracer(Cluster &cluster)
    : m_cluster(cluster)
    , m_watched(cluster)
    , m_evidence(cluster, m_watched)
{
}

void Tracer::start()
{
    for (Reconciler *reconciler : std::as_const(m_reconcilers)) {
        m_isComplete = m_isComplete && reconciler->isStarted();
        reconciler->start();
    }
    startWithRunningControllers();
}

void Tracer::startWithRunningControllers()
{
    if (m_watched.isStarted())
        return;
    connect(&m_watched, &Watched::changed, this, &Tracer::invalidate);
    m_watched.start();
    for (const Reconciler *reconciler : std::as_const(m_reconcilers)) {
        connect(reconciler, &Reconciler::statusChanged, this, &Tracer::invalidate);
        connect(reconciler, &Reconciler::rowsChanged, this, &Tracer::invalidate);
    }
    keepTracing(m_scope.token());
}

Task<Sightings> Tracer::lookAt(QList<ObjectId> ids, StopToken stop)
{
    Evidence evidence(m_cluster, m_watched);
    const std::function<bool(const ObjectId &)> isOther = [ids](const ObjectId &id) { return !ids.contains(id); };
    co_return co_await evidence.gather(ids, isOther, stop);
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
    const auto hasSettled = [](const Reconciler *reconciler) {
        return !reconciler->isStarted() || reconciler->isSettled();
    };
    return !m_watched.isLoading() && std::ranges::all_of(m_reconcilers, hasSettled);
}

Task<> Tracer::keepTracing(StopToken stop)
{
    Clock &clock = Clock::system();
    Instant nextReread;
    while (!stop.stop_requested()) {
        if (clock.steady() >= nextReread) {
            m_evidence.forget();
            nextReread = clock.steady() + rereadInterval;
        }
        m_isOutdated = false;
        const bool hadSettled = haveAllSettled();
        const ObjectId followed = m_followed;
        const QList<Statement> statements = statementsOfControllers();
        const Inquiry inquiry = co_await inquire(stop);

        const Instant began = clock.steady();
        const auto join = [statements, inquiry] { return CauseMap(statements + deduce(inquiry)); };
        const std::optional<CauseMap> map = co_await onWorker(join, stop);
        if (!map)
            co_return;
        m_map = *map;
        m_isComplete = (m_isComplete || (hadSettled && haveAllSettled())) && followed == m_followed;
        emit changed();

        // However large and busy the cluster is, joining takes a small share of a core.
        const auto spent = std::chrono::duration_cast<Duration>(clock.steady() - began);
        co_await sleepFor(clock, std::max(shortestRest, spent * 10), stop);
        Scope idle(stop);
        idle.stopAfter(clock, rereadInterval);
        co_await until(this, &Tracer::invalidated, [this] { return m_isOutdated; }, idle.token());
    }
}

QList<Statement> Tracer::statementsOfControllers() const
{
    QList<Statement> statements;
    for (const Reconciler *reconciler : m_reconcilers) {
        for (const Decision &row : reconciler->rows())
            statements.append({row, row.products, {row.uid, failingSince(row), row.next}});
    }
    return statements;
}

Task<Inquiry> Tracer::inquire(StopToken stop)
{
    Inquiry inquiry{.asked = m_followed, .now = m_cluster.client().serverTime()};
    QList<std::pair<ObjectId, SuspectFinder>> failures;
    for (const Reconciler *reconciler : std::as_const(m_reconcilers)) {
        for (const Decision &row : reconciler->rows()) {
            if (row.listed && row.id.type != podKind)
                inquiry.rows.insert(row.id, row.state);
            if (row.state == State::Failed && m_finders.contains(reconciler))
                failures.emplaceBack(row.id, m_finders.value(reconciler));
        }
    }

    QList<ObjectId> ids;
    for (const std::pair<ObjectId, SuspectFinder> &entry : std::as_const(failures)) {
        const QList<Suspect> suspects = co_await entry.second(entry.first, &m_watched, stop);
        inquiry.accused.insert(entry.first, suspects);
        std::ranges::transform(suspects, std::back_inserter(ids), &Suspect::id);
    }
    for (const FindingPtr &finding : m_watched.noteworthy()) {
        if (countsByItself(*finding))
            inquiry.noticed.append(finding->id);
    }
    if (!m_followed.name.isEmpty())
        ids.append(m_followed);
    const std::function<bool(const ObjectId &)> isRow = [rows = inquiry.rows](const ObjectId &id) {
        return rows.contains(id);
    };
    inquiry.sightings = co_await m_evidence.gather(ids + inquiry.noticed, isRow, stop);
    co_return inquiry;
}

} // namespace Pilothouse::Incidents
