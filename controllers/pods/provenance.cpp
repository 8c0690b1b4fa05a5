#include "controllers/pods/provenance.h"

namespace Pilothouse::Consul {
namespace {

constexpr auto memorySpan = 1h;

} // namespace

Provenance::Provenance(const PodWatch &pods, const Clock &clock)
    : m_pods(pods)
    , m_clock(clock)
{
}

void Provenance::noteDeparture(const Pod &pod)
{
    const Instant now = m_clock.steady();
    if (now >= m_nextPruning) {
        m_departures.removeIf([now](const auto &departure) { return now - departure->time > memorySpan; });
        m_nextPruning = now + 1min;
    }
    m_departures.insert(pod.id, {pod.uid, pod.address, now});
}

bool Provenance::isOurNode(const QString &catalogNode, const QString &address) const
{
    return catalogNode.endsWith(nodeSuffix) && m_pods.hasHadNode(catalogNode.chopped(nodeSuffix.size()), address);
}

bool Provenance::isOurInstance(const ObjectId &id, const Held &held) const
{
    const PodPtr pod = m_pods.find(held.pod);
    const bool isOurPods = (pod && pod->uid == held.podUid) || m_departures.value(held.pod).uid == held.podUid;
    return (isOurPods && !held.podUid.isEmpty()) || isOurNode(id.namespaceName, held.body[u"Address"].toString());
}

bool Provenance::sawLeave(const ObjectId &pod, const QMap<ObjectId, Held> &held) const
{
    const auto departure = m_departures.constFind(pod);
    if (departure == m_departures.cend())
        return false;
    return std::ranges::all_of(held, [&departure](const Held &entry) {
        const QJsonValue host = entry.body[u"data"][u"addresses"][0][u"host"];
        return host.isUndefined() || host == departure->address;
    });
}

} // namespace Pilothouse::Consul
