#include "core/kube/transport/discovery.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

constexpr auto discoveryTimeout = 32s;

QStringList versionPath(const QString &group, const QString &version)
{
    return group.isEmpty() ? QStringList{u"api"_s, version} : QStringList{u"apis"_s, group, version};
}

/// Versions are listed best first, so the first to serve a kind keeps it.
void offer(QHash<GroupKind, ApiResource> &resources, const ApiResource &resource)
{
    if (!resource.plural.contains(u'/') && !resources.contains(resource.type))
        resources.insert(resource.type, resource);
}

QList<std::pair<QString, QString>> groupVersionsOf(const QJsonObject &index)
{
    QList<std::pair<QString, QString>> versions;
    for (const QJsonValue version : index[u"versions"].toArray())
        versions.emplaceBack(QString(), version.toString());
    for (const QJsonValue group : index[u"groups"].toArray()) {
        for (const QJsonValue version : group[u"versions"].toArray())
            versions.emplaceBack(group[u"name"].toString(), version[u"version"].toString());
    }
    return versions;
}

} // namespace

QString ApiResource::apiVersion() const
{
    return type.group.isEmpty() ? version : type.group + u'/' + version;
}

QStringList ApiResource::collectionPath(const QString &namespaceName) const
{
    QStringList path = versionPath(type.group, version);
    if (namespaced && !namespaceName.isEmpty())
        path << u"namespaces"_s << namespaceName;
    return path << plural;
}

QStringList ApiResource::objectPath(const ObjectId &id) const
{
    return collectionPath(id.namespaceName) << id.name;
}

Error notInstalled(const GroupKind &type)
{
    return {Error::Kind::NotInstalled, u"%1 (%2) is not installed in this cluster."_s.arg(type.kind, type.group),
            u"Install its CRD, or choose another context."_s};
}

Discovery::Discovery(Client &client)
    : m_client(client)
{
}

Task<Result<ApiResource>> Discovery::resolve(GroupKind type, StopToken stop)
{
    if (m_isValid && catalogueFor(type).resources.contains(type))
        co_return catalogueFor(type).resources.value(type);

    if (!co_await refreshIfDue(stop))
        co_return cancelled();

    const Catalogue &catalogue = catalogueFor(type);
    if (catalogue.resources.contains(type))
        co_return catalogue.resources.value(type);
    if (!m_lastRefresh)
        co_return failure(m_lastRefresh.error());
    if (catalogue.failedGroups.contains(type.group))
        co_return failure(Error::Kind::Unreachable, u"The API group %1 is not answering."_s.arg(type.group));
    co_return failure(notInstalled(type));
}

Task<Result<ApiResource>> Discovery::resolveName(QString name, StopToken stop)
{
    const GroupKind anyKind{{}, u"Namespace"_s};
    if (const Result<ApiResource> answered = co_await resolve(anyKind, stop); !answered)
        co_return answered;
    const QString word = name.section(u'.', 0, 0).toLower();
    const QString group = name.section(u'.', 1).toLower();
    QList<ApiResource> matches = known();
    matches.removeIf([&](const ApiResource &any) {
        const bool isInGroup =
            group.isEmpty() || group == any.type.group || group == any.version + u'.' + any.type.group;
        return !isInGroup || !any.names().contains(word);
    });
    // The metrics API calls its kinds "pods" and "nodes" too.
    std::ranges::sort(matches, {}, &ApiResource::type);
    if (matches.size() > 1 && !matches.first().type.group.isEmpty())
        co_return failure(Error::Kind::BadInput, u"Several groups have the kind %1."_s.arg(name),
                          u"Name one, as in %1.%2."_s.arg(name, matches.first().type.group));
    if (matches.isEmpty())
        co_return failure(Error::Kind::NotFound, u"The cluster has no kind %1."_s.arg(name));
    co_return ApiResource(matches.first());
}

Task<Result<QSet<QString>>> Discovery::groups(StopToken stop)
{
    if (!co_await refreshIfDue(stop))
        co_return cancelled();
    if (!m_lastRefresh)
        co_return failure(m_lastRefresh.error());
    QSet<QString> names(m_groups.failedGroups.cbegin(), m_groups.failedGroups.cend());
    for (const ApiResource &resource : std::as_const(m_groups.resources))
        names.insert(resource.type.group);
    co_return names;
}

