#include "controllers/pods/consul/catalogbackend.h"

#include "controllers/pods/mapping/instances.h"
#include "core/objects/kinds.h"

#include <QJsonArray>
#include <QRegularExpression>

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
                                              "DestinationPartition DestinationPeer DestinationPort Datacenter "
                                              "LocalBindAddress LocalBindPort MeshGateway"_s);
    proxy[u"Expose"] =
        QJsonObject{{u"Paths"_s, onlyInEach(storedProxy[u"Expose"][u"Paths"], u"ListenerPort LocalPathPort Path"_s)}};

    QJsonObject service = only(stored, u"Kind ID Service Address Port Ports Tags Locality"_s);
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

QString checkIdOf(const QJsonValue &service)
{
    return service[u"Meta"][u"k8s-namespace"].toString() + u'/' + service[u"ID"].toString();
}

QStringList servicesPathOf(const QString &node)
{
    return {u"catalog"_s, u"node-services"_s, node};
}

/// Only a transaction can remove an instance on condition that it is unchanged. Its checks go with it.
Request removalOf(const Current &current, const Settings &settings)
{
    const QJsonObject held = current.held.value_or(Held()).body;
    QJsonObject service = only(held[u"Service"], u"ID Service Namespace"_s);
    service[u"Partition"] = settings.partition;
    service[u"ModifyIndex"] = current.version.toLongLong();
    const QJsonObject operation{
        {u"Verb"_s, u"delete-cas"_s}, {u"Node"_s, held[u"Node"]}, {u"Service"_s, withoutZeroValues(service)}};
    Request request = requestWith("PUT", {u"v1"_s, u"txn"_s});
    request.body = QJsonDocument(QJsonArray{QJsonObject{{u"Service"_s, operation}}}).toJson(QJsonDocument::Compact);
    return request;
}

} // namespace

Task<Result<bool>> CatalogBackend::isServed(Client &client, StopToken stop)
{
    Request request = requestWith("GET", {u"v1"_s, u"catalog"_s, u"nodes"_s});
    request.query = {{u"node-meta"_s, u"pilothouse:none"_s}}; // Only the status counts, so the list is kept short.
    const Result<QJsonDocument> nodes = co_await client.get(request, stop);
    if (nodes)
        co_return true;
    // An outage or a bad token says nothing of the API.
    const Error &error = nodes.error();
    const bool isRefusal = error.httpStatus / 100 == 4 && error.kind == Error::Kind::Failed;
    if (isRefusal || (error.httpStatus != 0 && error.message.contains(u"V2", Qt::CaseInsensitive)))
        co_return false;
    co_return failure(error);
}

CatalogBackend::CatalogBackend(Client &client, Settings settings)
    : m_client(client)
    , m_settings(std::move(settings))
{
}

Task<Result<Registrations>> CatalogBackend::read(StopToken stop)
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
    const Checks checks = checksIn(*allChecks);

    QStringList waiting;
    for (const QJsonValue node : nodes->array())
        waiting.append(node[u"Node"].toString());
    std::deque<Task<Result<QJsonDocument>>> reads;
    Result<Registrations> all;
    while (!reads.empty() || (all && !waiting.isEmpty())) {
        while (all && reads.size() < nodesReadAtOnce && !waiting.isEmpty())
            reads.push_back(m_client.get(requestFor(servicesPathOf(waiting.takeLast())), stop));
        const Result<QJsonDocument> node = co_await reads.front();
        reads.pop_front();
        if (!node)
            all = failure(node.error());
        else if (all)
            all->insert(registrationsOn(*node, checks));
    }
    co_return all;
}

