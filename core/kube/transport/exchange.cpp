#include "core/kube/transport/exchange.h"

#include "core/base/log.h"

#include <QNetworkProxy>
#include <QRegularExpression>

namespace Pilothouse {
namespace {

/// Qt silently sends a write again when its connection breaks, unless the body cannot be rewound.
class OneShotBody : public QIODevice
{
public:
    explicit OneShotBody(QByteArray bytes)
        : m_bytes(std::move(bytes))
    {
        QIODevice::open(ReadOnly);
    }

    [[nodiscard]] bool isSequential() const override { return true; }
    [[nodiscard]] qint64 bytesAvailable() const override { return m_bytes.size() + QIODevice::bytesAvailable(); }
    bool reset() override { return false; }

protected:
    qint64 readData(char *data, qint64 maxSize) override
    {
        if (m_bytes.isEmpty())
            return -1;
        const qint64 size = std::min<qint64>(maxSize, m_bytes.size());
        std::copy_n(m_bytes.cbegin(), size, data);
        m_bytes.remove(0, size);
        return size;
    }

    qint64 writeData(const char * /*data*/, qint64 /*size*/) override { return -1; }

private:
    QByteArray m_bytes;
};

/// A variable from a Secret may be in a namespace, a name or a selector, and Consul names a token in its path. So a
/// path is given only as far as its collection, and without its namespace.
QString addressForLog(const QUrl &url)
{
    static const QRegularExpression collection(
        uR"(\A(?:.*?/(?:api|apis/[^/]+)/v[^/]+(?:/namespaces/[^/]+(?=/))?(?:/[^/]+)?|(?:/[^/]+){1,3}))"_s);
    static const QRegularExpression namespaceName(u"(?<=/namespaces/)[^/]+"_s);
    const QString path = url.path().replace(namespaceName, u"…"_s);
    const QString shown = collection.match(path).captured();
    const bool isWatch = url.query().contains(u"watch=");
    return url.adjusted(QUrl::RemoveUserInfo).authority() + shown + (shown == path ? u""_s : u"/…"_s)
           + (isWatch ? u" (watch)"_s : u""_s);
}

} // namespace

Error Exchange::answerTooLarge()
{
    return {Error::Kind::Rejected, u"The server's answer is larger than 512 MiB."_s};
}

Exchange::Exchange(std::shared_ptr<QNetworkAccessManager> manager, QNetworkRequest request, const QByteArray &method,
                   const QByteArray &body)
    : m_manager(std::move(manager))
    , m_method(method)
{
    m_age.start();
    if (method == "GET") {
        m_reply.reset(m_manager->get(request));
    } else {
        request.setAttribute(QNetworkRequest::DoNotBufferUploadDataAttribute, true);
        request.setHeader(QNetworkRequest::ContentLengthHeader, body.size());
        auto *device = new OneShotBody(body);
        m_reply.reset(m_manager->sendCustomRequest(request, method, device));
        device->setParent(m_reply.get());
    }
    connect(m_reply.get(), &QNetworkReply::metaDataChanged, this, &Exchange::progressed);
    connect(m_reply.get(), &QNetworkReply::readyRead, this, &Exchange::progressed);
    connect(m_reply.get(), &QNetworkReply::finished, this, &Exchange::progressed);
    connect(m_reply.get(), &QNetworkReply::sslErrors, this,
            [this](const QList<QSslError> &errors) { m_certificateFault = errors.value(0).errorString(); });
}

Exchange::~Exchange()
{
    qCInfo(requestLog).noquote() << m_method << addressForLog(m_reply->request().url()) << status() << "in"
                                 << m_age.elapsed() << "ms";
    m_reply->disconnect(this);
    m_reply->abort();
}

Task<Result<Response>> Exchange::head(StopToken stop)
{
    if (!co_await until(this, &Exchange::progressed, [this] { return status() != 0 || m_reply->isFinished(); }, stop))
        co_return cancelled();
    if (status() == 0)
        co_return failure(networkError());
    co_return Response{status(), m_reply->headers(), {}};
}

Task<Result<QByteArray>> Exchange::read(StopToken stop)
{
    const auto hasNews = [this] { return m_reply->bytesAvailable() > 0 || m_reply->isFinished(); };
    if (!co_await until(this, &Exchange::progressed, hasNews, stop))
        co_return cancelled();
    if (m_reply->isOpen() && m_reply->bytesAvailable() > 0)
        co_return m_reply->readAll();
    if (networkFailed())
        co_return failure(networkError());
    co_return QByteArray();
}

void Exchange::limitUnread(qint64 size)
{
    // Qt counts the bytes on the wire, and keeps what they inflate to.
    constexpr qint64 inflation = 32;
    m_reply->setReadBufferSize(m_reply->hasRawHeader("Content-Encoding") ? size / inflation : size);
}

Task<Result<Response>> Exchange::finish(StopToken stop)
{
    Result<Response> response = co_await head(stop);
    while (response) {
        const Result<QByteArray> piece = co_await read(stop);
        if (!piece)
            co_return failure(piece.error());
        if (piece->isEmpty())
            break;
        // Before it is added, which would take a block of twice the limit.
        if (response->body.size() + piece->size() >= maxBodySize)
            co_return failure(answerTooLarge());
        response->body += *piece;
    }
    co_return response;
}

bool Exchange::wasCutOff() const
{
    switch (m_reply->error()) {
    case QNetworkReply::NoError:
    case QNetworkReply::ConnectionRefusedError:
    case QNetworkReply::HostNotFoundError:
    case QNetworkReply::SslHandshakeFailedError:
    case QNetworkReply::ProxyConnectionRefusedError:
    case QNetworkReply::ProxyNotFoundError:
    case QNetworkReply::ProxyAuthenticationRequiredError:
        return false;
    default:
        return networkFailed();
    }
}

void Exchange::abort()
{
    m_reply->abort();
}

int Exchange::status() const
{
    return m_reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

bool Exchange::networkFailed() const
{
    // Qt reports 4xx and 5xx as errors too, but those are complete answers.
    return m_reply->error() != QNetworkReply::NoError && status() < 400;
}

Error Exchange::networkError() const
{
    // These texts are stored in conditions, so they hold nothing that changes from one attempt to the next.
    const QString server = m_reply->url().authority();
    if (m_reply->error() == QNetworkReply::SslHandshakeFailedError && !m_certificateFault.isEmpty()) {
        return {Error::Kind::Untrusted, u"The certificate of %1 is not trusted: %2."_s.arg(server, m_certificateFault),
                u"Check certificate-authority and tls-server-name in the kubeconfig."_s};
    }
    if (m_reply->error() == QNetworkReply::SslHandshakeFailedError) {
        return {Error::Kind::Untrusted, u"The TLS handshake with %1 failed."_s.arg(server),
                u"Check that the server speaks https on that port, and accepts the client certificate."_s};
    }
    const QString route = m_manager->proxy().type() == QNetworkProxy::NoProxy
                              ? server
                              : u"%1 through the proxy %2"_s.arg(server, m_manager->proxy().hostName());
    const bool dropped = m_reply->error() == QNetworkReply::OperationCanceledError
                         || m_reply->error() == QNetworkReply::ContentReSendError;
    const QString cause = dropped ? u"Connection closed"_s : m_reply->errorString();
    return {Error::Kind::Unreachable, u"Cannot reach %1: %2."_s.arg(route, cause),
            u"Check that the cluster is up, and your network, VPN or proxy."_s};
}

} // namespace Pilothouse
