#include "app/cli/incidents.h"

#include "app/cli/selection.h"
#include "app/cli/trace.h"
#include "core/base/text.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

using Incidents::Incident;

QJsonArray idsJson(const QList<ObjectId> &ids)
{
    QJsonArray list;
    for (const ObjectId &id : ids)
        list.append(id.text());
    return list;
}

QJsonObject incidentJson(const Incident &incident, const NextStep &next, const QStringList &contextFlags)
{
    QJsonObject json = rowJson(incident.cause);
    json[u"id"] = incident.cause.id.text();
    json[u"since"] = incident.since.isValid() ? QJsonValue(timeText(incident.since)) : QJsonValue();
    json[u"outages"] = incident.outages;
    json[u"alike"] = idsJson(incident.alike);
    json[u"waiting"] = idsJson(incident.waiting);
    json[u"next"] = QJsonObject{{u"advice"_s, next.advice}, {u"command"_s, next.command(contextFlags)}};
    return json;
}

} // namespace

Task<Result<Listing>> listIncidents(Session &session, Invocation invocation, StopToken stop)
{
    if (!co_await traceAll(session, stop))
        co_return cancelled();
    for (const Reconciler *reconciler : session.reconcilers()) {
        const FeedStatus status = reconciler->controller().status();
        if (!status.isLive() && !status.isLoading() && status.state != FeedStatus::State::NotInstalled)
            tellAbout(session.cluster().config().name,
                      u"%1 could not be checked: %2"_s.arg(reconciler->info().title, oneLine(status.error.message)));
    }
    if (const QStringList unread = session.tracer().unreadKinds(); !unread.isEmpty())
        tellAbout(session.cluster().config().name,
                  u"You may not list these, so trouble in them may go unseen: %1."_s.arg(unread.join(u", ")));

    const Incidents::CauseMap map = session.tracer().map();
    const QList<Incident> incidents = map.incidentsIn(invocation.namespaceName);
    QJsonArray list;
    QList<QStringList> table{{u"FIRST CAUSE"_s, u"SINCE"_s, u"WHY"_s}};
    for (const Incident &incident : incidents) {
        list.append(
            incidentJson(incident, map.nextStepFor(incident.cause.id), session.cluster().config().kubectlFlags));
        const QString age = Fact{{}, incident.since}.text(session.clock().now());
        table.append({oneLine(incident.cause.id.text()), age.isEmpty() ? u"-"_s : age, oneLine(incident.summary())});
    }
    if (incidents.isEmpty())
        tellAbout(session.cluster().config().name, u"Nothing is failing."_s);
    co_return Listing{table, list, incidents.isEmpty() ? Exit::Success : Exit::Trouble};
}

Task<> printNextStep(Session &session, ObjectId cause, StopToken stop)
{
    const Incidents::CauseMap map = session.tracer().map();
    if (const std::optional<LogSource> log = map.detailsOf(cause).log) {
        const QString lines =
            (co_await session.fetchLogForDisplay(*log, Incidents::lastLineCount, stop)).value_or(QString());
        if (!lines.trimmed().isEmpty())
            print(u"\nThe last lines of %1:\n  %2"_s.arg(log->container, lines.trimmed().replace(u'\n', u"\n  "_s)));
    }
    const NextStep next = map.nextStepFor(cause);
    print(u"\nNext step: "_s + next.advice);
    if (!next.kubectl.isEmpty())
        print(u"  "_s + next.command(session.cluster().config().kubectlFlags));
}

} // namespace Pilothouse