Task<Result<Current>> CatalogBackend::readOne(ObjectId id, StopToken stop)
{
    const QString &node = id.namespaceName;
    const QString serviceId = id.name.section(u'/', m_settings.hasNamespaces ? 1 : 0);
    const Result<QJsonDocument> listing = co_await lookUp(servicesPathOf(node), u"ID"_s, serviceId, stop);
    if (!listing)
        co_return failure(listing.error());
    const QJsonArray services = (*listing)[u"Services"].toArray();
    const auto found = std::find_if(services.begin(), services.end(), [&](const QJsonValue &stored) {
        const QString home = m_settings.hasNamespaces ? stored[u"Namespace"].toString() : QString();
        return instanceId(node, home, stored[u"ID"].toString()) == id;
    });
    if (found == services.end())
        co_return Current();

    const QJsonValue service = *found;
    const QStringList checksPath{u"health"_s, u"node"_s, node};
    const Result<QJsonDocument> checks = co_await lookUp(checksPath, u"CheckID"_s, checkIdOf(service), stop);
    if (!checks)
        co_return failure(checks.error());
    co_return Current{registrationsOn(*listing, checksIn(*checks)).value(id),
                      QString::number(service[u"ModifyIndex"].toInteger())};
}

Task<Result<>> CatalogBackend::write(Step step, Current current, WritePermit permit, StopToken stop)
{
    // A transaction could update on condition too, but Consul 1.7 then drops Kind, Proxy and the tagged addresses.
    const Request request = step.verb == Verb::Delete
                                ? removalOf(current, m_settings)
                                : requestWith("PUT", {u"v1"_s, u"catalog"_s, u"register"_s}, step.after);
    co_return co_await m_client.write(request, permit, stop);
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

CatalogBackend::Checks CatalogBackend::checksIn(const QJsonDocument &list)
{
    Checks checks;
    for (const QJsonValue check : list.array())
        checks.insert({check[u"Node"].toString(), check[u"CheckID"].toString()}, check.toObject());
    return checks;
}

Request CatalogBackend::requestFor(const QStringList &path) const
{
    Request request = requestWith("GET", QStringList{u"v1"_s} + path);
    request.query = {{u"partition"_s, m_settings.partition}};
    if (path.value(1) != u"nodes" && m_settings.hasNamespaces)
        request.query.emplaceBack(u"ns"_s, u"*"_s);
    return request;
}

Task<Result<QJsonDocument>> CatalogBackend::list(QStringList path, StopToken stop)
{
    Request request = requestFor(path);
    request.query.emplaceBack(u"node-meta"_s, u"synthetic-node:true"_s);
    co_return co_await m_client.get(request, stop);
}

Task<Result<QJsonDocument>> CatalogBackend::lookUp(QStringList path, QString field, QString value, StopToken stop)
{
    // The filter language of older servers has no escapes.
    static const QRegularExpression needsNoEscape(uR"(\A[-\w./]+\z)"_s);
    Request request = requestFor(path);
    request.query.emplaceBack(u"consistent"_s, u"true"_s);
    if (value.contains(needsNoEscape))
        request.query.emplaceBack(u"filter"_s, u"%1 == \"%2\""_s.arg(field, value));
    co_return co_await m_client.get(request, stop);
}

Registrations CatalogBackend::registrationsOn(const QJsonDocument &node, const Checks &checks) const
{
    const QString name = node[u"Node"][u"Node"].toString();
    const QString address = node[u"Node"][u"Address"].toString();
    Registrations registrations;
    for (const QJsonValue stored : node[u"Services"].toArray()) {
        const QJsonObject service = asWeWouldSend(stored, m_settings.hasNamespaces);
        const QString serviceId = service[u"ID"].toString();
        QJsonObject check =
            only(checks.value({name, checkIdOf(service)}), u"CheckID Name Type Status ServiceID Output"_s);
        if (!check.isEmpty())
            check.insert(u"Namespace", service[u"Namespace"]);
        const ObjectId id = instanceId(name, service[u"Namespace"].toString(), serviceId);
        registrations.insert(id, heldAs(id, registration(name, address, service, check, m_settings)));
    }
    return registrations;
}

} // namespace Pilothouse::Consul::V1