void Discovery::invalidate()
{
    m_isValid = false;
}

Task<bool> Discovery::refreshIfDue(StopToken stop)
{
    if (!m_isRefreshing && (!m_isValid || m_client.clock().steady() >= m_freshUntil))
        refresh(m_scope.token());
    co_return co_await until(this, &Discovery::refreshed, [this] { return !m_isRefreshing; }, stop);
}

Task<> Discovery::refresh(StopToken stop)
{
    m_isRefreshing = true;
    auto fetchingCore = fetch(u"api"_s, m_core, stop);
    auto fetchingGroups = fetch(u"apis"_s, m_groups, stop);
    auto core = co_await fetchingCore;
    const auto groups = co_await fetchingGroups;
    if (stop.stop_requested())
        co_return;

    if (failedWith(core, Error::Kind::NotFound))
        core = Catalogue();
    m_core = core.value_or(m_core);
    m_groups = groups.value_or(m_groups);
    m_isValid = core && groups;
    m_lastRefresh = m_isValid ? Result<>() : failure(groups ? core.error() : groups.error());
    // Asking again costs two "not modified" answers; from an old server, a request for every group.
    m_freshUntil = m_client.clock().steady() + (m_groups.isAggregated ? 2s : 60s);
    m_isRefreshing = false;
    emit refreshed();
}

Task<Result<Discovery::Catalogue>> Discovery::fetch(QString root, Catalogue previous, StopToken stop)
{
    Request request{{root}};
    request.accept = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json";
    request.ifNoneMatch = previous.etag;
    request.timeout = discoveryTimeout;
    const auto response = co_await m_client.get(request, stop);
    if (!response)
        co_return failure(response.error());
    if (response->status == 304)
        co_return previous;
    const auto parse = [reply = *response] { return reply.json(); };
    const Result<QJsonObject> index = (co_await onWorker(parse, stop)).value_or(cancelled());
    if (!index)
        co_return failure(index.error());
    if (!response->headers.value("Content-Type").contains("APIGroupDiscoveryList"))
        co_return co_await fetchEachVersion(*index, stop);

    Catalogue catalogue;
    catalogue.etag = response->headers.value("ETag").toByteArray();
    for (const QJsonValue group : index->value(u"items").toArray()) {
        const QString name = group[u"metadata"][u"name"].toString();
        for (const QJsonValue version : group[u"versions"].toArray()) {
            if (version[u"freshness"] == "Stale"_L1)
                catalogue.failedGroups.append(name);
            for (const QJsonValue resource : version[u"resources"].toArray()) {
                offer(catalogue.resources, {{name, resource[u"responseKind"][u"kind"].toString()},
                                            version[u"version"].toString(),
                                            resource[u"resource"].toString(),
                                            resource[u"scope"] == "Namespaced"_L1,
                                            resource[u"verbs"].toVariant().toStringList(),
                                            resource[u"shortNames"].toVariant().toStringList()});
            }
        }
    }
    co_return catalogue;
}

Task<Discovery::Catalogue> Discovery::fetchEachVersion(QJsonObject index, StopToken stop)
{
    const auto versions = groupVersionsOf(index);
    std::vector<Task<Result<QJsonObject>>> fetches;
    for (const auto &[group, version] : versions) {
        Request request{versionPath(group, version)};
        request.timeout = discoveryTimeout;
        request.retries = 1;
        fetches.push_back(m_client.getJson(request, stop));
    }

    Catalogue catalogue;
    catalogue.isAggregated = false;
    for (qsizetype i = 0; i < versions.size(); ++i) {
        const auto &[group, version] = versions[i];
        const auto list = co_await fetches[i];
        if (!list) {
            catalogue.failedGroups.append(group);
            continue;
        }
        for (const QJsonValue resource : list->value(u"resources").toArray()) {
            offer(catalogue.resources, {{group, resource[u"kind"].toString()},
                                        version,
                                        resource[u"name"].toString(),
                                        resource[u"namespaced"].toBool(),
                                        resource[u"verbs"].toVariant().toStringList(),
                                        resource[u"shortNames"].toVariant().toStringList()});
        }
    }
    co_return catalogue;
}

const Discovery::Catalogue &Discovery::catalogueFor(const GroupKind &type) const
{
    return type.group.isEmpty() ? m_core : m_groups;
}

} // namespace Pilothouse
