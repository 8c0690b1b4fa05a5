#pragma once

#include "core/runtime/writing/destination.h"

#include <QSet>

#include <map>

namespace Pilothouse {

class Journal;

QString newRunId();

/// Who wants a write, and for how long they are entitled to it.
struct WriteOrigin
{
    enum class Trigger {
        Click,
        Command,
        Automatic,
        Heartbeat, ///< Renewing a Lease that we hold. The only write that is not journalled.
    };

    /// For what no controller has planned.
    static WriteOrigin byHand() { return {u"manual"_s}; }

    QString controller;
    Trigger trigger = Trigger::Click;
    /// Asked just before each attempt to send.
    std::function<Result<>()> guard = [] { return Result<>(); };
    QString runId = newRunId(); ///< Shared by its journal entries and its lines in the log.
};

/// The one way out for every write, Events and Leases included. Each destination starts locked.
class WriteGate : public QObject
{
    Q_OBJECT

public:
    using Sender = std::function<Task<Result<WriteReply>>(WritePermit permit, StopToken stop)>;

    WriteGate(Journal &journal, Clock &clock);

    void addDestination(const QString &name, std::unique_ptr<Destination> destination);
    [[nodiscard]] bool isLocked(const QString &destination = clusterDestination) const;
    [[nodiscard]] bool isAllLocked() const { return m_unlocked.isEmpty(); }
    void setLocked(bool locked, const QString &destination = clusterDestination);
    /// It holds for destinations that are added later, too.
    void setAllLocked(bool locked);

    /// Journals \a step, sends it, and journals the outcome. Its late values must have been filled in.
    Task<Result<WriteReply>> write(Step step, WriteOrigin origin, StopToken stop);
    /// Likewise, but \a sender does what \a step describes, in place of its destination.
    Task<Result<WriteReply>> writeWith(Sender sender, Step step, WriteOrigin origin, StopToken stop);
    /// Stores nothing, and so passes a lock.
    Task<Result<WriteReply>> dryRun(Step step, StopToken stop);

signals:
    void lockChanged();

private:
    Task<Result<WriteReply>> send(Step step, WritePermit permit, StopToken stop);

    Journal &m_journal;
    Clock &m_clock;
    std::map<QString, std::unique_ptr<Destination>> m_destinations;
    QSet<QString> m_unlocked;
    bool m_opensUnlocked = false;
};

} // namespace Pilothouse
