#pragma once

#include "core/incidents/watched.h"
#include "core/kube/kinds/event.h"

namespace Pilothouse::Incidents {

/// What a look at one object has shown.
struct Sighting
{
    enum class Existence { Unknown, Missing, Present };

    Existence existence = Existence::Unknown;
    Finding finding = {};
};

using Sightings = QHash<ObjectId, Sighting>;

/// Looks at objects of any kind: in the watches if they are there, and else by reading. It remembers what it has read
/// until forget(). Of a Secret or a ConfigMap it reads only the metadata.
class Evidence
{
public:
    Evidence(Cluster &cluster, const Watched &watched);

    /// Those objects, their suspects, and so on to the end. It stops short of what \a isKnown.
    Task<Sightings> gather(QList<ObjectId> ids, std::function<bool(const ObjectId &)> isKnown, StopToken stop);
    void forget();

private:
    Task<> read(ObjectId id, StopToken stop);
    Task<> readEvents(QString namespaceName, StopToken stop);
    Task<> readEndpoints(Finding *service, StopToken stop);
    Task<> readRemains(Finding *space, StopToken stop);
    [[nodiscard]] Sighting sightingOf(const ObjectId &id) const;
    Task<> addEvents(Sightings *level, StopToken stop);

    Cluster &m_cluster;
    const Watched &m_watched;
    Sightings m_read;
    QSet<QString> m_namespacesWithEvents;
    QHash<QString, std::shared_ptr<const Event>> m_latestWarnings; ///< By the UID of their object.
};

} // namespace Pilothouse::Incidents
