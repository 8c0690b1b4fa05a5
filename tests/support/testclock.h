#pragma once

#include "core/base/clock.h"

#include <QPointer>

/// A clock that moves only when it is told to.
class TestClock : public Pilothouse::Clock
{
public:
    using Duration = Pilothouse::Duration;

    [[nodiscard]] QDateTime now() const override { return m_now; }
    [[nodiscard]] Pilothouse::Instant steady() const override { return m_steady; }

    void callAfter(Duration delay, QObject *context, std::function<void()> callback) override
    {
        m_timers.append({m_steady + delay, context, std::move(callback)});
    }

    /// Timers that come due fire from the event loop.
    void advance(Duration duration)
    {
        m_now = m_now.addDuration(duration);
        m_steady += duration;
        m_timers.removeIf([this](const Timer &timer) {
            if (timer.context && timer.due <= m_steady)
                QMetaObject::invokeMethod(timer.context.get(), timer.callback, Qt::QueuedConnection);
            return !timer.context || timer.due <= m_steady;
        });
    }

    /// As when a laptop's lid is closed: only the calendar moves.
    void suspendFor(Duration duration) { m_now = m_now.addDuration(duration); }

    /// Whether something is waiting for exactly that much time to pass.
    [[nodiscard]] bool hasTimerIn(Duration delay) const
    {
        return std::ranges::any_of(m_timers,
                                   [&](const Timer &timer) { return timer.context && timer.due == m_steady + delay; });
    }

private:
    struct Timer
    {
        Pilothouse::Instant due;
        QPointer<QObject> context;
        std::function<void()> callback;
    };

    QDateTime m_now = QDateTime::currentDateTimeUtc();
    Pilothouse::Instant m_steady = std::chrono::steady_clock::now();
    QList<Timer> m_timers;
};
