#include "controllers/kustomizations/apply/access.h"

#include "core/runtime/clusterdestination.h"

namespace Pilothouse::Flux {

Step Access::step(Verb verb, const ObjectId &target, const QString &reason) const
{
    return {.verb = verb,
            .target = target,
            .reason = reason,
            .fieldManager = fluxManager,
            .force = true,
            .destination = destination,
            .actAs = actAs};
}

Task<Result<QJsonObject>> lookUp(Access access, ObjectId id, QString version, StopToken stop)
{
    Result<ApiResource> resource = co_await access.cluster->discovery().resolve(id.type, stop);
    if (failedWith(resource, Error::Kind::NotInstalled))
        co_return QJsonObject();
    if (!resource)
        co_return failure(resource.error());
    const bool isPreferred = version.isEmpty() || std::exchange(resource->version, version) == version;
    const Request request{.path = resource->objectPath(id), .actAs = access.actAs, .retries = 2};
    const Result<QJsonObject> object = co_await access.cluster->client().getJson(request, stop);
    // A version that is not served yet says nothing of the object.
    if (const QString preferred; failedWith(object, Error::Kind::NotFound) && !isPreferred)
        co_return co_await lookUp(access, id, preferred, stop);
    co_return failedWith(object, Error::Kind::NotFound) ? QJsonObject() : object;
}

Task<Result<QList<ObjectId>>> listIds(Access access, Query query, StopToken stop)
{
    const Result<ApiResource> resource = co_await access.cluster->discovery().resolve(query.type, stop);
    if (!resource)
        co_return failure(resource.error());
    query.metadataOnly = true;
    Request request = collectionRequest(*resource, query, false);
    request.actAs = access.actAs;
    request.retries = 1;
    const auto list = co_await listAll(access.cluster->client(), request, query.type, &parseAs<Object>, stop);
    if (!list)
        co_return failure(list.error());
    QList<ObjectId> ids;
    for (const ObjectPtr &object : list->objects)
        ids.append(object->id);
    co_return ids;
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
        access.actAs = u"system:serviceaccount:%1:%2"_s.arg(kustomization.namespaceName, account);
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
