#pragma once

#include "core/base/clock.h"

#include <QCoroTask>
#include <QObject>

#include <optional>
#include <stop_token>

class QThreadPool;

// Asynchronous code is QCoro coroutines on the main thread. Three rules keep them safe:
//  1. A coroutine takes its parameters by value, and a StopToken last.
//  2. It suspends only in the primitives of this file, all of which resume at once when the token is stopped.
//  3. Its owner holds the Scope that the token came from, so it has run to its end before the owner is gone.
// One trap: QCoro moves from whatever co_return names, even a member. Return a copy of one.

namespace Pilothouse {

template<typename T = void>
using Task = QCoro::Task<T>;
using StopToken = std::stop_token;

/// Owns the coroutines that were given its token. Declare it as the last member, so that it is destroyed first.
class Scope
{
public:
    /// A scope also stops when \a parent does.
    explicit Scope(const StopToken &parent = {});
    ~Scope();
    Q_DISABLE_COPY_MOVE(Scope)

    [[nodiscard]] StopToken token() const { return m_source.get_token(); }
    [[nodiscard]] bool timedOut() const { return m_timedOut; }

    /// Returns once the scope's coroutines have unwound.
    void stop();
    void stopAfter(Clock &clock, Duration timeout);

    template<typename Sender, typename Signal>
    void stopOn(const Sender *sender, Signal signal)
    {
        QObject::connect(sender, signal, &m_context, [this] { stop(); }, Qt::QueuedConnection);
    }

private:
    QObject m_context;
    std::stop_source m_source;
    bool m_timedOut = false;
    std::stop_callback<std::function<void()>> m_followParent;
};

/// Suspends a coroutine until wake() or a stop. Awaiting it gives false if it was stopped.
class Wakeup
{
public:
    explicit Wakeup(StopToken stop);
    ~Wakeup() = default;
    Q_DISABLE_COPY_MOVE(Wakeup)

    [[nodiscard]] QObject *context() { return &m_context; }
    void wake();

    /// Queued, so that the coroutine never runs in the middle of the sender's own work.
    template<typename Sender, typename Signal>
    void wakeOn(const Sender *sender, Signal signal)
    {
        QObject::connect(sender, signal, &m_context, [this] { wake(); }, Qt::QueuedConnection);
    }

    // NOLINTBEGIN(readability-identifier-naming): the language names these.
    [[nodiscard]] bool await_ready() const { return m_woken || m_stop.stop_requested(); }
    void await_suspend(std::coroutine_handle<> waiter);
    bool await_resume() const { return !m_stop.stop_requested(); }
    // NOLINTEND(readability-identifier-naming)

private:
    QObject m_context;
    StopToken m_stop;
    bool m_woken = false;
    std::coroutine_handle<> m_waiter;
    std::optional<std::stop_callback<std::function<void()>>> m_wakeOnStop;
};

/// False if stopped before the time was up.
Task<bool> sleepFor(Clock &clock, Duration delay, StopToken stop);

/// Tests \a condition now and after each \a signal. False if stopped before it held.
template<typename Sender, typename Signal>
Task<bool> until(const Sender *sender, Signal signal, std::function<bool()> condition, StopToken stop)
{
    while (!stop.stop_requested() && !condition()) {
        Wakeup wakeup(stop);
        wakeup.wakeOn(sender, signal);
        co_await wakeup;
    }
    co_return !stop.stop_requested();
}

/// Runs \a work on a pool thread; false if stopped. The work outlives a stop, so it must capture copies only.
/// Work that mostly waits takes a \a pool of its own, so that it keeps no core from the rest.
Task<bool> runOnWorker(std::function<void()> work, StopToken stop, QThreadPool *pool = nullptr);

/// Likewise, for work that has a result; empty if stopped.
template<typename Work, typename Value = std::invoke_result_t<Work>>
Task<std::optional<Value>> onWorker(Work work, StopToken stop, QThreadPool *pool = nullptr)
{
    const auto result = std::make_shared<std::optional<Value>>();
    const std::function<void()> keepResult = [work = std::move(work), result]() mutable { result->emplace(work()); };
    if (!co_await runOnWorker(keepResult, stop, pool))
        co_return std::nullopt;
    co_return std::move(*result);
}

} // namespace Pilothouse
