#include "core/timeline/traces.h"

namespace Pilothouse::Timeline {

WorkloadRevision::WorkloadRevision(const GroupKind &type, JsonView json)
    : Object(type, json)
{
    const JsonView owner = json["metadata"_L1]["ownerReferences"_L1].items().value(0);
    const QString apiVersion = owner["apiVersion"_L1].toString();
    workload = {{apiVersion.section(u'/', -2, -2), owner["kind"_L1].toSharedString()},
                id.namespaceName,
                owner["name"_L1].toString()};
}

Moment momentOf(const WorkloadRevision &revision)
{
    return {.time = revision.created,
            .kind = Moment::Kind::Rollout,
            .object = revision.workload,
            .text = u"Began to roll out %1"_s.arg(revision.id.name),
            .key = revision.uid};
}

Moment momentOf(const Event &warning)
{
    return {.time = warning.created,
            .kind = Moment::Kind::Warning,
            .object = warning.subject,
            .text = warning.count > 1 ? u"%1, %L2 times"_s.arg(warning.reason).arg(warning.count) : warning.reason,
            .isBad = true,
            .key = warning.uid};
}

Moment momentOf(const JournalEntry &write)
{
    const bool hasSucceeded = write.outcome == JournalEntry::Outcome::Succeeded;
    const QString outcome = hasSucceeded ? QString() : u" (%1)"_s.arg(outcomeName(write.outcome));
    const QStringList target = write.target.split(u'/');
    return {.time = write.time,
            .kind = Moment::Kind::Write,
            .object = {{{}, target.first()}, target.size() > 2 ? target.at(1) : QString(), target.last()},
            .text = u"%1 by %2, from here%3. %4"_s.arg(write.verb, write.identity, outcome, write.reason).trimmed(),
            .isBad = !hasSucceeded};
}

QHash<ObjectId, State> troubleIn(const Graph &graph)
{
    QHash<ObjectId, State> states;
    for (const Node &node : graph.nodes()) {
        if (isFailing(node.state) || node.state == State::Suspended)
            states.insert(node.id, node.state);
    }
    return states;
}

QList<Moment> changesOfState(const QHash<ObjectId, State> &before, const Graph &graph, const QDateTime &now)
{
    const QHash<ObjectId, State> after = troubleIn(graph);
    QList<Moment> moments;
    const auto note = [&](const ObjectId &id, const QString &text, bool isBad) {
        moments.append({now, Moment::Kind::State, id, text, isBad, {}, QString::number(now.toMSecsSinceEpoch())});
    };
    for (const auto &[id, state] : after.asKeyValueRange()) {
        const Node node = graph.nodes().value(id);
        if (before.value(id, State::Ready) != state)
            note(id, u"Now "_s + node.stateText(), isFailing(state));
    }
    for (const auto &[id, state] : before.asKeyValueRange()) {
        if (!after.contains(id))
            note(id, u"No longer %1"_s.arg(stateName(state)), false);
    }
    return moments;
}

} // namespace Pilothouse::Timeline
