#pragma once

#include "core/runtime/running/runner.h"

#include <QDeadlineTimer>

namespace Pilothouse {

/// A reconcile or an action that the user asked for.
struct ManualRun
{
    ObjectId id;
    QString action = {}; ///< Empty to reconcile.
    /// The plan that the user saw. Without one, any plan is accepted that deletes nothing.
    std::optional<Plan> approved = {};
    WriteOrigin::Trigger trigger = WriteOrigin::Trigger::Click;
    ProgressHandler onProgress = {};
};

struct Tally
{
    int rows = 0;
    int listed = 0;
    int failing = 0; ///< Without those that are only referred to.
};

/// Drives one controller: queues its rows, keeps their latest decisions, and hands their plans to the executor when
/// asked to. On its own it only observes.
class Reconciler : public QObject
{
    Q_OBJECT

public:
    /// Says whether a row's plan may be applied now without being asked for.
    using AutomaticGuard = std::function<Result<>(const ObjectId &)>;
    using RowPredicate = std::function<bool(const ObjectId &)>;

    Reconciler(std::unique_ptr<Controller> controller, Executor &executor, EventRecorder &events, Clock &clock);

    [[nodiscard]] const ControllerInfo &info() const { return m_info; }
    [[nodiscard]] const Controller &controller() const { return *m_controller; }
    [[nodiscard]] Controller &controller() { return *m_controller; }

    void start();
    /// Has the signals tell of every row again, for a listener that has come late.
    void announceAll();
    [[nodiscard]] bool isStarted() const { return m_isStarted; }
    /// Whether it has finished loading, well or badly, and has decided every row.
    [[nodiscard]] bool isSettled() const;
    /// Likewise, for one row.
    [[nodiscard]] bool isSettled(const ObjectId &id) const;
    /// More rows are about to be decided, with no wait for anyone else.
    [[nodiscard]] bool hasBacklog() const { return m_hasBacklog; }
    /// Whether no pass is running or due.
    [[nodiscard]] bool isIdle() const { return m_queue.isIdle(); }

    [[nodiscard]] const QHash<ObjectId, Decision> &rows() const { return m_rows; }
    /// The listed rows, in one namespace or all, sorted.
    [[nodiscard]] QList<Decision> listedRows(const QString &namespaceName = {}) const;
    [[nodiscard]] QList<Node> nodes() const;
    /// Of one namespace, or all.
    [[nodiscard]] Tally tally(const QString &namespaceName = {}) const;
    /// What \a action, or else Reconcile, would do to the row; or why it cannot be done.
    [[nodiscard]] Result<Plan> planFor(const ObjectId &id, const QString &action = {}) const;

    /// The rows that the user has selected or asked about. It matters only to a controller that checks on request.
    void attendTo(RowPredicate isWanted);
    /// Likewise, the rows whose plans are shown before automatic mode starts. An empty predicate ends that.
    void preview(RowPredicate isWanted);

    /// Plans again, and applies only if that does what was approved. Further passes follow until the plan is empty.
    Task<RunReport> run(ManualRun request, StopToken stop);
    /// Likewise, for a plan that spans rows and brings its own passes.
    Task<> runInOrder(QList<Run> runs, StopToken stop);
    /// Starts applying plans as they arise, for as long as \a guard allows. An empty guard ends that.
    void setAutomatic(AutomaticGuard guard);

signals:
    /// Batched: these rows were added, decided again or removed.
    void rowsChanged(const QList<Pilothouse::ObjectId> &ids);
    /// The controller's status or counterpart, or isSettled(), may have changed.
    void statusChanged();
    void appliedAutomatically(const Pilothouse::ObjectId &id, const Pilothouse::RunReport &report);

private:
    [[nodiscard]] bool isWanted(const ObjectId &id) const;
    void changeAttention(RowPredicate &attention, RowPredicate changed);
    void enqueue(const QList<ObjectId> &ids);
    void scheduleTurn();
    void takeTurn();
    Task<> process(ObjectId id, StopToken stop);
    Task<Controller::PassResult> decide(ObjectId id, StopToken stop);
    [[nodiscard]] Pass passOf(const Decision &decision, const StopToken &stop);
    Conclusion conclude(const Decision &decision, const RunReport &report);
    /// The first of them has the plan of the request's action, if it names one.
    Task<Result<Pass>> nextPassOf(ManualRun *request, WriteOrigin origin, StopToken stop);
    Task<Result<Pass>> passOfAction(ManualRun request);
    [[nodiscard]] bool isAppliedUnasked(const Decision &decision) const;
    [[nodiscard]] WriteOrigin originFor(const ObjectId &id, WriteOrigin::Trigger trigger) const;
    void setRow(const ObjectId &id, const std::optional<Decision> &decision);
    void count(const Decision &row, int change);

    std::unique_ptr<Controller> m_controller;
    ControllerInfo m_info;
    Executor &m_executor;
    WorkQueue m_queue;
    Runner m_runner;
    QHash<ObjectId, Decision> m_rows;
    Tally m_total;
    QHash<QString, Tally> m_tallies;
    QSet<ObjectId> m_undecided;
    QSet<ObjectId> m_unannounced;
    QDeadlineTimer m_silence;
    AutomaticGuard m_automaticGuard;
    RowPredicate m_isAttendedTo;
    RowPredicate m_isPreviewed;
    int m_passesRunning = 0;
    bool m_isStarted = false;
    bool m_wasLive = false;
    bool m_isTurnScheduled = false;
    bool m_hasBacklog = false;
    Scope m_scope;
};

} // namespace Pilothouse
