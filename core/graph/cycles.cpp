#include "core/graph/cycles.h"

#include <QSet>

#include <QVarLengthArray>
#include <ranges>

namespace Pilothouse {
namespace {

/// For each object by its number, the numbers of those that it points to. Hashing an id costs more than a step does.
using NumberedEdges = std::vector<QList<qsizetype>>;

/// Appends each object that is newly reached from \a root, after all that it points to.
void depthFirst(const NumberedEdges &edges, qsizetype root, std::vector<bool> &visited, QList<qsizetype> &finished)
{
    struct Step
    {
        qsizetype number = 0;
        qsizetype edgesTaken = 0;
    };
    QVarLengthArray<Step> stack;
    const auto enter = [&](qsizetype number) {
        if (!visited[number]) {
            visited[number] = true;
            stack.append({number});
        }
    };
    enter(root);
    while (!stack.isEmpty()) {
        if (Step &step = stack.last(); step.edgesTaken < edges[step.number].size()) {
            enter(edges[step.number][step.edgesTaken++]);
        } else {
            finished.append(step.number);
            stack.removeLast();
        }
    }
}

} // namespace

QList<QList<ObjectId>> findCycles(const Adjacency &edges)
{
    // One that points to nothing is in no cycle, and needs no number.
    const QList<ObjectId> ids = edges.keys();
    QHash<ObjectId, qsizetype> numbers;
    numbers.reserve(ids.size());
    for (const ObjectId &id : ids)
        numbers.insert(id, numbers.size());
    NumberedEdges forwards(ids.size());
    NumberedEdges backwards(ids.size());
    for (qsizetype from = 0; const QList<ObjectId> &targets : edges) {
        for (const ObjectId &target : targets) {
            if (const qsizetype to = numbers.value(target, -1); to >= 0) {
                forwards[from].append(to);
                backwards[to].append(from);
            }
        }
        ++from;
    }

    // Kosaraju's algorithm: walk forwards, then backwards in the reverse order of finishing.
    std::vector<bool> visited(ids.size());
    QList<qsizetype> order;
    for (qsizetype number = 0; number < ids.size(); ++number)
        depthFirst(forwards, number, visited, order);

    QList<QList<ObjectId>> cycles;
    visited.assign(ids.size(), false);
    for (const qsizetype number : order | std::views::reverse) {
        QList<qsizetype> group;
        depthFirst(backwards, number, visited, group);
        if (group.isEmpty() || (group.size() == 1 && !forwards[number].contains(number)))
            continue;
        QList<ObjectId> &cycle = cycles.emplaceBack();
        for (const qsizetype member : std::as_const(group))
            cycle.append(ids[member]);
        std::ranges::sort(cycle);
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
