#include "controllers/pods/podwatch.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Consul {

PodWatch::PodWatch(Cluster &cluster)
    : m_pods(cluster.watch<Pod>(Pod::all()))
    , m_services(cluster.watch<Service>({serviceKind}))
    , m_endpoints(cluster.watch<Endpoints>({endpointsKind}))
    , m_namespaces(cluster, Namespace::all())
    , m_nodes(cluster, {nodeKind})
{
    connect(m_pods.notifier(), &UntypedStore::glimpsed, this, &PodWatch::changed);
    connect(m_pods.notifier(), &UntypedStore::changed, this, &PodWatch::followPods);
    connect(m_pods.notifier(), &UntypedStore::statusChanged, this, &PodWatch::statusChanged);
    connect(m_endpoints.notifier(), &UntypedStore::changed, this, &PodWatch::followEndpoints);
    connect(m_services.notifier(), &UntypedStore::changed, this, &PodWatch::followEndpoints);
    const QList lookups{m_namespaces.store().notifier(), m_nodes.store().notifier()};
    for (const UntypedStore *store : lookups)
        connect(store, &UntypedStore::changed, this, &PodWatch::followNeighbours);
    for (const UntypedStore *store : lookups + QList{m_services.notifier(), m_endpoints.notifier()}) {
        connect(store, &UntypedStore::statusChanged, this, [this] {
            emit changed(injectedWhere([](const Pod &) { return true; }));
            emit statusChanged();
        });
    }
}

FeedStatus PodWatch::status() const
{
    if (!m_pods.status().isLive())
        return m_pods.status();
    // The others may be forbidden without spoiling the page, but not late or out of date.
    const std::array parts{m_services.status(), m_endpoints.status(), m_namespaces.store().status(),
                           m_nodes.store().status()};
    for (const FeedStatus &part : parts) {
        if (!part.isLive() && part.state != FeedStatus::State::Forbidden)
            return part;
    }
    return m_pods.status();
}

void PodWatch::catchUp()
{
    followPods(m_pods.ids());
}

QList<ObjectId> PodWatch::namesakesOf(const QString &name) const
{
    QList<ObjectId> ids;
    for (auto pod = m_injected.lowerBound({name, {}}); pod != m_injected.cend() && pod.key().first == name; ++pod)
        ids.append(pod.value()->id);
    return ids;
}

bool PodWatch::hasHadNode(const QString &name, const QString &address) const
{
    // Two clusters may well give their nodes the same names.
    const auto known = m_nodeAddresses.constFind(name);
    return known != m_nodeAddresses.cend() && (known->isEmpty() || known->contains(address));
}

Task<> PodWatch::prepare(PodPtr pod, StopToken stop)
{
    if (m_namespaces.needsFetching(pod->id.namespaceName))
        co_await m_namespaces.fetch(pod->id.namespaceName, stop);
    if (m_nodes.needsFetching(pod->nodeName))
        co_await m_nodes.fetch(pod->nodeName, stop);
}

Inputs PodWatch::inputsFor(const PodPtr &pod, const Settings &settings, const Server &server) const
{
    Inputs inputs{pod, settings, server};
    if (injectedFor(*pod)) {
        inputs.home = m_namespaces.find(pod->id.namespaceName);
        const auto node = m_nodes.find(pod->nodeName);
        inputs.node = node.value_or(nullptr);
        inputs.isNodeHidden = !node && node.error().kind != Error::Kind::NotFound;
        inputs.memberships = membershipsOf(*pod);
    }
    return inputs;
}

void PodWatch::followPods(const QList<ObjectId> &ids)
{
    bool hasNewNode = false;
    for (const ObjectId &id : ids) {
        const PodPtr pod = m_pods.find(id);
        if (const PodPtr before = m_injected.take({id.name, id.namespaceName});
            before && (!pod || pod->uid != before->uid))
            emit departed(before);
        if (pod && injectedFor(*pod))
            m_injected.insert({id.name, id.namespaceName}, pod);
        if (pod && !pod->hostAddress.isEmpty())
            hasNewNode = noteNode(pod->nodeName, {pod->hostAddress}) || hasNewNode;
    }
    emit changed(ids);
    if (hasNewNode)
        emit nodesChanged();
}

/// A Service and its Endpoints share a name.
void PodWatch::followEndpoints(const QList<ObjectId> &ids)
{
    QList<ObjectId> concerned;
    for (ObjectId id : ids) {
        id.type = endpointsKind;
        const auto endpoints = m_endpoints.find(id);
        QList<ObjectId> pods;
        for (const QString &name : endpoints ? endpoints->members.keys() : QStringList())
            pods.append({podKind, id.namespaceName, name});
        concerned += m_members.targetsOf(id) + pods;
        m_members.set(id, pods);
    }
    concerned.removeIf([this](const ObjectId &pod) { return !m_injected.contains({pod.name, pod.namespaceName}); });
    emit changed(concerned);
}

void PodWatch::followNeighbours(const QList<ObjectId> &ids)
{
    QSet<QString> namespaces;
    QSet<QString> nodes;
    bool hasNewNode = false;
    for (const ObjectId &id : ids) {
        (id.type == nodeKind ? nodes : namespaces).insert(id.name);
        if (const auto node = m_nodes.store().find(id))
            hasNewNode = noteNode(id.name, node->addresses) || hasNewNode;
    }
    emit changed(injectedWhere(
        [&](const Pod &pod) { return nodes.contains(pod.nodeName) || namespaces.contains(pod.id.namespaceName); }));
    if (hasNewNode)
        emit nodesChanged();
}

QList<ObjectId> PodWatch::injectedWhere(const std::function<bool(const Pod &)> &holds) const
{
    QList<ObjectId> ids;
    for (const PodPtr &pod : m_injected) {
        if (holds(*pod))
            ids.append(pod->id);
    }
    return ids;
}

/// False if that was known.
bool PodWatch::noteNode(const QString &name, const QStringList &addresses)
{
    const bool isNew = !m_nodeAddresses.contains(name);
    QSet<QString> &known = m_nodeAddresses[name];
    const qsizetype count = known.size();
    for (const QString &address : addresses)
        known.insert(address);
    return isNew || known.size() > count;
}

Result<QList<Membership>> PodWatch::membershipsOf(const Pod &pod) const
{
    const QString &home = pod.id.namespaceName;
    if (!m_endpoints.status().provesAbsenceIn(home) || !m_services.status().provesAbsenceIn(home))
        return failure(Error::Kind::Forbidden,
                       u"You may not list Services and Endpoints, which V1 registers pods by."_s);
    QList<ObjectId> ids = m_members.sourcesOf(pod.id);
    std::ranges::sort(ids);
    QList<Membership> memberships;
    for (const ObjectId &id : std::as_const(ids)) {
        const auto endpoints = m_endpoints.find(id);
        // They may still list an earlier pod of this name.
        if (const QString uid = endpoints->members.value(pod.id.name).uid; uid.isEmpty() || uid == pod.uid)
            memberships.append({endpoints, m_services.find({serviceKind, home, id.name})});
    }
    return memberships;
}

} // namespace Pilothouse::Consul
