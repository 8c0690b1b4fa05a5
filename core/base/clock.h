#pragma once

#include <QDateTime>

#include <chrono>
#include <functional>

class QObject;

namespace Pilothouse {

using Duration = std::chrono::milliseconds;
using Instant = std::chrono::steady_clock::time_point;

/// All time comes from here, so that tests can pass an hour without waiting for it.
class Clock
{
public:
    Clock() = default;
    virtual ~Clock() = default;
    Q_DISABLE_COPY_MOVE(Clock)

    static Clock &system();

    /// Calendar time in UTC.
    [[nodiscard]] virtual QDateTime now() const;
    /// Never goes back, and stands still while the machine sleeps.
    [[nodiscard]] virtual Instant steady() const;
    /// Calls \a callback once, unless \a context is destroyed first.
    virtual void callAfter(Duration delay, QObject *context, std::function<void()> callback);
};

/// \a base plus a random part of up to \a fraction of it.
Duration withJitter(Duration base, double fraction);

} // namespace Pilothouse
