#pragma once

#include <QDeadlineTimer>
#include <QHostAddress>
#include <QList>

#include <print>

/// By a clock that all processes share.
inline double millisecondsNow()
{
    return double(QDeadlineTimer::current(Qt::PreciseTimer).deadlineNSecs()) / 1e6;
}

/// A change carries the time at which it was sent as the pod's address, where the window shows it.
namespace Stamp {

constexpr quint32 network = 11U << 24;
constexpr quint32 timeBits = (1U << 24) - 1;

inline QString now()
{
    return QHostAddress(network | (qint64(millisecondsNow()) & timeBits)).toString();
}

/// No value for any other address.
inline std::optional<double> ageOf(const QString &text)
{
    const quint32 address = QHostAddress(text).toIPv4Address();
    if ((address & ~timeBits) != network)
        return std::nullopt;
    return (qint64(millisecondsNow()) - address) & timeBits;
}

} // namespace Stamp

inline void printSpread(const char *what, QList<double> milliseconds)
{
    if (milliseconds.isEmpty())
        qFatal("Nothing was measured for \"%s\".", what);
    std::ranges::sort(milliseconds);
    const auto at = [&milliseconds](int percent) { return milliseconds.at((milliseconds.size() - 1) * percent / 100); };
    std::println("{:<46} median {:.1f}, p95 {:.1f}, longest {:.1f} ms, of {}", what, at(50), at(95), at(100),
                 milliseconds.size());
}
