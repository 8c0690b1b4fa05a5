#include "core/graph/graph.h"

#include <array>

namespace Pilothouse {
namespace {

QHash<ObjectId, ObjectId> firstMemberOfEachCycle(const Adjacency &edges)
{
    QHash<ObjectId, ObjectId> firstMembers;
    for (const QList<ObjectId> &cycle : findCycles(edges)) {
        for (const ObjectId &member : cycle)
            firstMembers.insert(member, cycle.first());
    }
    return firstMembers;
}

} // namespace

QString linkKindName(Link::Kind kind)
{
    constexpr std::array names{"dependsOn", "source", "parent", "variables", "pullSecret", "madeBy", "uses", "health"};
    return QString::fromLatin1(names.at(std::to_underlying(kind)));
}

Graph::Graph(const QList<Node> &nodes)
{
    m_states.reserve(nodes.size());
    for (const Node &node : nodes) {
        m_nodes.insert(m_nodes.cend(), node.id, node);
        m_states.insert(node.id, node.state);
    }
    m_dependsOn.reserve(nodes.size());
    const auto leadsNowhere = [this](const Link &link) { return !m_states.contains(link.needed); };
    for (Node &node : m_nodes) {
        node.links.removeIf(leadsNowhere);
        for (const Link &link : std::as_const(node.links)) {
            if (link.kind == Link::Kind::DependsOn)
                m_dependsOn[node.id].append(link.needed);
            if (link.holdsUp) {
                m_waitsFor[node.id].append(link.needed);
                m_holdsUp[link.needed].append(node.id);
            }
        }
    }
    m_cycleOf = firstMemberOfEachCycle(m_dependsOn);
    m_deadlockOf = firstMemberOfEachCycle(m_waitsFor);
}

QList<CauseChain> Graph::causesOf(const ObjectId &id) const
{
    if (!m_waitsFor.contains(id) && !isFailing(stateOf(id)))
        return {};
    QList<CauseChain> chains;
    QSet<ObjectId> deadlocksSeen;
    const Walk walk(m_waitsFor, id);
    for (const ObjectId &reached : walk.reached) {
        const bool isNewDeadlock = m_deadlockOf.contains(reached) && !deadlocksSeen.contains(m_deadlockOf[reached]);
        if (isNewDeadlock)
            deadlocksSeen.insert(m_deadlockOf[reached]);
        if (isNewDeadlock || !m_waitsFor.contains(reached))
            chains.append(walk.pathTo(reached));
    }
    return chains;
}

QList<ObjectId> Graph::heldUpBy(const ObjectId &id) const
{
    return Walk(m_holdsUp, id).reached.sliced(1);
}

QList<ObjectId> Graph::holdingUp(const ObjectId &id) const
{
    return Walk(m_waitsFor, id).reached.sliced(1);
}

qsizetype Graph::weightAsCause(const ObjectId &id) const
{
    const auto isFailed = [this](const ObjectId &needed) {
        return !m_nodes.value(needed).missing && isFailing(m_nodes.value(needed).state);
    };
    const bool isBehindAnother = std::ranges::any_of(m_waitsFor.value(id), isFailed) && m_deadlockOf.value(id) != id;
    return isBehindAnother ? 0 : heldUpBy(id).size();
}

QList<ObjectId> Graph::firstCauses() const
{
    const auto fails = [this](const ObjectId &id) { return isFailing(stateOf(id)); };
    QList<std::pair<qsizetype, ObjectId>> ranked;
    for (const Node &node : m_nodes) {
        if (!isFailing(node.state) && !m_holdsUp.contains(node.id))
            continue;
        if (m_waitsFor.contains(node.id) && m_deadlockOf.value(node.id) != node.id)
            continue;
        const QList<ObjectId> heldUp = heldUpBy(node.id);
        if (isFailing(node.state) || std::ranges::any_of(heldUp, fails))
            ranked.emplaceBack(-heldUp.size(), node.id);
    }
    std::ranges::sort(ranked);
    QList<ObjectId> causes;
    for (const auto &[rank, id] : ranked)
        causes.append(id);
    return causes;
}

bool Graph::isInCycle(const ObjectId &id, const ObjectId &needed) const
{
    return m_cycleOf.contains(id) && m_cycleOf.value(id) == m_cycleOf.value(needed);
}

QList<ObjectId> Graph::cycleThrough(const ObjectId &id) const
{
    return m_cycleOf.contains(id) ? loopThrough(m_dependsOn, id) : QList<ObjectId>();
}

} // namespace Pilothouse
