#pragma once

#include "core/graph/cycles.h"
#include "core/graph/state.h"

#include <QSet>

namespace Pilothouse {

/// A real reference from an object to one that it needs.
struct Link
{
    enum class Kind { DependsOn, Source, Parent, Variables, PullSecret, Maker, Uses, Health };

    ObjectId needed;
    Kind kind = Kind::DependsOn;
    bool holdsUp = false; ///< The object is waiting on this one, or has failed because of it.

    bool operator==(const Link &) const = default;
};

QString linkKindName(Link::Kind kind);

/// An object that another one writes.
struct Product
{
    ObjectId id;
    QString lack = {}; ///< Set if it is known to be missing or unfit, and says how.
    bool isMissing = false;
};

struct Node
{
    /// The state as people are shown it: a ghost reads "missing".
    [[nodiscard]] QString stateText() const { return missing ? u"missing"_s : stateName(state); }

    ObjectId id;
    State state = State::Pending;
    QString message = {}; ///< Says why, in a sentence.
    QList<Link> links = {};
    bool missing = false; ///< It is referred to, and does not exist.

    bool operator==(const Node &) const = default;
};

/// The path from an object to one of its first causes, both included.
using CauseChain = QList<ObjectId>;

/// Objects, what they need, and which of those needs are holding them up.
class Graph
{
public:
    Graph() = default;
    /// Links to objects that are not among \a nodes are dropped.
    explicit Graph(const QList<Node> &nodes);

    [[nodiscard]] const QMap<ObjectId, Node> &nodes() const { return m_nodes; }
    /// Pending for one that it does not have.
    [[nodiscard]] State stateOf(const ObjectId &id) const { return m_states.value(id, State::Pending); }

    /// A first cause is held up by nothing else, or is in a cycle, which counts once. Nearest first.
    /// An object that fails by itself is its own; one that is not in trouble has none.
    [[nodiscard]] QList<CauseChain> causesOf(const ObjectId &id) const;
    /// All that \a id holds up, directly or not.
    [[nodiscard]] QList<ObjectId> heldUpBy(const ObjectId &id) const;
    /// All that holds \a id up, directly or not.
    [[nodiscard]] QList<ObjectId> holdingUp(const ObjectId &id) const;
    /// How many objects it holds up if it is a first cause, and otherwise 0. Asking this of every object is cheap.
    [[nodiscard]] qsizetype weightAsCause(const ObjectId &id) const;
    /// The first causes of everything that is failing; those that hold up most come first.
    [[nodiscard]] QList<ObjectId> firstCauses() const;

    /// Whether the dependsOn link from \a id to \a needed is part of a loop.
    [[nodiscard]] bool isInCycle(const ObjectId &id, const ObjectId &needed) const;
    /// The shortest dependsOn loop through \a id, with \a id at both ends; empty if there is none.
    [[nodiscard]] QList<ObjectId> cycleThrough(const ObjectId &id) const;
    /// What loopsIn() says of the dependsOn links.
    [[nodiscard]] QHash<ObjectId, QList<ObjectId>> dependencyLoops() const { return loopsIn(m_dependsOn); }

    bool operator==(const Graph &other) const { return m_nodes == other.m_nodes; }

private:
    friend class CauseIndex;

    QMap<ObjectId, Node> m_nodes;
    QHash<ObjectId, State> m_states;
    Adjacency m_waitsFor;
    Adjacency m_holdsUp;
    Adjacency m_dependsOn;
    QHash<ObjectId, ObjectId> m_cycleOf; ///< For each member of a dependsOn loop, the loop's first member.
    QHash<ObjectId, ObjectId> m_deadlockOf; ///< Likewise for loops in which each member holds up the next.
};

} // namespace Pilothouse
