#pragma once

#include "core/runtime/writing/writegate.h"

namespace Pilothouse {

struct EventNote
{
    ObjectId regarding;
    QString uid;
    QString apiVersion;
    QString reason;
    QString message;
    bool isWarning = true;
};

/// Writes Kubernetes Events through the gate. Repeats become a series, floods are dropped, and a lost Event
/// troubles nobody.
class EventRecorder : public QObject
{
    Q_OBJECT

public:
    EventRecorder(WriteGate &gate, Clock &clock);

    void record(const EventNote &note, const WriteOrigin &origin);
    /// Waits for the Events that are on their way.
    Task<> flush(StopToken stop);

signals:
    void sent();

private:
    /// What was recorded about one object, for one type of Event.
    struct History
    {
        double allowance = 0;
        Instant lastSeen;
        ObjectId event;
        QString text;
        int repeats = 0;
    };

    Task<> send(Step step, WriteOrigin origin, std::pair<ObjectId, bool> key, StopToken stop);

    WriteGate &m_gate;
    Clock &m_clock;
    QHash<std::pair<ObjectId, bool>, History> m_histories;
    int m_unsent = 0;
    Scope m_scope;
};

} // namespace Pilothouse
