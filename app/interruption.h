#pragma once

#include <QSocketNotifier>

#include <chrono>

namespace Pilothouse {

/// Turns the first SIGINT, SIGTERM or SIGHUP into a Qt signal, so that Leases are handed back. The same one again kills
/// as usual. There can be only one.
class Interruption : public QObject
{
    Q_OBJECT

public:
    /// If the process is still there after \a grace, whatever it is busy with, it exits with status 2.
    explicit Interruption(std::chrono::seconds grace);

signals:
    void requested();

private:
    QSocketNotifier m_notifier;
};

} // namespace Pilothouse
