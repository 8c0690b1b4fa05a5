#include "ui/widgets/throttle.h"

#include <QElapsedTimer>

namespace Pilothouse {

Throttle::Throttle(std::function<void()> work, std::chrono::milliseconds shortestDelay, int percent,
                   std::chrono::milliseconds restWhenBusy)
    : m_shortestDelay(shortestDelay)
{
    m_timer.setSingleShot(true);
    QObject::connect(&m_timer, &QTimer::timeout, &m_timer, [this, percent, restWhenBusy, work = std::move(work)] {
        QElapsedTimer spent;
        spent.start();
        work();
        const std::chrono::nanoseconds rest = spent.durationElapsed() * (100 - percent) / percent;
        m_rest.setRemainingTime(m_patience.hasExpired() && rest < restWhenBusy ? restWhenBusy : rest);
    });
}

void Throttle::request()
{
    using namespace std::chrono_literals;
    if (m_lull.hasExpired())
        m_patience.setRemainingTime(3s);
    m_lull.setRemainingTime(1s);
    if (!isPending())
        m_timer.start(std::max(m_shortestDelay, std::chrono::milliseconds(m_rest.remainingTime())));
}

} // namespace Pilothouse
