#include "core/runtime/running/reconciler.h"

#include "core/base/log.h"

#include <ranges>

namespace Pilothouse {
namespace {

constexpr Duration longestWaitForChange = 1min;
constexpr Duration longestTurn = 10ms;
constexpr Duration longestSilence = 1s;

/// It writes only what it masks, so that the lists stay shared with the controller's.
void maskForDisplay(Decision &row)
{
    row.message = forDisplay(row.message);
    const QList<Condition> conditions = row.conditions;
    for (const auto &[index, condition] : std::views::enumerate(conditions)) {
        if (const QString shown = forDisplay(condition.message); shown != condition.message)
            row.conditions[index].message = shown;
    }
    const QList<Fact> facts = row.facts;
    for (const auto &[index, fact] : std::views::enumerate(facts)) {
        const QString text = fact.value.typeId() == QMetaType::QString ? fact.value.toString() : QString();
        if (const QString shown = forDisplay(text); shown != text)
            row.facts[index].value = shown;
    }
}

} // namespace

Reconciler::Reconciler(std::unique_ptr<Controller> controller, Executor &executor, EventRecorder &events, Clock &clock)
    : m_controller(std::move(controller))
    , m_info(m_controller->info())
    , m_executor(executor)
    , m_queue(clock)
    , m_runner(m_queue, executor, events)
{
    connect(&m_queue, &WorkQueue::changed, this, &Reconciler::scheduleTurn);
    connect(m_controller.get(), &Controller::changed, this, &Reconciler::enqueue);
    connect(m_controller.get(), &Controller::statusChanged, this, [this] {
        // Passes that failed or were held back during an outage should not sit out their back-off.
        const bool isLive = m_controller->status().isLive();
        if (!std::exchange(m_wasLive, isLive) && isLive)
            enqueue(m_rows.keys());
        scheduleTurn();
    });
}

void Reconciler::start()
{
    if (std::exchange(m_isStarted, true))
        return;
    m_controller->start();
    scheduleTurn();
}

void Reconciler::announceAll()
{
    m_unannounced.unite({m_rows.keyBegin(), m_rows.keyEnd()});
    scheduleTurn();
}

bool Reconciler::isSettled() const
{
    return m_isStarted && !m_controller->status().isLoading() && m_undecided.isEmpty() && !m_isTurnScheduled;
}

bool Reconciler::isSettled(const ObjectId &id) const
{
    return m_isStarted && !m_controller->status().isLoading() && !m_undecided.contains(id);
}

QList<Decision> Reconciler::listedRows(const QString &namespaceName) const
{
    QList<Decision> listed;
    for (const Decision &row : m_rows) {
        if (row.listed && (namespaceName.isEmpty() || row.id.namespaceName == namespaceName))
            listed.append(row);
    }
    std::ranges::sort(listed, {}, &Decision::id);
    return listed;
}

QList<Node> Reconciler::nodes() const
{
    return {m_rows.cbegin(), m_rows.cend()};
}

Tally Reconciler::tally(const QString &namespaceName) const
{
    return namespaceName.isEmpty() ? m_total : m_tallies.value(namespaceName);
}

Result<Plan> Reconciler::planFor(const ObjectId &id, const QString &action) const
{
    const QString name = action.isEmpty() ? m_info.reconcileAction : action;
    if (name.isEmpty()) {
        const Decision row = m_rows.value(id);
        return row.refusal ? failure(*row.refusal)
                           : m_controller->mayReconcile().transform([&row] { return row.plan; });
    }
    const QList<Action> actions = m_controller->actions(id);
    const auto found = std::ranges::find(actions, name, &Action::name);
    if (found == actions.end())
        return failure(Error::Kind::Refused, u"That cannot be done to %1 now."_s.arg(id.text()));
    return found->plan;
}

Task<RunReport> Reconciler::run(ManualRun request, StopToken stop)
{
    const auto leadsToReconcile = [&request](const Action &action) {
        return action.name == request.action && action.leadsToReconcile;
    };
    const bool hasOwnPasses =
        m_info.reconcileAction.isEmpty()
        && (request.action.isEmpty() || std::ranges::any_of(m_controller->actions(request.id), leadsToReconcile));
    const WriteOrigin origin = originFor(request.id, request.trigger);
    bool isFirstPass = true;
    const auto nextPass = [&](const StopToken &token) {
        if (std::exchange(isFirstPass, false) && request.trigger == WriteOrigin::Trigger::Click)
            m_controller->invalidateCache(request.id);
        return hasOwnPasses ? nextPassOf(&request, origin, token) : passOfAction(request);
    };
    RunReport result;
    const auto keepResult = [&result](const RunReport &report) {
        result = report;
        return true;
    };
    const QList<Run> runs{{hasOwnPasses ? std::optional(request.id) : std::nullopt, origin,
                           Approval::ofExactly(request.approved), nextPass, request.onProgress, keepResult}};
    co_await runInOrder(runs, stop);
    co_return result;
}

Task<> Reconciler::runInOrder(QList<Run> runs, StopToken stop)
{
    // They end with their caller or with this reconciler, whichever goes first.
    Scope scope(stop);
    const std::stop_callback followOwner(m_scope.token(), [&scope] { scope.stop(); });
    co_await m_runner.runInOrder(std::move(runs), scope.token());
}

void Reconciler::attendTo(RowPredicate isWanted)
{
    changeAttention(m_isAttendedTo, std::move(isWanted));
}

void Reconciler::preview(RowPredicate isWanted)
{
    changeAttention(m_isPreviewed, std::move(isWanted));
}

bool Reconciler::isWanted(const ObjectId &id) const
{
    return (m_isAttendedTo && m_isAttendedTo(id)) || (m_isPreviewed && m_isPreviewed(id));
}

void Reconciler::changeAttention(RowPredicate &attention, RowPredicate changed)
{
    QList<ObjectId> unwanted = m_info.checksOnRequest ? m_rows.keys() : QList<ObjectId>();
    unwanted.removeIf([this](const ObjectId &id) { return isWanted(id); });
    attention = std::move(changed);
    for (const ObjectId &id : std::as_const(unwanted)) {
        if (isWanted(id)) {
            m_undecided.insert(id);
            m_queue.add(id);
        }
    }
}

void Reconciler::setAutomatic(AutomaticGuard guard)
{
    m_automaticGuard = std::move(guard);
    if (m_automaticGuard)
        enqueue(m_rows.keys());
}

void Reconciler::enqueue(const QList<ObjectId> &ids)
{
    if (m_rows.capacity() < ids.size())
        m_rows.reserve(ids.size());
    for (const ObjectId &id : ids) {
        if (!m_rows.contains(id)) {
            setRow(id, m_controller->placeholder(id));
            m_undecided.insert(id);
        }
        m_queue.add(id);
    }
}

void Reconciler::scheduleTurn()
{
    if (!std::exchange(m_isTurnScheduled, true))
        QMetaObject::invokeMethod(this, &Reconciler::takeTurn, Qt::QueuedConnection);
}

void Reconciler::takeTurn()
{
    const QDeadlineTimer turn(longestTurn);
    // A decision may depend on any of the controller's stores, so none is made until all have loaded.
    const bool isLoading = m_controller->status().isLoading();
    while (m_passesRunning < m_info.concurrentPasses && !isLoading && !turn.hasExpired()) {
        const std::optional<ObjectId> id = m_queue.take();
        if (!id)
            break;
        process(*id, m_scope.token());
    }
    m_isTurnScheduled = false;
    // A backlog leaves the window its turns, but does not have it sort all its rows after each of ours.
    m_hasBacklog = turn.hasExpired();
    if (m_hasBacklog) {
        scheduleTurn();
        if (!m_silence.hasExpired())
            return;
    }
    m_silence.setRemainingTime(longestSilence);
    if (!m_unannounced.isEmpty())
        emit rowsChanged(std::exchange(m_unannounced, {}).values());
    emit statusChanged();
}

Task<> Reconciler::process(ObjectId id, StopToken stop)
{
    ++m_passesRunning;
    const WriteOrigin origin = originFor(id, WriteOrigin::Trigger::Automatic);
    const bool isOnlyObserved = m_info.checksOnRequest && !isWanted(id) && !origin.guard();
    std::optional<Decision> decision = isOnlyObserved ? m_controller->observe(id) : std::nullopt;
    if (decision)
        setRow(id, decision);
    else
        decision = (co_await decide(id, stop)).value_or(std::nullopt);
    if (decision) {
        qCDebug(queueLog).noquote() << m_info.name << id.text() << "is" << stateName(decision->state)
                                    << (decision->plan.isEmpty() ? "with no plan" : "with a plan");
    }
    if (decision && isAppliedUnasked(*decision)) {
        const Pass pass = passOf(*decision, stop);
        const RunReport report = (co_await m_runner.apply(pass, origin, {}, stop)).first;
        if (!stop.stop_requested())
            emit appliedAutomatically(id, report);
    }
    --m_passesRunning;
    m_queue.done(id);
}

Task<Controller::PassResult> Reconciler::decide(ObjectId id, StopToken stop)
{
    const Controller::PassResult result = co_await m_controller->pass(id, stop);
    if (stop.stop_requested())
        co_return cancelled();

    if (!result) {
        // Keep what is known of the row, but no plan that could not be confirmed.
        Decision row = m_rows.value(id, m_controller->placeholder(id));
        row.plan = {};
        row.gatherError = std::make_shared<Error>(result.error());
        if (m_controller->status().isLive()) {
            row.state = State::Failed;
            row.message = u"Could not be checked: "_s + result.error().message;
        }
        setRow(id, row);
        const Duration wait = m_queue.addAfterFailure(id);
        qCInfo(queueLog).noquote() << m_info.name << id.text() << "could not be checked; again in" << wait;
        co_return result;
    }

    const std::optional<Decision> &decision = *result;
    setRow(id, decision);
    // A plan that is about to be applied keeps its count of failures until it is known how that went.
    if (!decision || !isAppliedUnasked(*decision))
        m_queue.succeed(id, decision ? decision->recheckAfter : std::nullopt);
    co_return result;
}

Pass Reconciler::passOf(const Decision &decision, const StopToken &stop)
{
    const auto concludeUnlessStopped = [this, decision, stop](const RunReport &report) {
        return stop.stop_requested() ? Conclusion() : conclude(decision, report);
    };
    return {.plan = decision.plan, .summary = forDisplay(decision.message), .conclude = concludeUnlessStopped};
}

Conclusion Reconciler::conclude(const Decision &decision, const RunReport &report)
{
    const Conclusion conclusion = m_controller->conclude(decision, report);
    if (conclusion.showsAs && !report.result) {
        Decision row = m_rows.value(decision.id, decision);
        row.state = *conclusion.showsAs;
        row.message = u"Could not be written: "_s + report.result.error().message;
        setRow(row.id, row);
    }
    if (conclusion.retry) {
        const Duration wait = m_queue.addAfterFailedWrite(decision.id);
        qCInfo(queueLog).noquote() << m_info.name << decision.id.text() << "could not be written; again in" << wait;
    } else {
        m_queue.succeed(decision.id, conclusion.recheckAfter ? conclusion.recheckAfter : decision.recheckAfter);
    }
    return conclusion;
}

Task<Result<Pass>> Reconciler::passOfAction(ManualRun request)
{
    co_return planFor(request.id, request.action).transform([](const Plan &plan) {
        return Pass{plan, Pass::Sequel::None};
    });
}

/// While the row awaits a change, so does this.
Task<Result<Pass>> Reconciler::nextPassOf(ManualRun *request, WriteOrigin origin, StopToken stop)
{
    const ObjectId id = request->id;
    const QString action = std::exchange(request->action, {});
    while (true) {
        if (const Result<> permitted = origin.guard(); !permitted)
            co_return failure(permitted.error());
        const Controller::PassResult result = co_await decide(id, stop);
        if (!result)
            co_return failure(result.error());
        Decision decision = result->value_or(Decision{{id, State::Ready, u"It no longer exists."_s}});
        const Result<Plan> plan = planFor(id, action);
        if (!plan)
            co_return failure(plan.error());
        decision.plan = *plan;
        if (!plan->isEmpty() || !decision.awaitsChange) {
            Pass pass = passOf(decision, stop);
            pass.sequel = action.isEmpty() ? Pass::Sequel::UntilEmpty : Pass::Sequel::OnSuccess;
            co_return pass;
        }

        const auto hasChanged = [this, &decision](const QList<StepOutcome> &) -> Result<Wait::Progress> {
            return Wait::Progress{m_queue.takeAgain(decision.id), decision.message};
        };
        const Plan waiting{{Stage{.steps = {}, .wait = Wait{{}, longestWaitForChange, hasChanged}}}};
        if (const RunReport waited = co_await m_executor.run(waiting, origin, request->onProgress, stop);
            !waited.result)
            co_return failure(waited.result.error());
    }
}

bool Reconciler::isAppliedUnasked(const Decision &decision) const
{
    return !decision.plan.isEmpty() && !decision.needsAPerson()
           && originFor(decision.id, WriteOrigin::Trigger::Automatic).guard();
}

WriteOrigin Reconciler::originFor(const ObjectId &id, WriteOrigin::Trigger trigger) const
{
    const auto guard = [this, id, trigger]() -> Result<> {
        if (const FeedStatus status = m_controller->status(); !status.isLive() || !status.sees(id.namespaceName))
            return failure(Error::Kind::Refused, u"Nothing is written while the data is not live."_s,
                           status.error.message);
        if (Result<> allowed = m_controller->mayReconcile(); !allowed || trigger != WriteOrigin::Trigger::Automatic)
            return allowed;
        return m_automaticGuard ? m_automaticGuard(id) : failure(Error::Kind::Refused, u"Automatic mode is off."_s);
    };
    return {m_info.name, trigger, guard};
}

void Reconciler::setRow(const ObjectId &id, const std::optional<Decision> &decision)
{
    if (const auto before = m_rows.constFind(id); before != m_rows.cend())
        count(*before, -1);
    if (decision) {
        Decision &row = *m_rows.insert(id, *decision);
        maskForDisplay(row);
        count(row, 1);
    } else {
        m_rows.remove(id);
    }
    m_undecided.remove(id);
    m_unannounced.insert(id);
    scheduleTurn();
}

void Reconciler::count(const Decision &row, int change)
{
    Tally &own = m_tallies[row.id.namespaceName];
    for (Tally *tally : {&m_total, &own}) {
        tally->rows += change;
        tally->listed += row.listed ? change : 0;
        tally->failing += isFailing(row.state) && !row.missing ? change : 0;
    }
    if (own.rows == 0)
        m_tallies.remove(row.id.namespaceName);
}

} // namespace Pilothouse
