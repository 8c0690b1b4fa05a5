#include "core/incidents/incident.h"

#include "core/base/text.h"
#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse::Incidents {
namespace {

/// Two objects may well give one message for different reasons.
constexpr qsizetype fewestAlikeByMessage = 3;

/// Its message, without what is particular to the object.
QString mannerOf(const Node &cause)
{
    static const QRegularExpression number(uR"(\d+)"_s);
    static const QRegularExpression chart(uR"( with chart \S+)"_s);
    if (cause.missing)
        return cause.id.type.kind + u' ' + cause.id.name;
    QString manner = cause.message;
    for (const QString &own : {cause.id.name, cause.id.namespaceName})
        manner.remove(QRegularExpression(uR"(\b%1\b)"_s.arg(QRegularExpression::escape(own))));
    return cause.id.type.kind + manner.remove(chart).remove(number);
}

QHash<ObjectId, QString> likenessesOf(const QList<ObjectId> &causes, const Graph &graph,
                                      const QHash<ObjectId, Details> &details)
{
    QHash<ObjectId, QString> likenesses;
    QHash<QString, QList<ObjectId>> byManner;
    for (const ObjectId &id : causes) {
        if (const QString stated = details.value(id).likeness; !stated.isEmpty())
            likenesses.insert(id, id.type.kind + stated);
        else
            byManner[mannerOf(graph.nodes().value(id))].append(id);
    }
    for (const auto &[manner, ids] : byManner.asKeyValueRange()) {
        for (const ObjectId &id : std::as_const(ids))
            likenesses.insert(id, ids.size() >= fewestAlikeByMessage ? manner : id.type.group + id.text());
    }
    return likenesses;
}

} // namespace

QList<Incident> Incident::allIn(const Graph &graph, const QHash<ObjectId, Details> &details)
{
    const QList<ObjectId> causes = graph.firstCauses();
    const QHash<ObjectId, QString> likenesses = likenessesOf(causes, graph, details);
    QList<Incident> incidents;
    QHash<QString, qsizetype> positions;
    QSet<std::pair<qsizetype, ObjectId>> counted;
    for (const ObjectId &id : causes) {
        const qsizetype position =
            *positions.insert(likenesses.value(id), positions.value(likenesses.value(id), incidents.size()));
        if (position == incidents.size())
            incidents.append({graph.nodes().value(id)});
        else
            incidents[position].alike.append(id);

        Incident &incident = incidents[position];
        const Details own = details.value(id);
        incident.outages += own.isOutage ? 1 : 0;
        if (own.since.isValid() && (!incident.since.isValid() || own.since < incident.since))
            incident.since = own.since;
        for (const ObjectId &waiter : graph.heldUpBy(id)) {
            if (counted.contains({position, waiter}))
                continue;
            counted.insert({position, waiter});
            incident.waiting.append(waiter);
            incident.outages += details.value(waiter).isOutage ? 1 : 0;
        }
    }
    std::ranges::stable_sort(incidents, std::greater(), [](const Incident &incident) {
        return std::pair(incident.outages, incident.waiting.size() + incident.alike.size());
    });
    return incidents;
}

QString Incident::impact() const
{
    QStringList kinds;
    QHash<QString, qsizetype> counts;
    for (const ObjectId &id : waiting) {
        if (++counts[id.type.kind] == 1)
            kinds.append(id.type.kind);
    }
    for (QString &kind : kinds)
        kind = counted(counts.value(kind), kind);

    QStringList clauses;
    if (outages > 0)
        clauses.append(counted(outages, u"workload"_s) + (outages == 1 ? u" is down"_s : u" are down"_s));
    if (!alike.isEmpty())
        clauses.append(counted(alike.size(), u"more "_s + cause.id.type.kind)
                       + (alike.size() == 1 ? u" fails alike"_s : u" fail alike"_s));
    if (!kinds.isEmpty())
        clauses.append(listed(kinds, 6) + (waiting.size() == 1 ? u" is waiting"_s : u" are waiting"_s));
    return clauses.join(u"; ");
}

QString Incident::summary() const
{
    const QString harm = impact();
    if (harm.isEmpty())
        return cause.message;
    const bool hasStop = cause.message.endsWith(u'.') || cause.message.endsWith(u'?');
    return u"%1%2 %3."_s.arg(cause.message, hasStop ? QString() : u"."_s, harm);
}

} // namespace Pilothouse::Incidents
