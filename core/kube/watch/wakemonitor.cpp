#include "core/kube/watch/wakemonitor.h"

#include "core/base/result.h"

#include <QNetworkInterface>
#include <QSet>

namespace Pilothouse {
namespace {

QSet<QHostAddress> routableAddresses()
{
    QList<QHostAddress> addresses = QNetworkInterface::allAddresses();
    // Containers come and go with link-local addresses, which say nothing about our route to the server.
    addresses.removeIf([](const QHostAddress &address) { return address.isLinkLocal(); });
    return {addresses.cbegin(), addresses.cend()};
}

} // namespace

WakeMonitor::WakeMonitor(Clock &clock)
{
    run(clock, m_scope.token());
}

Task<> WakeMonitor::run(Clock &clock, StopToken stop)
{
    QSet<QHostAddress> addresses = routableAddresses();
    while (true) {
        const QDateTime then = clock.now();
        const Instant steadyThen = clock.steady();
        if (!co_await sleepFor(clock, 2s, stop))
            co_return;
        const QSet<QHostAddress> before = std::exchange(addresses, routableAddresses());
        if (clockJumped(clock, then, steadyThen) || !addresses.contains(before))
            emit disturbed();
    }
}

bool clockJumped(const Clock &clock, const QDateTime &then, Instant steadyThen)
{
    return std::chrono::abs((clock.now() - then) - (clock.steady() - steadyThen)) > 2s;
}

} // namespace Pilothouse
