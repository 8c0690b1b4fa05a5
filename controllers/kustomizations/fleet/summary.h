#pragma once

#include "controllers/kustomizations/objects/fluxobject.h"
#include "core/incidents/incident.h"
#include "core/runtime/running/counterpart.h"

namespace Pilothouse {
class Session;
}

namespace Pilothouse::Flux {

/// One cluster of a fleet, by what Flux says of it. No pod is read, so that dozens of clusters fit in memory.
struct ClusterSummary
{
    struct Release
    {
        QString version; ///< Of the chart that is installed.
        State state = State::Pending;
        QString message = {};
    };

    /// From its Flux controller as that is now, however far it has got.
    static ClusterSummary of(Session &session);
    static ClusterSummary ofUnreachable(const QString &context, const Error &error);

    /// "running", "not running" or "unknown"; empty if there is no Flux to ask about.
    [[nodiscard]] QString fluxText() const;

    QString context;
    QString reach = u"connecting"_s; ///< In a word.
    State state = State::Pending;
    QString message = {};
    QString identity = {};
    std::optional<Presence> flux = {};
    QString revision = {}; ///< The one that most of its Kustomizations have applied.
    int objectCount = 0;
    QList<Incidents::Incident> incidents = {};
    QMap<ObjectId, Release> releases = {};
};

} // namespace Pilothouse::Flux
