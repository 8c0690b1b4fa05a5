#pragma once

#include "core/graph/graph.h"

namespace Pilothouse {

/// What Graph::causesOf() says of one object, in brief, for all objects at once and in linear time.
class CauseIndex
{
public:
    static constexpr qsizetype mostCounted = 50;

    /// The way from an object to a first cause. An object that is its own has a length of 0.
    struct Route
    {
        ObjectId cause;
        ObjectId next; ///< The first step.
        ObjectId previous; ///< The last object before the cause.
        qsizetype length = 0;
    };

    /// A cause that \a isPreferred comes before any other, however near that is.
    explicit CauseIndex(const Graph &graph, const std::function<bool(const Node &)> &isPreferred = {});

    /// No value if nothing holds it up.
    [[nodiscard]] std::optional<Route> routeOf(const ObjectId &id) const;
    /// The first few objects after \a id on its route, up to \a most.
    [[nodiscard]] QList<ObjectId> stepsFrom(const ObjectId &id, qsizetype most) const;
    /// How many first causes it has, up to mostCounted.
    [[nodiscard]] qsizetype countOf(const ObjectId &id) const { return m_counts.value(id); }

private:
    using Routes = QHash<ObjectId, Route>;

    static Routes routesTo(const QList<ObjectId> &causes, const Graph &graph);
    [[nodiscard]] const Routes &routesOf(const ObjectId &id) const;

    Routes m_toPreferred;
    Routes m_toAny;
    QHash<ObjectId, qsizetype> m_counts;
};

} // namespace Pilothouse
