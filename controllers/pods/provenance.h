#pragma once

#include "controllers/pods/podwatch.h"

namespace Pilothouse::Consul {

/// Tells this cluster's entries from those of others that share the Consul.
class Provenance
{
public:
    Provenance(const PodWatch &pods, const Clock &clock);

    void noteDeparture(const Pod &pod);

    /// A V1 instance is ours by its node, or by its pod's UID.
    [[nodiscard]] bool isOurInstance(const ObjectId &id, const Held &held) const;
    [[nodiscard]] QString lastUidOf(const ObjectId &departed) const { return m_departures.value(departed).uid; }
    /// V2 resources and tokens name no node, so they are ours only if we saw their pod go, from their address.
    [[nodiscard]] bool sawLeave(const ObjectId &pod, const QMap<ObjectId, Held> &held) const;

private:
    struct Departure
    {
        QString uid;
        QString address;
        Instant time;
    };

    [[nodiscard]] bool isOurNode(const QString &catalogNode, const QString &address) const;

    const PodWatch &m_pods;
    const Clock &m_clock;
    QHash<ObjectId, Departure> m_departures;
    Instant m_nextPruning;
};

} // namespace Pilothouse::Consul
