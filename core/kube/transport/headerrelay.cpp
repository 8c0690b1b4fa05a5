#include "core/kube/transport/headerrelay.h"

#include "core/base/result.h"
#include "core/kube/transport/splice.h"

#include <QRandomGenerator>
#include <QRegularExpression>
#include <QSslSocket>

#include <array>

namespace Pilothouse {
namespace {

const QByteArray passwordHeader = "pilothouse-relay";
const QByteArray endOfHead = "\r\n\r\n";

QByteArray randomPassword()
{
    std::array<quint32, 8> words{};
    QRandomGenerator::system()->generate(words.begin(), words.end());
    return QByteArray(reinterpret_cast<const char *>(words.data()), sizeof(words)).toHex();
}

/// After an upgrade, all that follows is.
qint64 bodySizeAfter(const QByteArray &head)
{
    static const QRegularExpression length(uR"(\ncontent-length: *(\d+))"_s);
    const QString text = QString::fromLatin1(head).toLower();
    return text.contains(u"\nupgrade:") ? std::numeric_limits<qint64>::max()
                                        : length.match(text).captured(1).toLongLong();
}

} // namespace

HeaderRelay::HeaderRelay(QUrl server, QByteArray headers)
    : m_server(std::move(server))
    , m_headers(std::move(headers))
    , m_password(randomPassword())
{
    setProxy(QNetworkProxy::NoProxy);
    listen(QHostAddress::LocalHost);
    connect(this, &QTcpServer::pendingConnectionAvailable, this, [this] { relay(nextPendingConnection()); });
}

void HeaderRelay::divert(QNetworkRequest &request) const
{
    QUrl url = request.url();
    url.setScheme(u"http"_s);
    url.setHost(serverAddress().toString());
    url.setPort(serverPort());
    request.setUrl(url);
    request.setRawHeader(passwordHeader, m_password);
}

void HeaderRelay::relay(QTcpSocket *near)
{
    auto *far = new QSslSocket(near);
    far->setProxy(m_socketOptions.proxy);
    far->setSslConfiguration(m_socketOptions.tls);
    connect(near, &QTcpSocket::disconnected, near, &QObject::deleteLater);

    const auto bodyLeft = std::make_shared<qint64>(0);
    const auto take = [this, near, bodyLeft] {
        if (*bodyLeft > 0) {
            QByteArray part = near->read(std::min(*bodyLeft, near->bytesAvailable()));
            *bodyLeft -= part.size();
            return part;
        }
        const qsizetype end = near->peek(near->bytesAvailable()).indexOf(endOfHead);
        if (end < 0)
            return QByteArray();
        const std::optional<QByteArray> head = rewritten(near->read(end + endOfHead.size()));
        if (!head)
            near->abort();
        *bodyLeft = bodySizeAfter(head.value_or(QByteArray()));
        return head.value_or(QByteArray());
    };
    const bool isSecure = m_server.scheme() == u"https";
    const auto join = [near, far, take] {
        QObject::disconnect(far, &QSslSocket::errorOccurred, near, nullptr);
        splice(near, far, take);
        splice(far, near);
    };
    if (isSecure)
        connect(far, &QSslSocket::encrypted, near, join);
    else
        connect(far, &QSslSocket::connected, near, join);
    connect(far, &QSslSocket::errorOccurred, near, [this, near, far] {
        near->write("HTTP/1.1 502 Bad Gateway\r\nConnection: close\r\n\r\n"
                    + u"Cannot reach %1: %2."_s.arg(m_server.authority(), far->errorString()).toUtf8());
        near->disconnectFromHost();
    });
    if (isSecure)
        far->connectToHostEncrypted(m_server.host(), static_cast<quint16>(m_server.port(443)),
                                    m_socketOptions.verifiedName);
    else
        far->connectToHost(m_server.host(), static_cast<quint16>(m_server.port(80)));
}

std::optional<QByteArray> HeaderRelay::rewritten(const QByteArray &head) const
{
    QByteArray result;
    bool hasPassword = false;
    for (const QByteArray &line : head.trimmed().split('\n')) {
        const QByteArray name = line.left(line.indexOf(':')).toLower();
        if (name == passwordHeader)
            hasPassword = line.sliced(name.size() + 1).trimmed() == m_password;
        else if (name != "host")
            result += line.trimmed() + "\r\n";
    }
    if (!hasPassword)
        return std::nullopt;
    return result + "Host: " + m_server.authority(QUrl::FullyEncoded).toLatin1() + "\r\n" + m_headers + "\r\n";
}

} // namespace Pilothouse
