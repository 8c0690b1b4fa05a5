#include "controllers/pods/v1/catalogbackend.h"

#include "controllers/pods/v1/instances.h"

#include <QJsonArray>

#include <deque>

namespace Pilothouse::Consul::V1 {
namespace {

constexpr size_t nodesReadAtOnce = 4;

QJsonObject only(const QJsonValue &object, const QString &keys)
{
    QJsonObject kept;
    for (const QString &key : keys.split(u' '))
        kept.insert(key, object[key]);
    return kept;
}

QJsonArray onlyInEach(const QJsonValue &list, const QString &keys)
{
    QJsonArray kept;
    for (const QJsonValue item : list.toArray())
        kept.append(only(item, keys));
    return kept;
}

/// The server adds weights, indexes and empty blocks, and later versions add more.
QJsonObject asWeWouldSend(const QJsonValue &stored, bool hasNamespaces)
{
    const QJsonValue storedProxy = stored[u"Proxy"];
    QJsonObject proxy =
        only(storedProxy, u"DestinationServiceName DestinationServiceID LocalServiceAddress LocalServicePort Mode"_s);
    proxy[u"Upstreams"] =
        onlyInEach(storedProxy[u"Upstreams"], u"DestinationType DestinationName DestinationNamespace "
                                              "DestinationPartition DestinationPeer Datacenter LocalBindPort"_s);
    proxy[u"Expose"] =
        QJsonObject{{u"Paths"_s, onlyInEach(storedProxy[u"Expose"][u"Paths"], u"ListenerPort LocalPathPort Path"_s)}};

    QJsonObject service = only(stored, u"Kind ID Service Address Port Tags Locality"_s);
    service[u"TaggedAddresses"] = only(stored[u"TaggedAddresses"], u"virtual"_s);
    service[u"Namespace"] = hasNamespaces ? stored[u"Namespace"].toString() : QString();
    service[u"Proxy"] = proxy;
    service = withoutZeroValues(service);
    // These two are the user's, and may hold zeros on purpose.
    service[u"Meta"] = stored[u"Meta"].toObject();
    if (const QJsonObject config = storedProxy[u"Config"].toObject(); !config.isEmpty())
        setField(service, {u"Proxy"_s, u"Config"_s}, config);
    return service;
}

Request catalogWrite(const QString &verb, const QJsonObject &body)
{
    return requestWith("PUT", {u"v1"_s, u"catalog"_s, verb}, body);
}

} // namespace

CatalogBackend::CatalogBackend(Client &client, Settings settings)
    : m_client(client)
    , m_settings(std::move(settings))
{
}

Task<Result<Holdings>> CatalogBackend::read(StopToken stop)
{
    // To a token without rights, the catalog looks empty.
    const QStringList needed{u"service"_s, u"node"_s};
    const Result<bool> mayRead = co_await m_client.mayReadAll(needed, stop);
    if (!mayRead)
        co_return failure(mayRead.error());
    if (!*mayRead) {
        co_return failure(Error::Kind::Forbidden, u"The token may not read every service and node."_s,
                          u"It needs read on service_prefix \"\" and node_prefix \"\"."_s);
    }
    const QStringList nodesPath{u"catalog"_s, u"nodes"_s};
    const QStringList checksPath{u"health"_s, u"state"_s, u"any"_s};
    const Result<QJsonDocument> nodes = co_await list(nodesPath, stop);
    const Result<QJsonDocument> allChecks = nodes ? co_await list(checksPath, stop) : nodes;
    if (!allChecks)
        co_return failure(allChecks.error());
    if (!nodes->isArray() || !allChecks->isArray())
        co_return failure(Error::Kind::Rejected,
                          u"The answer is not a list. Is that the address of Consul's HTTP API?"_s);
    Checks checks;
    for (const QJsonValue check : allChecks->array())
        checks.insert({check[u"Node"].toString(), check[u"CheckID"].toString()}, check.toObject());

    QStringList waiting;
    for (const QJsonValue node : nodes->array())
        waiting.append(node[u"Node"].toString());
    std::deque<Task<Result<QJsonDocument>>> reads;
    Result<Holdings> all;
    while (!reads.empty() || (all && !waiting.isEmpty())) {
        while (all && reads.size() < nodesReadAtOnce && !waiting.isEmpty())
            reads.push_back(servicesOn(waiting.takeLast(), stop));
        const Result<QJsonDocument> node = co_await reads.front();
        reads.pop_front();
        if (!node)
            all = failure(node.error());
        else if (all)
            all->insert(holdingsOn(*node, checks));
    }
    co_return all;
}

Task<Result<>> CatalogBackend::write(Step step, WritePermit permit, StopToken stop)
{
    if (step.target.type == catalogNodeKind)
        co_return co_await dropNode(step.target.name, permit, stop);
    if (step.verb != Verb::Delete)
        co_return co_await m_client.write(catalogWrite(u"register"_s, step.after), permit, stop);

    // With no ServiceID, Consul would take the whole node.
    const QString serviceId = step.target.name.section(u'/', m_settings.hasNamespaces ? 1 : 0);
    if (serviceId.isEmpty())
        co_return failure(Error::Kind::Refused, u"An instance is not removed without its id."_s);
    const QJsonObject body{
        {u"Node"_s, step.target.namespaceName},
        {u"ServiceID"_s, serviceId},
        {u"Namespace"_s, m_settings.hasNamespaces ? step.target.name.section(u'/', 0, 0) : QString()},
        {u"Partition"_s, m_settings.partition}};
    co_return co_await m_client.write(catalogWrite(u"deregister"_s, withoutZeroValues(body)), permit, stop);
}

Held CatalogBackend::heldAs(const ObjectId & /*id*/, const QJsonObject &body) const
{
    const QJsonValue meta = body[u"Service"][u"Meta"];
    const ObjectId pod{podKind, meta[u"k8s-namespace"].toString(), meta[u"pod-name"].toString()};
    const bool isManaged =
        meta[u"managed-by"] == v1Manager && isNamespaceName(pod.namespaceName) && isObjectName(pod.name);
    // Gateways have the same manager and another shape.
    const QString kind = body[u"Service"][u"Kind"].toString();
    const bool isOurs = isManaged && (kind.isEmpty() || kind == u"connect-proxy");
    return {body, isOurs ? pod : ObjectId(), meta[u"pod-uid"].toString()};
}

Task<Result<QJsonDocument>> CatalogBackend::list(QStringList path, StopToken stop)
{
    Request request = requestWith("GET", QStringList{u"v1"_s} + path);
    request.query = {{u"partition"_s, m_settings.partition}};
    if (path.last() != u"nodes" && m_settings.hasNamespaces)
        request.query.emplaceBack(u"ns"_s, u"*"_s);
    if (path.value(1) != u"node-services")
        request.query.emplaceBack(u"node-meta"_s, u"synthetic-node:true"_s);
    co_return co_await m_client.get(request, stop);
}

Task<Result<QJsonDocument>> CatalogBackend::servicesOn(QString node, StopToken stop)
{
    return list({u"catalog"_s, u"node-services"_s, std::move(node)}, std::move(stop));
}

Task<Result<>> CatalogBackend::dropNode(QString node, WritePermit permit, StopToken stop)
{
    // Its services would go with it, whoever they belong to.
    const Result<QJsonDocument> listing = co_await servicesOn(node, stop);
    if (!listing)
        co_return failure(listing.error());
    if (!(*listing)[u"Services"].toArray().isEmpty())
        co_return failure(Error::Kind::Refused, u"The node %1 holds a service again, and stays."_s.arg(node));
    const QJsonObject body{{u"Node"_s, node}, {u"Partition"_s, m_settings.partition}};
    co_return co_await m_client.write(catalogWrite(u"deregister"_s, withoutZeroValues(body)), permit, stop);
}

Holdings CatalogBackend::holdingsOn(const QJsonDocument &node, const Checks &checks) const
{
    const QString name = node[u"Node"][u"Node"].toString();
    const QString address = node[u"Node"][u"Address"].toString();
    if (name.isEmpty())
        return {}; // It has gone since it was listed.
    Holdings holdings{{{catalogNodeKind, {}, name}, {QJsonObject{{u"Address"_s, address}}}}};
    for (const QJsonValue stored : node[u"Services"].toArray()) {
        const QJsonObject service = asWeWouldSend(stored, m_settings.hasNamespaces);
        const QString serviceId = service[u"ID"].toString();
        const QString checkId = service[u"Meta"][u"k8s-namespace"].toString() + u'/' + serviceId;
        QJsonObject check = only(checks.value({name, checkId}), u"CheckID Name Type Status ServiceID Output"_s);
        if (!check.isEmpty())
            check.insert(u"Namespace", service[u"Namespace"]);
        const ObjectId id = instanceId(name, service[u"Namespace"].toString(), serviceId);
        holdings.insert(id, heldAs(id, registration(name, address, service, check, m_settings)));
    }
    return holdings;
}

} // namespace Pilothouse::Consul::V1
