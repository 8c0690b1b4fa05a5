#pragma once

#include <QDeadlineTimer>
#include <QTimer>

namespace Pilothouse {

/// Does costly work on the window's thread soon after it is asked for, once for many requests, and rests in between so
/// that the work takes no more than its share of the thread.
class Throttle
{
public:
    explicit Throttle(std::function<void()> work, std::chrono::milliseconds shortestDelay = {}, int percent = 20);

    void request();
    [[nodiscard]] bool isPending() const { return m_timer.isActive(); }

private:
    std::chrono::milliseconds m_shortestDelay;
    QDeadlineTimer m_rest;
    QTimer m_timer;
};

} // namespace Pilothouse
