#include "controllers/kustomizations/apply/cluster/access.h"

#include "controllers/kustomizations/apply/cluster/manifests.h"
#include "core/objects/kinds.h"
#include "core/runtime/writing/clusterdestination.h"

namespace Pilothouse::Flux {
namespace {

/// A path that is not served answers 404 too, but names no object.
bool saysItIsAbsent(const Error &error, const ObjectId &id)
{
    return error.kind == Error::Kind::NotFound && error.message.contains(u"\"%1\" not found"_s.arg(id.name));
}

Error unserved(const GroupKind &type, const QString &why = u"the server does not serve the version that it offers"_s)
{
    return {Error::Kind::Rejected, u"%1 (%2) cannot be read: %3."_s.arg(type.kind, type.group, why)};
}

/// Discovery lacks a kind whose CRD serves no version, though its objects are still stored.
Task<Result<ApiResource>> resolveStored(Cluster *cluster, GroupKind type, StopToken stop)
{
    const Result<ApiResource> resource = co_await cluster->discovery().resolve(type, stop);
    if (!failedWith(resource, Error::Kind::NotInstalled) || type == crdKind)
        co_return resource;
    const Access asUser{cluster};
    const Result<QList<ObjectId>> definitions = co_await listIds(asUser, {crdKind}, stop);
    if (!definitions)
        co_return definitions.error().kind == Error::Kind::Forbidden ? resource : failure(definitions.error());
    for (const ObjectId &id : *definitions) {
        if (id.name.section(u'.', 1) != type.group)
            continue;
        const Result<QJsonObject> definition = co_await lookUp(asUser, id, {}, stop);
        if (!definition)
            co_return failure(definition.error());
        if (typeDefinedBy(*definition) == type && !servesAnyVersion(*definition))
            co_return failure(unserved(type, u"its CRD serves no version"_s));
    }
    co_return resource;
}

} // namespace

Step Access::step(Verb verb, const ObjectId &target, const QString &reason) const
{
    return {.verb = verb,
            .target = target,
            .reason = reason,
            .fieldManager = fluxManager,
            .force = true,
            .destination = destination,
            .impersonate = impersonate};
}

Task<Result<QJsonObject>> lookUp(Access access, ObjectId id, QString version, StopToken stop)
{
    // The version that was asked for, the one that discovery remembers, and the one that it names when asked again.
    for (int attempt = version.isEmpty() ? 1 : 0; attempt < 3; ++attempt) {
        Result<ApiResource> resource = co_await resolveStored(access.cluster, id.type, stop);
        if (failedWith(resource, Error::Kind::NotInstalled))
            co_return QJsonObject();
        if (!resource)
            co_return failure(resource.error());
        if (attempt == 0)
            resource->version = version;
        const Request request{.path = resource->objectPath(id), .impersonate = access.impersonate, .retries = 2};
        const Result<QJsonObject> object = co_await access.cluster->client().getJson(request, stop);
        if (!failedWith(object, Error::Kind::NotFound))
            co_return object;
        // Without a namespace, as in a health check that forgot it, the path is none that the server has.
        if (saysItIsAbsent(object.error(), id) || (resource->namespaced && id.namespaceName.isEmpty()))
            co_return QJsonObject();
        if (attempt > 0)
            access.cluster->discovery().invalidate();
    }
    co_return failure(unserved(id.type));
}

Task<Result<QList<ObjectId>>> listIds(Access access, Query query, StopToken stop)
{
    query.metadataOnly = true;
    for (int attempt = 0; attempt < 2; ++attempt) {
        const Result<ApiResource> resource = co_await resolveStored(access.cluster, query.type, stop);
        if (!resource)
            co_return failure(resource.error());
        Request request = collectionRequest(*resource, query, false);
        request.impersonate = access.impersonate;
        request.retries = 1;
        const auto list = co_await listAll(access.cluster->client(), request, query.type, &parseAs<Object>, stop);
        if (failedWith(list, Error::Kind::NotFound)) {
            access.cluster->discovery().invalidate();
            continue;
        }
        if (!list)
            co_return failure(list.error());
        QList<ObjectId> ids;
        for (const ObjectPtr &object : list->objects)
            ids.append(object->id);
        co_return ids;
    }
    co_return failure(unserved(query.type));
}

Accesses::Accesses(Cluster &home, WriteGate &gate)
    : m_home(home)
    , m_gate(gate)
{
}

Task<Result<Access>> Accesses::open(ObjectId kustomization, ApplySpec spec, FluxFlags flags, Contexts contexts,
                                    StopToken stop)
{
    Access access{&m_home};
    if (!spec.kubeconfigSecret.isEmpty()) {
        const ObjectId secret{secretKind, kustomization.namespaceName, spec.kubeconfigSecret};
        const Result<ContextConfig> config = co_await configIn(secret, spec.kubeconfigKey, stop);
        if (!config)
            co_return failure(config.error());
        access = accessTo(*config);
    } else if (contexts.contains(spec.kubeconfigMap)) {
        access = accessTo(contexts.value(spec.kubeconfigMap));
    } else if (!spec.kubeconfigMap.isEmpty()) {
        co_return failure(
            Error::Kind::Refused,
            u"It reaches its cluster with Flux's own cloud identity, through the ConfigMap %1."_s.arg(
                spec.kubeconfigMap),
            u"Name your own context for that cluster: --remote-context %1=CONTEXT."_s.arg(spec.kubeconfigMap));
    }
    if (access.cluster->identity().isEmpty()) {
        if (const Result<> met = co_await access.cluster->identify(stop); !met)
            co_return failure(met.error());
    }
    const QString account = spec.serviceAccount.isEmpty() ? flags.defaultServiceAccount : spec.serviceAccount;
    if (!account.isEmpty())
        access.impersonate = u"system:serviceaccount:%1:%2"_s.arg(kustomization.namespaceName, account);
    co_return access;
}

Task<Result<ContextConfig>> Accesses::configIn(ObjectId secret, QString key, StopToken stop)
{
    const Result<QJsonObject> object = co_await m_home.fetch(secret, stop);
    if (!object)
        co_return failure(object.error());
    const QJsonObject data = object->value(u"data").toObject();
    if (key.isEmpty())
        key = data.contains(u"value") ? u"value"_s : u"value.yaml"_s;
    Result<ContextConfig> config =
        ContextConfig::fromUntrusted(QByteArray::fromBase64(data[key].toString().toLatin1()));
    if (!config) {
        co_return failure(Error::Kind::Failed, u"The kubeconfig in %1, under \"%2\", cannot be used: %3."_s.arg(
                                                   secret.text(), key, config.error().message));
    }
    // Flux drops these two.
    config->cluster.skipTlsVerify = false;
    config->user.impersonation = {};
    config->name = secret.text();
    co_return config;
}

Access Accesses::accessTo(const ContextConfig &config)
{
    auto remote = std::ranges::find(m_remotes, config, [](const Remote &known) { return known.cluster->config(); });
    if (remote == m_remotes.end()) {
        // Other credentials for the same server are another destination, and so locked afresh.
        QString name = u"remote cluster at "_s + config.server.authority();
        if (std::ranges::contains(m_remotes, name, &Remote::destination))
            name += u" (%1)"_s.arg(m_remotes.size() + 1);
        remote = m_remotes.insert(remote, {name, std::make_unique<Cluster>(config, m_home.client().clock())});
        m_gate.addDestination(name, std::make_unique<ClusterDestination>(*remote->cluster));
    }
    return {remote->cluster.get(), remote->destination};
}

} // namespace Pilothouse::Flux
