#include "core/runtime/writing/eventrecorder.h"

#include <QRandomGenerator>
#include <QSysInfo>

namespace Pilothouse {
namespace {

// The limits of Kubernetes' own recorder.
constexpr double burst = 25;
constexpr std::chrono::duration<double> refillInterval = 5min;
constexpr auto seriesLifetime = 10min;
constexpr qsizetype maxHistories = 4096;
constexpr qsizetype maxNoteBytes = 1024;

ObjectId newEventId(const ObjectId &regarding)
{
    const QString suffix = QString::number(QRandomGenerator::global()->generate64(), 16);
    return {{u"events.k8s.io"_s, u"Event"_s},
            regarding.namespaceName.isEmpty() ? u"default"_s : regarding.namespaceName,
            regarding.name.left(200) + u'.' + suffix};
}

QJsonObject eventBody(const EventNote &note, const QString &controller, const QDateTime &now)
{
    const QJsonObject regarding{{u"apiVersion"_s, note.apiVersion},
                                {u"kind"_s, note.regarding.type.kind},
                                {u"namespace"_s, note.regarding.namespaceName},
                                {u"name"_s, note.regarding.name},
                                {u"uid"_s, note.uid}};
    // A character that is cut in two comes back as a replacement of three bytes.
    const QString message = QString::fromUtf8(note.message.toUtf8().left(maxNoteBytes - 3));
    return {{u"eventTime"_s, microTimeText(now)},
            {u"type"_s, note.isWarning ? u"Warning"_s : u"Normal"_s},
            {u"reportingController"_s, QString(u"pilothouse/"_s + controller)},
            {u"reportingInstance"_s, QSysInfo::machineHostName().left(128)},
            {u"action"_s, u"Reconcile"_s},
            {u"reason"_s, note.reason.left(128)},
            {u"note"_s, message},
            {u"regarding"_s, regarding}};
}

} // namespace

EventRecorder::EventRecorder(WriteGate &gate, Clock &clock)
    : m_gate(gate)
    , m_clock(clock)
{
}

void EventRecorder::record(const EventNote &note, const WriteOrigin &origin)
{
    const Instant now = m_clock.steady();
    const std::pair key(note.regarding, note.isWarning);
    if (m_histories.size() >= maxHistories)
        m_histories.clear();
    History history = m_histories.value(key, {burst, now, {}, {}});
    const auto quiet = now - std::exchange(history.lastSeen, now);
    history.allowance = std::min(burst, history.allowance + (quiet / refillInterval));
    if (history.allowance < 1)
        return;
    history.allowance -= 1;

    const QString text = note.uid + note.reason + note.message;
    Step step{Verb::Create, history.event, u"Report %1 on %2"_s.arg(note.reason, note.regarding.text())};
    if (text == history.text && quiet < seriesLifetime) {
        step.verb = Verb::Patch;
        step.after[u"series"] =
            QJsonObject{{u"count"_s, ++history.repeats}, {u"lastObservedTime"_s, microTimeText(m_clock.now())}};
    } else {
        history = {history.allowance, now, newEventId(note.regarding), text, 1};
        step.target = history.event;
        step.after = eventBody(note, origin.controller, m_clock.now());
    }
    m_histories.insert(key, history);
    send(step, origin, key, m_scope.token());
}

Task<> EventRecorder::send(Step step, WriteOrigin origin, std::pair<ObjectId, bool> key, StopToken stop)
{
    ++m_unsent;
    // After a failure there may be no Event to add to, so the next repeat starts a new one.
    if (!co_await m_gate.write(std::move(step), std::move(origin), std::move(stop)) && m_histories.contains(key))
        m_histories[key].text.clear();
    --m_unsent;
    emit sent();
}

Task<> EventRecorder::flush(StopToken stop)
{
    co_await until(this, &EventRecorder::sent, [this] { return m_unsent == 0; }, std::move(stop));
}

} // namespace Pilothouse
