#include "controllers/kmssecrets/client/kmsclient.h"

#include "core/kube/transport/exchange.h"

#include <QCryptographicHash>
#include <QHttp1Configuration>
#include <QJsonDocument>
#include <QNetworkProxy>

namespace Pilothouse::Kms {
namespace {

constexpr qsizetype maxBodySize = qsizetype(4) << 20;
constexpr qsizetype maxConnections = 128;

/// As Go's url.PathEscape, but for the bytes in \a kept.
QString escaped(const QString &text, const QByteArray &kept = {})
{
    return QString::fromLatin1(QUrl::toPercentEncoding(text, "$&+:=@" + kept));
}

/// No value unless it is something other than KMS that has answered.
std::optional<QString> obstacleIn(const Response &response, bool isLogin)
{
    const int status = response.status;
    if (status / 100 == 3)
        return u"it redirects, and credentials are never sent on"_s;
    if (QList{407, 408, 429, 502, 503, 504}.contains(status))
        return u"it is busy, or a gateway cannot get through"_s;
    if (isLogin && status == 404)
        return u"there is no login at that URL, so check the host"_s;
    if (response.body.trimmed().startsWith('<'))
        return u"it sent HTML, so a proxy or a sign-in page may be in the way"_s;
    return std::nullopt;
}

Result<QJsonObject> replyIn(const Response &response, bool isLogin)
{
    static const QMap<int, QString> meanings{{400, u"it does not take the request as it is"_s},
                                             {401, u"it does not accept the credentials or their token"_s},
                                             {403, u"the credentials are not for this project"_s},
                                             {404, u"it has no such key, or cannot read it"_s}};
    const int status = response.status;
    const auto answered = [status](Error::Kind kind, const QString &meaning) {
        return failure(kind, u"KMS answered %1: %2."_s.arg(status).arg(meaning));
    };
    if (const std::optional<QString> obstacle = obstacleIn(response, isLogin))
        return answered(Error::Kind::Unreachable, *obstacle);
    if (status / 100 != 2) {
        const QString otherwise = status >= 500 ? u"it has a fault"_s : u"it refuses"_s;
        return answered(status == 401 ? Error::Kind::SignedOut : Error::Kind::Rejected,
                        meanings.value(isLogin && status == 403 ? 401 : status, otherwise));
    }
    const QJsonDocument json = QJsonDocument::fromJson(response.body);
    if (!json.isObject())
        return failure(Error::Kind::Unreachable, u"KMS answered with something that is not whole JSON."_s);
    return json.object();
}

std::shared_ptr<QNetworkAccessManager> makeManager()
{
    std::unique_ptr<QNetworkAccessManager, QScopedPointerDeleteLater> manager(new QNetworkAccessManager);
    manager->setProxy(QNetworkProxy::NoProxy);
    return manager;
}

} // namespace

KmsClient::KmsClient(Endpoint endpoint, Clock &clock)
    : m_endpoint(std::move(endpoint))
    , m_clock(clock)
    , m_tls(QSslConfiguration::defaultConfiguration())
    , m_manager(makeManager())
{
    m_tls.setProtocol(QSsl::TlsV1_2OrLater);
    if (!m_endpoint.authority.isEmpty())
        m_tls.setCaCertificates(QSslConfiguration::systemCaCertificates()
                                + QSslCertificate::fromData(m_endpoint.authority));
}

Task<Result<Token>> KmsClient::logIn(ClientCredentials credentials, std::optional<Token> cached, StopToken stop)
{
    const QByteArray identity = credentials.id + ':' + credentials.secret + '@' + m_endpoint.host.toEncoded();
    const QByteArray issuedFor = QCryptographicHash::hash(identity, QCryptographicHash::Sha256);
    const QDateTime now = m_clock.now();
    if (cached && cached->issuedFor == issuedFor && cached->expiry - now > 60s)
        co_return *cached;

    const QJsonObject request{{u"clientId"_s, QString::fromUtf8(credentials.id)},
                              {u"clientSecret"_s, QString::fromUtf8(credentials.secret)}};
    const Result<QJsonObject> reply =
        co_await send(u"/v1/kms/auth/login"_s, QJsonDocument(request).toJson(QJsonDocument::Compact), {}, stop);
    if (!reply)
        co_return failure(reply.error());
    const QByteArray token = reply->value(u"accessToken").toString().toUtf8();
    // Qt would drop a header with a line break in it, and log it.
    if (token.isEmpty() || std::ranges::any_of(token, [](char byte) { return byte < ' ' || byte > '~'; }))
        co_return failure(Error::Kind::Rejected, u"KMS gave no usable token."_s);
    const int seconds = reply->value(u"expiresIn").toInt();
    co_return Token{token, now.addSecs(seconds > 0 ? seconds : 3600), issuedFor};
}

Task<Result<QByteArray>> KmsClient::get(KeyScope scope, QString key, Token token, StopToken stop)
{
    const QString org = m_endpoint.hasOrgInUrls ? u"/orgs/"_s + escaped(scope.project) : QString();
    const QString name = scope.folder().isEmpty() ? key : scope.folder() + u'/' + key;
    const QString environment = QString::fromLatin1(QUrl::toPercentEncoding(scope.environment).replace("%20", "+"));
    const Result<QJsonObject> reply = co_await send(
        u"/v1/kms%1/secrets/%2?env=%3"_s.arg(org, escaped(name, "/"), environment), {}, token.value, stop);
    if (!reply)
        co_return failure(reply.error());
    const QJsonValue secret = reply->value(u"secret");
    for (const QJsonValue &value : {secret[u"value"], secret[u"secretValue"], reply->value(u"value")}) {
        if (value.isString())
            co_return value.toString().toUtf8();
        if (!value.isUndefined())
            break;
    }
    co_return failure(Error::Kind::Rejected, u"KMS answered with no value that is a string."_s);
}

Task<Result<QJsonObject>> KmsClient::send(QString target, QByteArray body, QByteArray token, StopToken stop)
{
    Scope deadline(stop);
    deadline.stopAfter(m_clock, timeout);
    const Result<Response> response = co_await exchange(target, body, token, deadline.token());
    if (deadline.timedOut())
        co_return failure(Error::Kind::Timeout, u"KMS did not answer within 15 s."_s);
    if (!response)
        co_return failure(response.error().kind, response.error().message);
    co_return replyIn(*response, token.isEmpty());
}

Task<Result<Response>> KmsClient::exchange(QString target, QByteArray body, QByteArray token, StopToken stop)
{
    const QUrl &host = m_endpoint.host;
    QUrl url = QUrl::fromEncoded(host.toEncoded() + target.toLatin1(), QUrl::StrictMode);
    QNetworkRequest request;
    if (const std::optional<Route> &route = m_endpoint.route) {
        url.setHost(route->to.host());
        url.setPort(route->to.port());
        request.setRawHeader("Host", host.authority(QUrl::FullyEncoded).toLatin1());
        request.setPeerVerifyName(host.host());
    }
    request.setUrl(url);
    request.setSslConfiguration(m_tls);
    request.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    QHttp1Configuration http1;
    http1.setNumberOfConnectionsPerHost(maxConnections);
    request.setHttp1Configuration(http1);
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    request.setAttribute(QNetworkRequest::CookieSaveControlAttribute, QNetworkRequest::Manual);
    request.setHeader(QNetworkRequest::UserAgentHeader, u"kms-operator"_s);
    request.setRawHeader("Accept", "application/json");
    if (body.isEmpty())
        request.setRawHeader("Authorization", "Bearer " + token);
    else
        request.setHeader(QNetworkRequest::ContentTypeHeader, u"application/json"_s);

    const QByteArray method = body.isEmpty() ? "GET" : "POST";
    auto exchange = std::make_unique<Exchange>(m_manager, request, method, body);
    Result<Response> response = co_await exchange->head(stop);
    // The server may have closed an idle connection just as we used it. A second login does no harm.
    if (!response && method == "POST" && exchange->wasCutOff()) {
        // Qt may yet report the end of the old connection, and would pin that on whatever uses its channel next.
        m_manager = makeManager();
        exchange = std::make_unique<Exchange>(m_manager, request, method, body);
        response = co_await exchange->head(stop);
    }
    while (response) {
        const Result<QByteArray> piece = co_await exchange->read(stop);
        if (!piece)
            co_return failure(piece.error().kind, u"The answer of KMS was cut short."_s);
        if (piece->isEmpty())
            break;
        response->body += *piece;
        if (response->body.size() > maxBodySize)
            co_return failure(Error::Kind::Rejected, u"The answer of KMS is larger than 4 MiB."_s);
    }
    co_return response;
}

} // namespace Pilothouse::Kms
