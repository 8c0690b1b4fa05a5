#pragma once

#include "core/objects/object.h"

#include <QHash>

namespace Pilothouse {

/// For each object, those that it points to.
using Adjacency = QHash<ObjectId, QList<ObjectId>>;

/// Each group of objects that can all reach one another; an object that points to itself is a group of one.
/// Groups and their members are sorted. Linear in time, and without recursion.
QList<QList<ObjectId>> findCycles(const Adjacency &edges);

/// The shortest way from \a start back to itself, with \a start at both ends; empty if there is none.
QList<ObjectId> loopThrough(const Adjacency &edges, const ObjectId &start);

/// For each member of a cycle, the shortest way back to itself, with itself at both ends. In a cycle of more than 20,
/// only the start of a way, which keeps the time and the size linear.
QHash<ObjectId, QList<ObjectId>> loopsIn(const Adjacency &edges);

/// A breadth-first walk, which remembers how it got everywhere.
struct Walk
{
    Walk(const Adjacency &edges, const ObjectId &start);

    /// The shortest path from the start to \a end, both included.
    [[nodiscard]] QList<ObjectId> pathTo(const ObjectId &end) const;

    QList<ObjectId> reached; ///< Nearest first, beginning with the start.
    QHash<ObjectId, ObjectId> cameFrom;
};

} // namespace Pilothouse
