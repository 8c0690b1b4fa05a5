#pragma once

#include "core/graph/graph.h"

namespace Pilothouse {

enum class Grouping { Namespace, Parent };

/// How a large graph is nested. It holds no states, so a change of state alone never moves a node.
///
/// Real repositories are flat: one parent, one source, a few hubs, and for each Kustomization a release with a source
/// of its own. So a node that only one other has any use for is that one's guest, and the rest stand in groups.
struct Outline
{
    /// From this many dependents on, a node is a hub, and they are not listed under it.
    static constexpr qsizetype hubSize = 4;

    struct Member
    {
        ObjectId id;
        std::optional<ObjectId> follows = {}; ///< The dependency that it is listed under.
        int depth = 0;
        QList<ObjectId> guests = {}; ///< At any depth, each before its own.

        bool operator==(const Member &) const = default;
    };

    struct Group
    {
        QString title;
        QList<Member> members;

        bool operator==(const Group &) const = default;
    };

    /// With no \a grouping, it takes the one that spreads the nodes better.
    static Outline of(const Graph &graph, const QSet<ObjectId> &nodes, std::optional<Grouping> grouping);

    /// At any depth, each before its own.
    [[nodiscard]] QList<ObjectId> allGuestsOf(const ObjectId &id) const;

    bool operator==(const Outline &) const = default;

    Grouping grouping = Grouping::Namespace;
    QList<Group> groups;
    QHash<ObjectId, ObjectId> hosts;
    QHash<ObjectId, QList<ObjectId>> guests;
    QHash<ObjectId, qsizetype> hubs; ///< With the number of their dependents.
    qsizetype undrawnLinks = 0; ///< The dependencies that no member is listed under.
    QString caption; ///< How many there are of each kind, and the parent and source that most share.
};

} // namespace Pilothouse
