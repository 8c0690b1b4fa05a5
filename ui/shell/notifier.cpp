#include "ui/shell/notifier.h"

#include "core/base/text.h"

#include <QDBusConnection>
#include <QDBusMessage>

namespace Pilothouse {
namespace {

/// Something that fails again within this time is flapping, and not news.
constexpr Duration quietSpan = 10min;

void notifyDesktop(const QString &summary, const QString &body)
{
    const QString service = u"org.freedesktop.Notifications"_s;
    QDBusMessage call =
        QDBusMessage::createMethodCall(service, u"/org/freedesktop/Notifications"_s, service, u"Notify"_s);
    // Desktops take the body for markup.
    call.setArguments(
        {u"Pilothouse"_s, 0U, u"pilothouse"_s, summary, body.toHtmlEscaped(), QStringList(), QVariantMap(), -1});
    QDBusConnection::sessionBus().send(call);
}

} // namespace

Notifier::Notifier(Session &session)
    : m_session(session)
{
    connect(&session.tracer(), &Incidents::Tracer::changed, this, &Notifier::compare);
    session.tracer().start();
    compare();
}

void Notifier::compare()
{
    if (!m_session.tracer().isComplete())
        return;
    const Instant now = m_session.clock().steady();
    QList<Incidents::Incident> fresh;
    for (const Incidents::Incident &incident : m_session.tracer().map().incidents()) {
        if (!m_lastSeen.contains(incident.cause.id))
            fresh.append(incident);
        m_lastSeen.insert(incident.cause.id, now);
    }
    m_lastSeen.removeIf([now](auto entry) { return now - entry.value() > quietSpan; });
    if (!std::exchange(m_hasLooked, true) || fresh.isEmpty())
        return;

    const Node &worst = fresh.first().cause;
    QStringList lines{oneLine(worst.message, 200), fresh.first().impact()};
    if (fresh.size() > 1)
        lines.append(tr("And %1.").arg(counted(fresh.size() - 1, u"more first cause"_s)));
    lines.removeAll(QString());
    const QString summary = u"%1: %2 %3"_s.arg(m_session.cluster().config().name, worst.id.type.kind, worst.id.path());
    notifyDesktop(oneLine(summary, 200), lines.join(u'\n'));
}

} // namespace Pilothouse
