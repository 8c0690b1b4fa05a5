#include "ui/widgets/throttle.h"

#include <QElapsedTimer>

namespace Pilothouse {

Throttle::Throttle(std::function<void()> work, std::chrono::milliseconds shortestDelay, int percent)
    : m_shortestDelay(shortestDelay)
{
    m_timer.setSingleShot(true);
    QObject::connect(&m_timer, &QTimer::timeout, &m_timer, [this, percent, work = std::move(work)] {
        QElapsedTimer spent;
        spent.start();
        work();
        m_rest.setRemainingTime(spent.durationElapsed() * (100 - percent) / percent);
    });
}

void Throttle::request()
{
    if (!isPending())
        m_timer.start(std::max(m_shortestDelay, std::chrono::milliseconds(m_rest.remainingTime())));
}

} // namespace Pilothouse
