#pragma once

#include "core/graph/graph.h"

namespace Pilothouse::Incidents {

/// What one controller, or one look at the cluster, says of an object.
struct Statement : Node
{
    QList<Product> products = {};
    QString uid = {};
    bool isLastResort = false; ///< It counts only if nothing else puts the object on the map.
};

/// A first cause, and all that waits for it.
struct Incident
{
    /// "1 Secret, 3 Kustomizations and 12 Pods are waiting"; empty if nothing is.
    [[nodiscard]] QString impact() const;

    Node cause;
    QList<ObjectId> alike = {}; ///< Its sibling pods, which fail in the same way.
    QList<ObjectId> waiting = {}; ///< Nearest first.
};

/// What all controllers say, joined into one graph. Pure.
class CauseMap
{
public:
    CauseMap() = default;
    /// Of several statements on one object, the first that has it failing stands. Their links are all kept.
    explicit CauseMap(const QList<Statement> &statements);

    [[nodiscard]] const Graph &graph() const { return m_graph; }
    /// Those that hold up most come first.
    [[nodiscard]] const QList<Incident> &incidents() const { return m_incidents; }
    /// By their maker. Only those that something links to, or that are lacking, are in the graph.
    [[nodiscard]] const QHash<ObjectId, QList<Product>> &products() const { return m_products; }
    [[nodiscard]] QString uidOf(const ObjectId &id) const { return m_uids.value(id); }

    /// What holds \a id up and what it holds up, to be drawn: a few of each kind, and a node that counts the rest.
    [[nodiscard]] Graph around(const ObjectId &id) const;

private:
    Graph m_graph;
    QList<Incident> m_incidents;
    QHash<ObjectId, QList<Product>> m_products;
    QHash<ObjectId, QString> m_uids;
};

} // namespace Pilothouse::Incidents
