#pragma once

#include "core/incidents/incident.h"

namespace Pilothouse::Incidents {

/// What one controller, or one look at the cluster, says of an object.
struct Statement : Node
{
    QList<Product> products = {};
    Details details = {};
    bool isLastResort = false; ///< It counts only if nothing else puts the object on the map.
};

/// What all controllers say, joined into one graph. Pure.
class CauseMap
{
public:
    CauseMap() = default;
    /// Of several statements on one object, the first that has it failing stands. Their links are all kept.
    explicit CauseMap(const QList<Statement> &statements);

    [[nodiscard]] const Graph &graph() const { return m_graph; }
    /// The most harmful come first.
    [[nodiscard]] const QList<Incident> &incidents() const { return m_incidents; }
    /// Those that touch that namespace; all if it is empty.
    [[nodiscard]] QList<Incident> incidentsIn(const QString &namespaceName) const;
    /// By their maker. Only those that something links to, or that are lacking, are in the graph.
    [[nodiscard]] const QHash<ObjectId, QList<Product>> &products() const { return m_products; }
    [[nodiscard]] Details detailsOf(const ObjectId &id) const { return m_details.value(id); }
    /// There is always one, if only to look closer.
    [[nodiscard]] NextStep nextStepFor(const ObjectId &id) const;

    /// What holds \a id up and what it holds up, to be drawn: a few of each kind, and a node that counts the rest.
    [[nodiscard]] Graph around(const ObjectId &id) const;

private:
    Graph m_graph;
    QList<Incident> m_incidents;
    QHash<ObjectId, QList<Product>> m_products;
    QHash<ObjectId, Details> m_details;
};

} // namespace Pilothouse::Incidents
