#include "core/graph/causeindex.h"

namespace Pilothouse {

CauseIndex::CauseIndex(const Graph &graph, const std::function<bool(const Node &)> &isPreferred)
{
    QList<ObjectId> causes;
    QList<ObjectId> preferred;
    for (const Node &node : graph.nodes()) {
        const bool isDeadlocked = graph.m_deadlockOf.contains(node.id);
        if (!isDeadlocked && (graph.m_waitsFor.contains(node.id) || !graph.m_holdsUp.contains(node.id)))
            continue;
        causes.append(node.id);
        if (isPreferred && isPreferred(node))
            preferred.append(node.id);
    }
    m_toAny = routesTo(causes, graph);
    m_toPreferred = routesTo(preferred, graph);

    // All that waits for an object whose count is full has a full count too, so the walk may end there.
    for (const ObjectId &cause : std::as_const(causes)) {
        if (graph.m_deadlockOf.value(cause, cause) != cause)
            continue;
        QSet<ObjectId> seen{cause};
        for (QList<ObjectId> agenda{cause}; !agenda.isEmpty();) {
            const ObjectId id = agenda.takeLast();
            if (m_counts.value(id) == mostCounted)
                continue;
            ++m_counts[id];
            for (const ObjectId &waiter : graph.m_holdsUp.value(id)) {
                if (!seen.contains(waiter))
                    agenda.append(*seen.insert(waiter));
            }
        }
    }
}

/// Breadth first, from all causes at once. Of equally short routes, the one by an object's first link is taken.
CauseIndex::Routes CauseIndex::routesTo(const QList<ObjectId> &causes, const Graph &graph)
{
    Routes routes;
    for (const ObjectId &cause : causes)
        routes.insert(cause, {cause, cause, cause, 0});
    QList<ObjectId> reached = causes;
    for (qsizetype i = 0; i < reached.size(); ++i) {
        const qsizetype length = routes.value(reached[i]).length;
        const auto isAsNear = [&](const ObjectId &id) { return routes.contains(id) && routes[id].length == length; };
        for (const ObjectId &waiter : graph.m_holdsUp.value(reached[i])) {
            if (routes.contains(waiter))
                continue;
            const QList<ObjectId> needs = graph.m_waitsFor.value(waiter);
            const ObjectId next = *std::ranges::find_if(needs, isAsNear);
            const Route onward = routes.value(next);
            routes.insert(waiter, {onward.cause, next, length == 0 ? waiter : onward.previous, length + 1});
            reached.append(waiter);
        }
    }
    return routes;
}

const CauseIndex::Routes &CauseIndex::routesOf(const ObjectId &id) const
{
    return m_toPreferred.contains(id) ? m_toPreferred : m_toAny;
}

std::optional<CauseIndex::Route> CauseIndex::routeOf(const ObjectId &id) const
{
    const Routes &routes = routesOf(id);
    return routes.contains(id) ? std::optional(routes.value(id)) : std::nullopt;
}

QList<ObjectId> CauseIndex::stepsFrom(const ObjectId &id, qsizetype most) const
{
    const Routes &routes = routesOf(id);
    QList<ObjectId> steps;
    for (Route route = routes.value(id); route.length > 0 && steps.size() < most; route = routes.value(route.next))
        steps.append(route.next);
    return steps;
}

} // namespace Pilothouse
