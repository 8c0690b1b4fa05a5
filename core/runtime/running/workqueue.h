#pragma once

#include "core/base/clock.h"
#include "core/objects/object.h"

#include <QHash>
#include <QObject>
#include <QSet>

#include <set>

namespace Pilothouse {

/// Holds each key once and gives it to one worker at a time. A key added meanwhile runs again afterwards.
class WorkQueue : public QObject
{
    Q_OBJECT

public:
    explicit WorkQueue(Clock &clock);

    void add(const ObjectId &key);
    /// Clears the key's failures. It comes again after \a delay, if given, in place of any earlier delay.
    void succeed(const ObjectId &key, std::optional<Duration> delay);
    /// Waits 5 ms, and twice as long after each further failure, up to 1,000 s. Returns the wait.
    Duration addAfterFailure(const ObjectId &key);
    /// Likewise, and over all keys no more than ten come again in a second, after the first hundred.
    Duration addAfterFailedWrite(const ObjectId &key);

    /// The next key, which is busy until done().
    std::optional<ObjectId> take();
    /// Takes one key out of turn. A turn that it was waiting for comes after done(). False if it is busy.
    bool claim(const ObjectId &key);
    [[nodiscard]] bool isBusy(const ObjectId &key) const { return m_busy.contains(key); }
    /// Whether a busy key was added meanwhile. If so, that turn is taken now.
    bool takeAgain(const ObjectId &key) { return m_wanted.remove(key); }
    void done(const ObjectId &key);

    /// Whether nothing is waiting or busy; delayed keys do not count.
    [[nodiscard]] bool isIdle() const { return m_wanted.isEmpty() && m_busy.isEmpty(); }

signals:
    /// A key became ready, or stopped being busy.
    void changed();

private:
    void schedule(const ObjectId &key, std::optional<Duration> delay);
    void releaseDue();
    void armTimer();

    Clock &m_clock;
    QList<ObjectId> m_order;
    QSet<ObjectId> m_wanted;
    QSet<ObjectId> m_busy;
    QHash<ObjectId, int> m_failures;
    Instant m_lastWriteRetry; ///< The last slot that was given out. Unused ones lie in the past.
    QHash<ObjectId, Instant> m_dueAt;
    std::set<std::pair<Instant, ObjectId>> m_delayed;
    std::unique_ptr<QObject> m_timer; ///< One timer, for the earliest key. Replacing this cancels it.
};

} // namespace Pilothouse
