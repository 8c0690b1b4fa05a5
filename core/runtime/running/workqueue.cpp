#include "core/runtime/running/workqueue.h"

namespace Pilothouse {

WorkQueue::WorkQueue(Clock &clock)
    : m_clock(clock)
{
}

void WorkQueue::add(const ObjectId &key)
{
    if (m_wanted.contains(key))
        return;
    m_wanted.insert(key);
    if (!m_busy.contains(key)) {
        m_order.append(key);
        emit changed();
    }
}

void WorkQueue::succeed(const ObjectId &key, std::optional<Duration> delay)
{
    m_failures.remove(key);
    schedule(key, delay);
}

Duration WorkQueue::addAfterFailure(const ObjectId &key)
{
    const int doublings = std::min(m_failures[key]++, 20);
    const Duration delay = std::min<Duration>(5ms * (1 << doublings), 1000s);
    schedule(key, delay);
    return delay;
}

Duration WorkQueue::addAfterFailedWrite(const ObjectId &key)
{
    constexpr Duration spacing = 100ms;
    constexpr int burst = 100;
    const Instant now = m_clock.steady();
    m_lastWriteRetry = std::max(m_lastWriteRetry, now - (burst * spacing)) + spacing;
    const Duration delay = std::max(addAfterFailure(key), std::chrono::ceil<Duration>(m_lastWriteRetry - now));
    schedule(key, delay);
    return delay;
}

std::optional<ObjectId> WorkQueue::take()
{
    if (m_order.isEmpty())
        return std::nullopt;
    ObjectId key = m_order.takeFirst();
    m_wanted.remove(key);
    m_busy.insert(key);
    return key;
}

bool WorkQueue::claim(const ObjectId &key)
{
    if (m_busy.contains(key))
        return false;
    if (m_wanted.contains(key))
        m_order.removeOne(key);
    m_busy.insert(key);
    return true;
}

void WorkQueue::done(const ObjectId &key)
{
    if (m_busy.remove(key) && m_wanted.contains(key))
        m_order.append(key);
    emit changed();
}

void WorkQueue::schedule(const ObjectId &key, std::optional<Duration> delay)
{
    if (m_dueAt.contains(key))
        m_delayed.erase({m_dueAt.take(key), key});
    if (!delay)
        return;
    const Instant due = m_clock.steady() + *delay;
    m_dueAt.insert(key, due);
    const auto position = m_delayed.emplace(due, key).first;
    if (position == m_delayed.begin())
        armTimer();
}

void WorkQueue::releaseDue()
{
    while (!m_delayed.empty() && m_delayed.begin()->first <= m_clock.steady()) {
        const ObjectId key = m_delayed.begin()->second;
        schedule(key, std::nullopt);
        add(key);
    }
    if (!m_delayed.empty())
        armTimer();
}

void WorkQueue::armTimer()
{
    m_timer = std::make_unique<QObject>();
    const auto delay = std::chrono::ceil<Duration>(m_delayed.begin()->first - m_clock.steady());
    m_clock.callAfter(delay, m_timer.get(), [this] { releaseDue(); });
}

} // namespace Pilothouse
