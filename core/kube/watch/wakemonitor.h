#pragma once

#include "core/base/async.h"

namespace Pilothouse {

/// Notices what leaves connections dead without closing them: sleep, a jump of the clock, a lost network address.
class WakeMonitor : public QObject
{
    Q_OBJECT

public:
    explicit WakeMonitor(Clock &clock);

signals:
    void disturbed();

private:
    Task<> run(Clock &clock, StopToken stop);

    Scope m_scope;
};

/// Whether the calendar has moved differently from the steady clock since the two were read together.
bool clockJumped(const Clock &clock, const QDateTime &then, Instant steadyThen);

} // namespace Pilothouse
