#pragma once

#include "core/graph/graph.h"

namespace Pilothouse {

/// Which nodes and edges are drawn. It holds no states, so a change of state alone never moves a node.
struct GraphShape
{
    /// Runs from what is needed to what needs it.
    struct Edge
    {
        ObjectId from;
        ObjectId to;
        Link::Kind kind = Link::Kind::DependsOn;
        /// A source or parent that the node shares with something before it. Drawing all of those would bury the
        /// dependencies, so they take no part in the layout, and show when the source or parent is selected.
        bool isImplied = false;
        bool isInCycle = false;

        bool operator==(const Edge &) const = default;
    };

    static GraphShape of(const Graph &graph, const QSet<ObjectId> &visible);

    QList<ObjectId> nodes;
    QList<Edge> edges;

    bool operator==(const GraphShape &) const = default;
};

/// The nodes of one namespace and all that they need; every node if \a namespaceName is empty.
QSet<ObjectId> nodesAround(const Graph &graph, const QString &namespaceName);

/// \a id, all that it needs, and all that needs it.
QSet<ObjectId> nodesRelatedTo(const Graph &graph, const ObjectId &id);

} // namespace Pilothouse
