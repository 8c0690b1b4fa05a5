#pragma once

#include "core/session/session.h"

namespace Pilothouse {

/// Tells the desktop when a new first cause appears. What was failing when it was made is no news.
class Notifier : public QObject
{
    Q_OBJECT

public:
    explicit Notifier(Session &session);

private:
    void compare();

    Session &m_session;
    bool m_hasLooked = false;
    QHash<ObjectId, Instant> m_lastSeen;
};

} // namespace Pilothouse
