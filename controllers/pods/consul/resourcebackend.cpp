#include "controllers/pods/consul/resourcebackend.h"

#include "controllers/pods/mapping/resources.h"
#include "core/objects/kinds.h"

#include <QJsonArray>

namespace Pilothouse::Consul::V2 {
namespace {

QStringList pathOf(const GroupKind &type)
{
    return {u"api"_s, type.group, u"v2beta1"_s, type.kind.toLower()};
}

} // namespace

Task<Result<bool>> ResourceBackend::isServed(Client &client, StopToken stop)
{
    Request request = requestWith("GET", pathOf(workloadKind));
    request.query = {{u"name_prefix"_s, u"pilothouse"_s}}; // Only the status counts, so the list is kept short.
    const Result<QJsonDocument> list = co_await client.get(request, stop);
    if (list)
        co_return list->isObject();
    const Error &error = list.error();
    // With its UI on, Consul redirects what it does not know, or answers with a page.
    const bool isUnknownPath =
        error.httpStatus == 404 || error.httpStatus / 100 == 3 || error.kind == Error::Kind::Rejected;
    if (isUnknownPath || error.httpStatus == 501 || error.message.contains(u"not registered")
        || error.message.contains(u"Unimplemented"))
        co_return false;
    co_return failure(error);
}

ResourceBackend::ResourceBackend(Client &client, Settings settings, Server server)
    : m_client(client)
    , m_settings(std::move(settings))
    , m_server(std::move(server))
{
}

Task<Result<Registrations>> ResourceBackend::read(StopToken stop)
{
    // A list leaves out what the token may not read.
    const QStringList needed{u"service"_s};
    const Result<bool> mayRead = co_await m_client.mayReadAll(needed, stop);
    if (!mayRead)
        co_return failure(mayRead.error());
    if (!*mayRead)
        co_return failure(Error::Kind::Forbidden, u"The token may not read every service."_s,
                          u"It needs read on service_prefix \"\"."_s);

    const bool hasMany = m_settings.hasNamespaces && m_settings.mirrorsNamespaces;
    const QString scope = hasMany ? u"*"_s : m_settings.consulNamespaceFor({});
    const QList<GroupKind> kinds{proxyKind, workloadKind, destinationsKind, healthKind};
    Registrations registrations;
    for (const GroupKind &type : kinds) {
        Request request = requestFor("GET", {type, scope, {}});
        request.query.emplaceBack(u"consistent"_s, u"true"_s); // Or it may lack what we have just written.
        const Result<QJsonDocument> list = co_await m_client.get(request, stop);
        if (!list && list.error().message.contains(u"namespace not found"))
            continue;
        if (!list && list.error().httpStatus == 404)
            co_return failure(Error::Kind::Failed, list.error().message, u"Only Consul 1.17 to 1.19 can speak V2."_s);
        if (!list)
            co_return failure(list.error());
        if (!list->isObject())
            co_return failure(Error::Kind::Rejected, u"The answer is not a list of resources."_s);
        for (const QJsonValue stored : (*list)[u"resources"].toArray()) {
            const ObjectId id{type, stored[u"id"][u"tenancy"][u"namespace"].toString(scope),
                              stored[u"id"][u"name"].toString()};
            registrations.insert(id, heldAs(id, asWeWouldSend(id, stored)));
        }
    }
    co_return registrations;
}

Task<Result<Current>> ResourceBackend::readOne(ObjectId id, StopToken stop)
{
    Request request = requestFor("GET", id);
    request.query.emplaceBack(u"consistent"_s, u"true"_s);
    const Result<QJsonDocument> stored = co_await m_client.get(request, stop);
    if (stored)
        co_return Current{heldAs(id, asWeWouldSend(id, stored->object())), (*stored)[u"version"].toString()};
    if (stored.error().httpStatus == 404 || stored.error().message.contains(u"namespace not found"))
        co_return Current();
    co_return failure(stored.error());
}

Task<Result<>> ResourceBackend::write(Step step, Current current, WritePermit permit, StopToken stop)
{
    Request request = requestFor(step.verb == Verb::Delete ? "DELETE" : "PUT", step.target, step.after);
    request.query.emplaceBack(u"version"_s, current.version);
    Result<> written = co_await m_client.write(request, permit, stop);
    if (!written && written.error().message.contains(u"namespace not found")) {
        written.error().kind = Error::Kind::NotFound;
        written.error().advice = u"Pilothouse never creates Consul namespaces."_s;
    }
    co_return written;
}

Held ResourceBackend::heldAs(const ObjectId &id, const QJsonObject &body) const
{
    const QJsonValue metadata = body[u"metadata"];
    const ObjectId pod{podKind, metadata[u"k8s-namespace"].toString(), id.name};
    const bool isManaged =
        metadata[u"managed-by"] == v2Manager && isNamespaceName(pod.namespaceName) && isObjectName(pod.name);
    // One in another namespace is from a cluster with other settings.
    const bool isOurs = isManaged && m_settings.consulNamespaceFor(pod.namespaceName) == id.namespaceName;
    return {body, isOurs ? pod : ObjectId()};
}

Request ResourceBackend::requestFor(const QByteArray &method, const ObjectId &id, const QJsonObject &body) const
{
    Request request = requestWith(method, pathOf(id.type), body);
    if (!id.name.isEmpty())
        request.path.append(id.name);
    request.query = {{u"partition"_s, m_settings.consulPartition()},
                     {u"namespace"_s, id.namespaceName},
                     {u"peer_name"_s, m_server.isAtLeast(18) ? QString() : u"local"_s}};
    return request;
}

QJsonObject ResourceBackend::asWeWouldSend(const ObjectId &id, const QJsonValue &stored) const
{
    QJsonObject data = stored[u"data"].toObject();
    if (id.type == proxyKind) {
        const FieldPath transparent{u"dynamicConfig"_s, u"transparentProxy"_s};
        const QJsonObject serversDefault{{u"outboundListenerPort"_s, 15001}};
        const QJsonValue given = fieldAt(data, transparent);
        setField(data, transparent, given == serversDefault ? QJsonValue::Undefined : given);
    }
    QJsonObject body{{u"metadata"_s, stored[u"metadata"].toObject()}, {u"data"_s, data}};
    if (id.type == healthKind) {
        const ObjectId owner{workloadKind, id.namespaceName, stored[u"owner"][u"name"].toString()};
        body[u"owner"] = ownerJson(owner, m_settings.consulPartition(), m_server);
    }
    return body;
}

} // namespace Pilothouse::Consul::V2
