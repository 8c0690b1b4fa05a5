#include "controllers/kmssecrets/client/fetcher.h"

#include "core/base/text.h"
#include "core/kube/watch/cluster.h"

#include <QSslCertificate>

namespace Pilothouse::Kms {
namespace {

constexpr qsizetype maxClients = 256;

Fetch stoppedAt(Stop::Step step, const QString &message, Fetch fetch = {})
{
    fetch.stop = Stop::at(step, message);
    return fetch;
}

Fetch stoppedBy(Stop::Step step, const QString &lead, const Error &error)
{
    return {.stop = Stop::by(step, error, lead)};
}

/// A Secret that is not there, or cannot be, is the resource's fault. Anything else is ours.
bool isOurTrouble(const Result<QJsonObject> &secret)
{
    return !secret && !failedWith(secret, Error::Kind::NotFound) && !failedWith(secret, Error::Kind::BadInput);
}

} // namespace

std::optional<QString> faultInSpec(const KmsSecret &resource)
{
    if (resource.hasBothSecretFields)
        return u"managedSecretReference and managedKubeSecretReferences may not both be set."_s;
    if (resource.targets.isEmpty())
        return u"It names no Secret or ConfigMap to write."_s;
    for (const Target &target : resource.targets) {
        if (!isObjectName(target.id.name) || !isNamespaceName(target.id.namespaceName))
            return u"\"%1\" is not a valid namespace and name for a %2."_s.arg(
                oneLine(target.id.namespaceName + u'/' + target.id.name, 120), target.id.type.kind);
    }
    // With no universalAuth there is no scope either, and the login is what to blame.
    const Result<> scope = resource.credentials.name.isEmpty() ? Result<>() : checkScope(resource.scope);
    return scope ? std::nullopt : std::optional(scope.error().message);
}

std::optional<QString> faultInReference(const KmsSecret &resource)
{
    if (resource.credentials.name.isEmpty())
        return u"It has no universalAuth credentials, and no other kind of authentication is used."_s;
    if (resource.credentials.namespaceName != resource.id.namespaceName)
        return u"Its credentials must be in its own namespace, %1."_s.arg(resource.id.namespaceName);
    return std::nullopt;
}

QByteArray dataOf(const QJsonObject &secret, const QString &key)
{
    return QByteArray::fromBase64(secret[u"data"][key].toString().toLatin1());
}

Fetcher::Fetcher(Cluster &cluster, Clock &clock, const Settings &settings)
    : m_cluster(cluster)
    , m_clock(clock)
    , m_settings(settings)
{
}

Result<QUrl> Fetcher::hostOf(const KmsSecret &resource, const QString &clusterHost) const
{
    for (const QString &text : {resource.host, clusterHost, m_settings.fallbackHost}) {
        if (!text.trimmed().isEmpty())
            return normalisedHost(text);
    }
    // The operator would go to a host that it has built in.
    return failure(Error::Kind::Refused,
                   u"No KMS host is set, in spec.hostAPI, the ConfigMap kms-config or --kms-host."_s);
}

Task<Result<Fetch>> Fetcher::fetch(KmsSecret resource, QString clusterHost, StopToken stop)
{
    using Step = Stop::Step;
    if (const std::optional<QString> fault = faultInSpec(resource))
        co_return stoppedAt(Step::Spec, *fault);
    const Result<QUrl> host = hostOf(resource, clusterHost);
    if (!host)
        co_return stoppedBy(Step::Host, {}, host.error());
    if (!m_settings.allowedHosts.contains(*host))
        co_return Fetch{.host = *host, .awaitsApproval = true};

    Endpoint endpoint{*host, {}, m_settings.routeFor(*host), m_settings.hasOrgInUrls};
    if (!resource.authority.name.isEmpty()) {
        const Result<QJsonObject> secret = co_await m_cluster.fetch(resource.authority, stop);
        if (isOurTrouble(secret))
            co_return failure(secret.error());
        endpoint.authority = dataOf(secret.value_or(QJsonObject()), resource.authorityKey);
        if (QSslCertificate::fromData(endpoint.authority).isEmpty()) {
            const QString cause =
                secret ? u"has no PEM certificate under "_s + resource.authorityKey : u"does not exist"_s;
            co_return stoppedAt(Step::Authority, u"The CA's Secret %1 %2."_s.arg(resource.authority.path(), cause),
                                {*host});
        }
    }

    if (const std::optional<QString> fault = faultInReference(resource))
        co_return stoppedAt(Step::Login, *fault, {*host});
    const Result<QJsonObject> secret = co_await m_cluster.fetch(resource.credentials, stop);
    if (isOurTrouble(secret))
        co_return failure(secret.error());
    const QJsonObject stored = secret.value_or(QJsonObject());
    const ClientCredentials credentials{dataOf(stored, u"clientId"_s), dataOf(stored, u"clientSecret"_s)};
    if (credentials.id.isEmpty() || credentials.secret.isEmpty()
        || hasForbiddenByte(credentials.id + credentials.secret)) {
        const QString cause =
            secret ? u"needs a clientId and a clientSecret, with no control character"_s : u"does not exist"_s;
        co_return stoppedAt(Step::Login, u"The credentials' Secret %1 %2."_s.arg(resource.credentials.path(), cause),
                            {*host});
    }
    Fetch fetch = co_await fetchValues(resource, clientFor(endpoint), credentials, stop);
    fetch.host = *host;
    if (stop.stop_requested())
        co_return cancelled();
    co_return fetch;
}

Fetcher::ClientPtr Fetcher::clientFor(const Endpoint &endpoint)
{
    const QByteArray key =
        endpoint.host.toEncoded() + ' ' + endpoint.route.value_or(Route()).text().toUtf8() + ' ' + endpoint.authority;
    if (m_clients.size() >= maxClients)
        m_clients.clear();
    if (!m_clients.contains(key))
        m_clients.insert(key, std::make_shared<KmsClient>(endpoint, m_clock));
    return m_clients.value(key);
}

Task<Fetch> Fetcher::fetchValues(KmsSecret resource, ClientPtr client, ClientCredentials credentials, StopToken stop)
{
    Result<Token> token = co_await logIn(resource.id, client, credentials, stop);
    bool mayLogInAgain = true;
    Values values;
    while (token && values.size() < resource.scope.keys.size()) {
        const QString key = resource.scope.keys.at(values.size());
        const Result<QByteArray> fetched = co_await client->get(resource.scope, key, *token, stop);
        if (failedWith(fetched, Error::Kind::SignedOut)) {
            m_tokens.remove(resource.id);
            if (std::exchange(mayLogInAgain, false)) {
                token = co_await logIn(resource.id, client, credentials, stop);
                continue;
            }
        }
        const auto value = fetched.and_then([&key](const QByteArray &bytes) { return valueOf(key, bytes); });
        if (!value)
            co_return stoppedBy(Stop::Step::Fetch, u"The key %1 cannot be fetched. "_s.arg(key), value.error());
        values.append(*value);
    }
    if (!token)
        co_return stoppedBy(Stop::Step::Login, u"The login failed. "_s, token.error());
    co_return Fetch{.values = values};
}

Task<Result<Token>> Fetcher::logIn(ObjectId id, ClientPtr client, ClientCredentials credentials, StopToken stop)
{
    const std::optional<Token> cached = m_tokens.contains(id) ? std::optional(m_tokens.take(id)) : std::nullopt;
    Result<Token> token = co_await client->logIn(credentials, cached, stop);
    if (token)
        m_tokens.insert(id, *token);
    co_return token;
}

} // namespace Pilothouse::Kms
