#pragma once

#include "core/health/finding.h"

namespace Pilothouse::Incidents {

/// How much of a crashed container's log is shown with its incident.
constexpr int lastLineCount = 12;

/// What is known of an object on the map, besides its state.
struct Details
{
    QString uid = {};
    QDateTime since = {};
    NextStep next = {};
    QString likeness = {}; ///< Equal for first causes that are one incident.
    bool isOutage = false;
    std::optional<LogSource> log = {};
    std::optional<ObjectId> manager = {};
};

/// A first cause, and all that waits for it.
struct Incident
{
    /// Most harmful first: by the workloads that are down, and then by all that is affected.
    static QList<Incident> allIn(const Graph &graph, const QHash<ObjectId, Details> &details);

    /// "2 workloads are down; 1 Secret and 12 Pods are waiting"; empty if nothing is.
    [[nodiscard]] QString impact() const;
    /// The cause, and then the impact.
    [[nodiscard]] QString summary() const;

    Node cause;
    QList<ObjectId> alike = {}; ///< Other first causes, which fail in the same way.
    QList<ObjectId> waiting = {}; ///< Nearest first.
    qsizetype outages = 0;
    QDateTime since = {}; ///< Of the earliest of its causes, if any says.
};

} // namespace Pilothouse::Incidents
