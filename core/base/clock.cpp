#include "core/base/clock.h"

#include <QRandomGenerator>
#include <QTimer>

namespace Pilothouse {

Clock &Clock::system()
{
    static Clock clock;
    return clock;
}

QDateTime Clock::now() const
{
    return QDateTime::currentDateTimeUtc();
}

Instant Clock::steady() const
{
    return std::chrono::steady_clock::now();
}

void Clock::callAfter(Duration delay, QObject *context, std::function<void()> callback)
{
    // Unlike QTimer::singleShot(), a child timer is freed with its context. Most of ours are deadlines that never fire.
    auto *timer = new QTimer(context);
    timer->setSingleShot(true);
    timer->setTimerType(Qt::PreciseTimer);
    QObject::connect(timer, &QTimer::timeout, timer, &QObject::deleteLater);
    QObject::connect(timer, &QTimer::timeout, context, std::move(callback), Qt::QueuedConnection);
    timer->start(std::max(delay, Duration::zero()));
}

Duration withJitter(Duration base, double fraction)
{
    const double factor = 1 + (fraction * QRandomGenerator::global()->generateDouble());
    return std::chrono::duration_cast<Duration>(base * factor);
}

} // namespace Pilothouse
