#include "controllers/seeds/probe.h"

#include "core/base/text.h"
#include "core/kube/config/proxy.h"
#include "core/kube/watch/cluster.h"
#include "core/secrets/masking.h"

namespace Pilothouse::Seeds {
namespace {

constexpr auto probeTimeout = 10s;

Condition unavailable(const QString &message)
{
    return {kubeconfigValid, Condition::Status::False, u"KubeconfigUnavailable"_s, message};
}

/// A message that changes causes a write, whose event causes the next pass. So anything that may hold a request id
/// or a source port is reduced to its status code.
QString stableText(const Error &error)
{
    const bool isPlainRefusal = !error.reason.isEmpty() && error.httpStatus >= 401 && error.httpStatus <= 404;
    if (error.httpStatus == 0 || isPlainRefusal)
        return oneLine(error.message, 500);
    return u"The server answered HTTP %1."_s.arg(error.httpStatus);
}

/// Only the API server's own answer would be KKP's too. Whatever else comes back depends on where one asks from.
Result<Condition> conditionFrom(const Result<QJsonObject> &namespaceReply, const UserEntry &user)
{
    if (namespaceReply)
        return Condition{kubeconfigValid, Condition::Status::True, kubeconfigValid};
    Error error = namespaceReply.error();
    error.message = Secrecy{{}, {user.token, user.password}}.forDisplay(error.message);
    if (error.kind == Error::Kind::BadInput)
        return unavailable(u"failed to create HTTP client: "_s + error.message);
    if (error.reason.isEmpty() || error.httpStatus == 429)
        return failure(error.kind, stableText(error));
    return Condition{kubeconfigValid, Condition::Status::False, u"KubeconfigInvalid"_s, stableText(error)};
}

/// Fails as BadInput if KKP could not load it either.
Result<ContextConfig> kubeconfigIn(const Result<QJsonObject> &secret, const Seed &seed)
{
    const ObjectId &id = seed.kubeconfigSecret;
    if (!secret) {
        return failure(failedWith(secret, Error::Kind::Forbidden) ? Error::Kind::Forbidden : Error::Kind::BadInput,
                       u"failed to get kubeconfig secret \"%1\": %2"_s.arg(id.path(), stableText(secret.error())));
    }
    const QJsonValue value = secret->value(u"data")[seed.kubeconfigKey];
    if (value.isUndefined())
        return failure(Error::Kind::BadInput, u"secret \"%1\" has no key \"%2\""_s.arg(id.name, seed.kubeconfigKey));
    Result<ContextConfig> config = ContextConfig::fromUntrusted(QByteArray::fromBase64(value.toString().toLatin1()));
    if (!config)
        return failure(config.error().kind, u"failed to load kubeconfig: "_s + config.error().message);
    // Its own proxy-url has been checked, so this can only be a bad HTTPS_PROXY of ours.
    const auto proxy = proxyFor(config->server, config->cluster.proxyUrl, QProcessEnvironment::systemEnvironment());
    return proxy ? config : failure(Error::Kind::Unreachable, proxy.error().text());
}

/// Whether the master said something about the Secret, as opposed to our not getting through to it.
bool isAboutTheSecret(const Error &error)
{
    return error.kind == Error::Kind::NotFound || error.kind == Error::Kind::Forbidden
           || error.kind == Error::Kind::BadInput;
}

Request question(const QStringList &path)
{
    Request request{path};
    request.timeout = probeTimeout;
    request.retries = 0;
    return request;
}

Task<Probe> ask(ContextConfig config, Clock &clock, QString namespaceName, StopToken stop)
{
    const ApiResource clusterApi{{seedKind.group, u"Cluster"_s}, u"v1"_s, u"clusters"_s, false, {}};
    Request clusterList = question(clusterApi.collectionPath({}));
    clusterList.accept = collectionRequest(clusterApi, {.type = clusterApi.type, .metadataOnly = true}, false).accept;

    Client client(config, clock);
    auto askingNamespace = client.getJson(question({u"api"_s, u"v1"_s, u"namespaces"_s, namespaceName}), stop);
    auto askingVersion = client.getJson(question({u"version"_s}), stop);
    auto askingClusters = client.get(clusterList, stop);

    Probe probe{conditionFrom(co_await askingNamespace, config.user)};
    if (const auto version = co_await askingVersion; version && version->value(u"gitVersion").isString())
        probe.version = version->value(u"gitVersion").toString().left(256);
    if (const auto list = co_await askingClusters) {
        const auto parse = [body = list->body, type = clusterApi.type] {
            return parseListPage(body, type, &parseAs<Object>);
        };
        if (const Result<ListPage> page = (co_await onWorker(parse, stop)).value_or(cancelled()))
            probe.clusters = static_cast<int>(page->objects.size());
    }
    co_return probe;
}

} // namespace

Task<Result<Probe>> probeSeed(Cluster &master, Clock &clock, Seed seed, StopToken stop)
{
    const Result<QJsonObject> secret = co_await master.fetch(seed.kubeconfigSecret, stop);
    if (!secret && !isAboutTheSecret(secret.error()))
        co_return failure(secret.error());

    Probe probe;
    if (const auto config = kubeconfigIn(secret, seed))
        probe = co_await ask(*config, clock, seed.id.namespaceName, stop);
    else if (config.error().kind == Error::Kind::BadInput)
        probe.kubeconfig = unavailable(config.error().message);
    else
        probe.kubeconfig = failure(config.error());
    probe.lacksSecret = failedWith(secret, Error::Kind::NotFound);
    if (stop.stop_requested())
        co_return cancelled();
    probe.time = clock.now();
    co_return probe;
}

} // namespace Pilothouse::Seeds
