#include "core/kube/transport/channel.h"

#include "core/kube/transport/splice.h"

#include <QSslSocket>
#include <QWebSocket>
#include <QWebSocketHandshakeOptions>

namespace Pilothouse {

Channel::Channel(QNetworkRequest request, const QStringList &protocols, const SocketOptions &socketOptions)
    : m_socket(new QWebSocket(QString(), QWebSocketProtocol::VersionLatest, this))
{
    QUrl url = request.url();
    url.setScheme(url.scheme() == u"https" ? u"wss"_s : u"ws"_s);
    request.setUrl(url);
    QWebSocketHandshakeOptions options;
    options.setSubprotocols(protocols);
    m_socket->setProxy(socketOptions.proxy);
    m_socket->setSslConfiguration(socketOptions.tls);
    m_socket->setReadBufferSize(socketBacklog);
    m_socket->setMaxAllowedIncomingFrameSize(socketBacklog / 2);
    m_socket->setMaxAllowedIncomingMessageSize(socketBacklog);

    connect(m_socket, &QWebSocket::connected, this, [this] {
        m_hasOpened = true;
        emit progressed();
    });
    connect(m_socket, &QWebSocket::binaryMessageReceived, this, &Channel::receive);
    connect(m_socket, &QWebSocket::bytesWritten, this, &Channel::progressed);
    connect(m_socket, &QWebSocket::disconnected, this, &Channel::noteEnd);
    connect(m_socket, &QWebSocket::errorOccurred, this, &Channel::noteEnd);
    m_socket->open(request, options);

    // QWebSocket can neither verify another name nor stop reading, but the socket under it can.
    m_wire = m_socket->findChild<QTcpSocket *>();
    if (auto *secure = qobject_cast<QSslSocket *>(m_wire)) {
        secure->setPeerVerifyName(socketOptions.verifiedName);
        connect(secure, &QSslSocket::encryptedBytesWritten, this, &Channel::progressed);
    }
    // Load balancers close a connection that is idle for a minute.
    connect(&m_keepAlive, &QTimer::timeout, m_socket, [this] { m_socket->ping(); });
    m_keepAlive.start(25s);
}

Task<Result<>> Channel::opened(StopToken stop)
{
    if (!co_await until(this, &Channel::progressed, [this] { return m_hasOpened || m_hasEnded; }, stop))
        co_return cancelled();
    if (!m_hasOpened)
        co_return failure(Error::Kind::Unreachable, u"No stream could be opened: %1."_s.arg(m_socket->errorString()));
    co_return {};
}

Task<std::optional<Channel::Message>> Channel::next(StopToken stop)
{
    if (m_unread.isEmpty())
        holdBack(false);
    const auto hasNews = [this] { return !m_unread.isEmpty() || m_hasEnded; };
    if (!co_await until(this, &Channel::progressed, hasNews, stop) || m_unread.isEmpty())
        co_return std::nullopt;
    m_unreadSize -= m_unread.head().bytes.size();
    co_return m_unread.dequeue();
}

void Channel::send(int stream, const QByteArray &bytes)
{
    if (!m_hasEnded)
        m_socket->sendBinaryMessage(static_cast<char>(stream) + bytes);
}

Task<bool> Channel::drained(qint64 backlog, StopToken stop)
{
    const auto hasRoom = [this, backlog] { return m_hasEnded || unsentBytesOf(*m_wire) <= backlog; };
    const bool hasWaited = co_await until(this, &Channel::progressed, hasRoom, stop);
    co_return hasWaited && !m_hasEnded;
}

void Channel::close()
{
    m_socket->close();
}

void Channel::abort()
{
    m_socket->abort();
    noteEnd();
}

void Channel::receive(const QByteArray &message)
{
    if (message.size() < 2)
        return;
    m_unread.enqueue({message.front(), message.sliced(1)});
    m_unreadSize += message.size() - 1;
    if (m_unreadSize > socketBacklog)
        holdBack(true);
    emit progressed();
}

void Channel::holdBack(bool holds)
{
    if (!m_wire || m_wire->blockSignals(holds) == holds || holds)
        return;
    emit m_wire->readyRead();
    if (m_wire->state() == QAbstractSocket::UnconnectedState)
        m_hasEnded = true;
    emit progressed();
}

void Channel::noteEnd()
{
    m_hasEnded = true;
    m_keepAlive.stop();
    emit progressed();
}

} // namespace Pilothouse
