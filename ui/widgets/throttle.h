#pragma once

#include <QDeadlineTimer>
#include <QTimer>

namespace Pilothouse {

/// Does costly work on the window's thread soon after it is asked for, once for many requests, and rests in between so
/// that the work takes no more than its share of the thread.
class Throttle
{
public:
    /// Once requests have kept coming for some seconds, it rests for \a restWhenBusy at least.
    explicit Throttle(std::function<void()> work, std::chrono::milliseconds shortestDelay = {}, int percent = 20,
                      std::chrono::milliseconds restWhenBusy = {});

    void request();
    /// With no delay and no rest.
    void requestAtOnce() { m_timer.start(0); }
    [[nodiscard]] bool isPending() const { return m_timer.isActive(); }

private:
    std::chrono::milliseconds m_shortestDelay;
    QDeadlineTimer m_rest;
    QDeadlineTimer m_lull; ///< Expires a second after the last request.
    QDeadlineTimer m_patience; ///< Expires if there has been no lull for a while.
    QTimer m_timer;
};

} // namespace Pilothouse
