#pragma once

#include <QSocketNotifier>

namespace Pilothouse {

/// Turns the first SIGINT or SIGTERM into a Qt signal, so that Leases are handed back. A second one kills as usual.
/// There can be only one.
class Interruption : public QObject
{
    Q_OBJECT

public:
    Interruption();

signals:
    void requested();

private:
    QSocketNotifier m_notifier;
};

} // namespace Pilothouse
