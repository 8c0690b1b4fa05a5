#include "core/kube/transport/transport.h"

#include "core/kube/config/proxy.h"
#include "core/kube/transport/privatekey.h"
#include "core/kube/transport/proxybridge.h"

#include <QCoreApplication>
#include <QHttp1Configuration>

namespace Pilothouse {
namespace {

Result<QSslConfiguration> tlsFor(const ClusterEntry &cluster, const Credentials &credentials)
{
    QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
    tls.setProtocol(QSsl::TlsV1_2OrLater);
    if (cluster.skipTlsVerify)
        tls.setPeerVerifyMode(QSslSocket::VerifyNone);
    if (cluster.authority.isSet()) {
        const auto pem = cluster.authority.load();
        if (!pem)
            return failure(pem.error());
        tls.setCaCertificates(QSslCertificate::fromData(*pem));
        if (tls.caCertificates().isEmpty())
            return failure(Error::Kind::BadInput, u"certificate-authority holds no PEM certificate."_s,
                           u"Correct it in the kubeconfig."_s);
    }
    if (credentials.certificatePem.isEmpty())
        return tls;

    const QSslKey key = privateKeyFrom(credentials.keyPem);
    const QList<QSslCertificate> chain = QSslCertificate::fromData(credentials.certificatePem);
    if (chain.isEmpty() || key.isNull()) {
        const QString fault = chain.isEmpty() ? u"client-certificate holds no PEM certificate."_s
                                              : u"client-key is not an unencrypted key in PEM form."_s;
        return failure(Error::Kind::BadInput, fault, u"Correct it in the kubeconfig."_s);
    }
    tls.setLocalCertificateChain(chain);
    tls.setPrivateKey(key);
    return tls;
}

using HeaderList = QList<std::pair<QByteArray, QByteArray>>;

HeaderList headersFor(const Impersonation &as)
{
    HeaderList headers;
    if (!as.user.isEmpty())
        headers.emplaceBack("Impersonate-User", as.user.toUtf8());
    if (!as.uid.isEmpty())
        headers.emplaceBack("Impersonate-Uid", as.uid.toUtf8());
    for (const QString &group : as.groups)
        headers.emplaceBack("Impersonate-Group", group.toUtf8());
    for (const auto &[key, values] : as.extra.asKeyValueRange()) {
        for (const QString &value : values)
            headers.emplaceBack("Impersonate-Extra-" + QUrl::toPercentEncoding(key), value.toUtf8());
    }
    return headers;
}

/// Null unless the context needs one.
std::unique_ptr<HeaderRelay> relayFor(const ContextConfig &config)
{
    const HeaderList headers = headersFor(config.user.impersonation);
    if (std::ranges::adjacent_find(headers, {}, &HeaderList::value_type::first) == headers.cend())
        return nullptr;
    QByteArray lines;
    for (const auto &[name, value] : headers)
        lines += name + ": " + value + "\r\n";
    return std::make_unique<HeaderRelay>(config.server, lines);
}

} // namespace

Transport::Transport(ContextConfig config)
    : m_config(std::move(config))
    , m_relay(relayFor(m_config))
{
}

Result<> Transport::prepare(const Request &request, const Credentials &credentials)
{
    for (const QString &segment : request.path) {
        if (segment.isEmpty() || segment == u"." || segment == u".." || segment.contains(u'/'))
            return failure(Error::Kind::BadInput, u"\"%1\" is not a valid name."_s.arg(segment));
    }
    // The credentials behind an impersonation may have more rights than the user whom the context has chosen.
    if (!request.impersonate.isEmpty() && m_config.user.impersonation != Impersonation())
        return failure(
            Error::Kind::Refused,
            u"The context impersonates someone already, so it cannot also impersonate %1."_s.arg(request.impersonate));
    // Qt would drop such a header, and log it.
    if (std::ranges::any_of(credentials.authorization, [](char byte) { return byte < ' ' || byte > '~'; }))
        return failure(Error::Kind::BadInput, u"The token holds a line break or another character that no token has."_s,
                       u"Correct it in the kubeconfig or its tokenFile."_s);
    return connectAs(credentials);
}

Result<std::unique_ptr<Channel>> Transport::openChannel(const Request &request, const QStringList &protocols,
                                                        const Credentials &credentials)
{
    if (const Result<> prepared = prepare(request, credentials); !prepared)
        return failure(prepared.error());
    auto channel = std::make_unique<Channel>(networkRequest(request, credentials), protocols, m_socketOptions);
    connect(this, &Transport::dropped, channel.get(), &Channel::abort);
    return channel;
}

Result<std::unique_ptr<Exchange>> Transport::start(const Request &request, const Credentials &credentials)
{
    if (const Result<> prepared = prepare(request, credentials); !prepared)
        return failure(prepared.error());

    auto exchange =
        std::make_unique<Exchange>(m_manager, networkRequest(request, credentials), request.method, request.body);
    connect(this, &Transport::dropped, exchange.get(), &Exchange::abort);
    return exchange;
}

void Transport::forgetIdleConnections()
{
    m_manager.reset();
}

void Transport::dropConnections()
{
    forgetIdleConnections();
    emit dropped();
}

Result<> Transport::connectAs(const Credentials &credentials)
{
    // A manager reuses its connections whatever certificate a request carries, and so would keep the old identity.
    if (credentials.certificatePem != m_certificatePem)
        dropConnections();
    if (m_manager)
        return {};

    const auto proxy = proxyFor(m_config.server, m_config.cluster.proxyUrl, QProcessEnvironment::systemEnvironment());
    if (!proxy)
        return failure(proxy.error());
    const auto tls = tlsFor(m_config.cluster, credentials);
    if (!tls)
        return failure(tls.error());
    if (!m_proxy)
        m_proxy = reachable(*proxy, *tls, this);
    m_socketOptions = {*m_proxy, *tls, m_config.cluster.tlsServerName};
    if (m_relay)
        m_relay->setSocketOptions(std::exchange(m_socketOptions, {}));
    m_certificatePem = credentials.certificatePem;
    m_manager = std::unique_ptr<QNetworkAccessManager, QScopedPointerDeleteLater>(new QNetworkAccessManager);
    m_manager->setProxy(m_socketOptions.proxy);
    return {};
}

QUrl Transport::urlFor(const Request &request) const
{
    // Escaped by hand: QUrlQuery lets a ';' through, at which the server drops the selector and lists everything.
    const auto escaped = [](const QString &text) { return QString::fromLatin1(QUrl::toPercentEncoding(text)); };
    QString path = m_config.server.path(QUrl::FullyEncoded);
    while (path.endsWith(u'/'))
        path.chop(1);
    for (const QString &segment : request.path)
        path += u'/' + escaped(segment);
    QStringList query;
    for (const auto &[name, value] : request.query) {
        if (!value.isEmpty())
            query.append(name + u'=' + escaped(value));
    }

    QUrl url = m_config.server;
    url.setPath(path, QUrl::StrictMode);
    if (!query.isEmpty())
        url.setQuery(query.join(u'&'), QUrl::StrictMode);
    return url;
}

QNetworkRequest Transport::networkRequest(const Request &request, const Credentials &credentials) const
{
    QNetworkRequest result(urlFor(request));
    // Qt's HTTP/2 hangs after a GOAWAY, which the API server sends with every 401.
    result.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    QHttp1Configuration http1;
    http1.setNumberOfConnectionsPerHost(maxConnections);
    result.setHttp1Configuration(http1);
    result.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    result.setAttribute(QNetworkRequest::CookieSaveControlAttribute, QNetworkRequest::Manual);
    // Real lists compress well enough to look like a bomb. Exchange bounds the size instead.
    result.setDecompressedSafetyCheckThreshold(Exchange::maxBodySize);
    result.setSslConfiguration(m_socketOptions.tls);
    result.setPeerVerifyName(m_socketOptions.verifiedName);

    // With Qt's default User-Agent the server takes us for a browser and indents its JSON.
    result.setHeader(QNetworkRequest::UserAgentHeader, u"pilothouse/"_s + QCoreApplication::applicationVersion());
    result.setRawHeader("Accept", request.accept);
    if (!request.body.isEmpty())
        result.setHeader(QNetworkRequest::ContentTypeHeader, request.contentType);
    if (!request.ifNoneMatch.isEmpty())
        result.setRawHeader("If-None-Match", request.ifNoneMatch);
    if (m_config.cluster.disableCompression)
        result.setRawHeader("Accept-Encoding", "identity");
    if (!credentials.authorization.isEmpty())
        result.setRawHeader(credentials.header, credentials.authorization);
    if (m_relay) {
        m_relay->divert(result);
        return result;
    }
    const Impersonation as =
        request.impersonate.isEmpty() ? m_config.user.impersonation : Impersonation{request.impersonate, {}, {}, {}};
    for (const auto &[name, value] : headersFor(as))
        result.setRawHeader(name, value);
    return result;
}

} // namespace Pilothouse
