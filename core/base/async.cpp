#include "core/base/async.h"

#include <QFutureWatcher>
#include <QThreadPool>

#include <utility>

namespace Pilothouse {

Scope::Scope(const StopToken &parent)
    : m_followParent(parent, [this] { stop(); })
{
}

Scope::~Scope()
{
    stop();
}

void Scope::stop()
{
    // A copy, because a coroutine that unwinds here may destroy this scope.
    const std::stop_source source = m_source;
    source.request_stop();
}

void Scope::stopAfter(Clock &clock, Duration timeout)
{
    clock.callAfter(timeout, &m_context, [this] {
        m_timedOut = !m_source.stop_requested();
        stop();
    });
}

Wakeup::Wakeup(StopToken stop)
    : m_stop(std::move(stop))
{
}

void Wakeup::wake()
{
    m_woken = true;
    if (const auto waiter = std::exchange(m_waiter, nullptr))
        waiter.resume();
}

void Wakeup::await_suspend(std::coroutine_handle<> waiter)
{
    m_waiter = waiter;
    m_wakeOnStop.emplace(m_stop, [this] { wake(); });
}

Task<bool> sleepFor(Clock &clock, Duration delay, StopToken stop)
{
    Wakeup wakeup(std::move(stop));
    clock.callAfter(delay, wakeup.context(), [&wakeup] { wakeup.wake(); });
    co_return co_await wakeup;
}

Task<bool> runOnWorker(std::function<void()> work, StopToken stop, QThreadPool *pool)
{
    QFutureWatcher<void> watcher;
    Wakeup finished(stop);
    finished.wakeOn(&watcher, &QFutureWatcherBase::finished);
    watcher.setFuture(
        QtFuture::makeReadyVoidFuture().then(pool ? pool : QThreadPool::globalInstance(), std::move(work)));
    co_return co_await finished;
}

} // namespace Pilothouse
