#include "core/graph/cycles.h"

#include <QSet>

#include <ranges>

namespace Pilothouse {
namespace {

/// Appends each object that is newly reached from \a root, after all that it points to.
void depthFirst(const Adjacency &edges, const ObjectId &root, QSet<ObjectId> &visited, QList<ObjectId> &finished)
{
    QList<std::pair<ObjectId, QList<ObjectId>>> stack;
    const auto enter = [&](const ObjectId &id) {
        if (!visited.contains(id)) {
            visited.insert(id);
            stack.emplaceBack(id, edges.value(id));
        }
    };
    enter(root);
    while (!stack.isEmpty()) {
        if (QList<ObjectId> &remaining = stack.last().second; remaining.isEmpty())
            finished.append(stack.takeLast().first);
        else
            enter(remaining.takeLast());
    }
}

} // namespace

QList<QList<ObjectId>> findCycles(const Adjacency &edges)
{
    // Kosaraju's algorithm: walk forwards, then backwards in the reverse order of finishing.
    Adjacency reversed;
    QSet<ObjectId> visited;
    QList<ObjectId> order;
    for (const auto &[id, targets] : edges.asKeyValueRange()) {
        depthFirst(edges, id, visited, order);
        for (const ObjectId &target : targets)
            reversed[target].append(id);
    }

    QList<QList<ObjectId>> cycles;
    visited.clear();
    for (const ObjectId &id : order | std::views::reverse) {
        QList<ObjectId> group;
        depthFirst(reversed, id, visited, group);
        if (group.size() > 1 || (group.size() == 1 && edges.value(id).contains(id))) {
            std::ranges::sort(group);
            cycles.append(group);
        }
    }
    std::ranges::sort(cycles, {}, [](const QList<ObjectId> &group) { return group.first(); });
    return cycles;
}

QList<ObjectId> loopThrough(const Adjacency &edges, const ObjectId &start)
{
    const Walk walk(edges, start);
    for (const ObjectId &id : walk.reached) {
        if (edges.value(id).contains(start))
            return walk.pathTo(id) << start;
    }
    return {};
}

QHash<ObjectId, QList<ObjectId>> loopsIn(const Adjacency &edges)
{
    constexpr qsizetype longestSpelledOut = 20;
    QHash<ObjectId, QList<ObjectId>> loops;
    for (const QList<ObjectId> &cycle : findCycles(edges)) {
        Adjacency within;
        for (const ObjectId &member : cycle) {
            within[member] = edges.value(member);
            within[member].removeIf([&cycle](const ObjectId &id) { return !std::ranges::binary_search(cycle, id); });
        }
        for (const ObjectId &member : cycle) {
            QList<ObjectId> &loop = loops[member];
            loop = cycle.size() <= longestSpelledOut ? loopThrough(within, member) : QList{member};
            while (loop.size() == 1 || (loop.size() < longestSpelledOut && loop.last() != member))
                loop.append(within.value(loop.last()).first());
        }
    }
    return loops;
}

Walk::Walk(const Adjacency &edges, const ObjectId &start)
    : reached{start}
{
    for (qsizetype next = 0; next < reached.size(); ++next) {
        const ObjectId from = reached.at(next);
        for (const ObjectId &to : edges.value(from)) {
            if (to != start && !cameFrom.contains(to)) {
                cameFrom.insert(to, from);
                reached.append(to);
            }
        }
    }
}

QList<ObjectId> Walk::pathTo(const ObjectId &end) const
{
    QList<ObjectId> path{end};
    while (cameFrom.contains(path.first()))
        path.prepend(cameFrom.value(path.first()));
    return path;
}

} // namespace Pilothouse
