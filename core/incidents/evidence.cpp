#include "core/incidents/evidence.h"

#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"

#include <QJsonArray>

namespace Pilothouse::Incidents {
namespace {

using Existence = Sighting::Existence;

struct EndpointSlice : Object
{
    EndpointSlice(const GroupKind &type, const QJsonObject &json)
        : Object(type, json)
    {
        for (const QJsonValue endpoint : json[u"endpoints"].toArray())
            hasReadyEndpoint = hasReadyEndpoint || endpoint[u"conditions"][u"ready"].toBool(true);
    }

    bool hasReadyEndpoint = false;
};

/// The client bounds the requests that are in flight.
Task<> allOf(std::vector<Task<>> tasks)
{
    for (Task<> &task : tasks)
        co_await task;
}

/// The Events of an object that has no namespace are in this one.
QString eventNamespaceOf(const ObjectId &id)
{
    return id.namespaceName.isEmpty() ? u"default"_s : id.namespaceName;
}

} // namespace

Evidence::Evidence(Cluster &cluster, const Watched &watched)
    : m_cluster(cluster)
    , m_watched(watched)
{
}

void Evidence::forget()
{
    m_read.clear();
    m_namespacesWithEvents.clear();
    m_latestWarnings.clear();
}

Task<Sightings> Evidence::gather(QList<ObjectId> ids, std::function<bool(const ObjectId &)> isKnown, StopToken stop)
{
    Sightings all;
    while (!ids.isEmpty() && !stop.stop_requested()) {
        QSet<ObjectId> due(ids.cbegin(), ids.cend());
        due.removeIf([&](const ObjectId &id) { return all.contains(id) || isKnown(id); });
        std::vector<Task<>> reads;
        for (const ObjectId &id : std::as_const(due)) {
            if (!m_read.contains(id) && !m_watched.find(id))
                reads.push_back(read(id, stop));
        }
        co_await allOf(std::move(reads));

        Sightings level;
        for (const ObjectId &id : std::as_const(due))
            level.insert(id, sightingOf(id));
        co_await addEvents(&level, stop);
        ids.clear();
        for (Sighting &sighting : level) {
            if (!sighting.finding.remainingResources.isEmpty())
                co_await readRemains(&sighting.finding, stop);
            for (const Suspect &suspect : std::as_const(sighting.finding.suspects)) {
                if (suspect.blame.isEmpty())
                    ids.append(suspect.id);
            }
        }
        all.insert(level);
    }
    co_return all;
}

Sighting Evidence::sightingOf(const ObjectId &id) const
{
    Sighting sighting = m_read.value(id);
    if (const std::optional<FindingPtr> watched = m_watched.find(id))
        sighting = *watched ? Sighting{Existence::Present, **watched} : Sighting{Existence::Missing};
    Finding &finding = sighting.finding;
    if (finding.trouble.isEmpty() && finding.troubleIfHeld.isEmpty()) {
        finding.suspects.clear();
        return sighting;
    }
    for (const FindingPtr &owned : m_watched.noteworthyOwnedBy(id)) {
        if (!owned->isOver)
            finding.suspects.append({owned->id, Link::Kind::Health});
        else if (id.type == jobKind && owned->log)
            finding.log = owned->log;
    }
    for (const ObjectId &pod : m_watched.unreadyPods(id.namespaceName, finding.selector))
        finding.suspects.append({pod, Link::Kind::Health});
    return sighting;
}

Task<> Evidence::read(ObjectId id, StopToken stop)
{
    Sighting sighting;
    if (id.type == secretKind || id.type == configMapKind) {
        const Query query{id.type, id.namespaceName, {}, fieldEquals(u"metadata.name"_s, id.name), true};
        const Result<QList<FindingPtr>> found = co_await m_cluster.list<Finding>(query, stop);
        if (found)
            sighting = found->isEmpty() ? Sighting{Existence::Missing} : Sighting{Existence::Present, *found->first()};
    } else if (const Result<QJsonObject> json = co_await m_cluster.fetch(id, stop)) {
        sighting = {Existence::Present, Finding(id.type, *json)};
    } else if (json.error().kind == Error::Kind::NotFound || json.error().kind == Error::Kind::NotInstalled) {
        sighting.existence = Existence::Missing;
    }
    if (sighting.finding.needsEndpoints && !sighting.finding.deleting)
        co_await readEndpoints(&sighting.finding, stop);
    m_read.insert(id, sighting);
}

Task<> Evidence::readEndpoints(Finding *service, StopToken stop)
{
    const ObjectId id = service->id;
    const Query query{
        {u"discovery.k8s.io"_s, u"EndpointSlice"_s}, id.namespaceName, u"kubernetes.io/service-name="_s + id.name};
    const auto slices = co_await m_cluster.list<EndpointSlice>(query, stop);
    if (slices && std::ranges::none_of(*slices, &EndpointSlice::hasReadyEndpoint)) {
        service->trouble = u"No ready pod is behind the Service %1."_s.arg(id.path());
        service->isSymptom = true;
    }
}

Task<> Evidence::readRemains(Finding *space, StopToken stop)
{
    for (const ApiResource &resource : m_cluster.discovery().known()) {
        if (!space->remainingResources.contains(resource.plural + u'.' + resource.type.group))
            continue;
        const Query query{.type = resource.type, .namespaceName = space->id.name, .metadataOnly = true};
        const Result<QList<ObjectPtr>> remains = co_await m_cluster.list<Object>(query, stop);
        for (const ObjectPtr &object : remains.value_or(QList<ObjectPtr>()))
            space->suspects.append({object->id, Link::Kind::Health});
    }
}

Task<> Evidence::addEvents(Sightings *level, StopToken stop)
{
    std::vector<Task<>> reads;
    for (const Sighting &sighting : std::as_const(*level)) {
        const QString namespaceName = eventNamespaceOf(sighting.finding.id);
        if (sighting.finding.needsEvents && !m_namespacesWithEvents.contains(namespaceName))
            reads.push_back(readEvents(*m_namespacesWithEvents.insert(namespaceName), stop));
    }
    co_await allOf(std::move(reads));
    for (Sighting &sighting : *level) {
        Finding &finding = sighting.finding;
        const auto event = finding.needsEvents ? m_latestWarnings.value(finding.uid) : nullptr;
        // An earlier warning is about an earlier trouble.
        if (event && !(finding.since.isValid() && event->lastSeen < finding.since))
            finding.addEvent(event->reason, event->message);
    }
}

Task<> Evidence::readEvents(QString namespaceName, StopToken stop)
{
    const Query query{.type = eventKind, .namespaceName = namespaceName, .fieldSelector = u"type=Warning"_s};
    const auto events = co_await m_cluster.list<Event>(query, stop);
    for (const auto &event : events.value_or(QList<std::shared_ptr<const Event>>())) {
        // These only repeat the status.
        if (event->reason == u"BackOff" || event->reason == u"FailedScheduling")
            continue;
        std::shared_ptr<const Event> &latest = m_latestWarnings[event->subjectUid];
        if (!latest || latest->lastSeen < event->lastSeen)
            latest = event;
    }
}

} // namespace Pilothouse::Incidents
