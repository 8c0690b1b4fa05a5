#include "tests/support/faultproxy.h"

#include <QSslKey>
#include <QSslSocket>

namespace {

/// Empty if \a bytes are no step of a SOCKS5 handshake. A request for an address, and not a name, is refused.
QByteArray answerAsSocks(const QByteArray &bytes)
{
    if (bytes == QByteArray::fromHex("050100"))
        return QByteArray::fromHex("0500");
    if (bytes.startsWith(QByteArray::fromHex("050100")))
        return QByteArray::fromHex(bytes.at(3) == 3 ? "050000017f0000010001" : "05080001000000000000");
    return {};
}

} // namespace

FaultProxy::FaultProxy(QUrl upstream, QByteArray identity)
    : m_upstream(std::move(upstream))
    , m_identity(std::move(identity))
{
    connect(this, &QTcpServer::pendingConnectionAvailable, this, &FaultProxy::accept);
    listen(QHostAddress::LocalHost);
}

QUrl FaultProxy::url() const
{
    QUrl url = m_upstream;
    url.setPort(serverPort());
    return url;
}

void FaultProxy::setMode(Mode mode)
{
    m_mode = mode;
    if (mode == Mode::Refuse) {
        for (QTcpSocket *client : findChildren<QTcpSocket *>(Qt::FindDirectChildrenOnly))
            client->abort();
    }
}

void FaultProxy::incomingConnection(qintptr descriptor)
{
    if (m_identity.isEmpty()) {
        QTcpServer::incomingConnection(descriptor);
        return;
    }
    auto *socket = new QSslSocket(this);
    socket->setSocketDescriptor(descriptor);
    socket->setLocalCertificate(QSslCertificate(m_identity));
    socket->setPrivateKey(QSslKey(m_identity, QSsl::Ec));
    socket->setPeerVerifyMode(QSslSocket::VerifyNone);
    socket->startServerEncryption();
    addPendingConnection(socket);
}

void FaultProxy::accept()
{
    QTcpSocket *client = nextPendingConnection();
    ++m_connectionCount;
    connect(client, &QTcpSocket::disconnected, client, &QObject::deleteLater);
    if (m_mode == Mode::Refuse) {
        client->abort();
        return;
    }
    auto *server = new QTcpSocket(client);
    server->connectToHost(m_upstream.host(), m_upstream.port());
    connect(client, &QTcpSocket::readyRead, server, [this, client, server] {
        const QByteArray bytes = client->readAll();
        // On the connection that asks: a watch may well tell of a write before its reply does.
        if (m_mode == Mode::LoseNextReply) {
            m_mode = Mode::Pass;
            server->disconnect(client);
            connect(server, &QTcpSocket::readyRead, client, [this, client, server] {
                m_swallowedBytes += server->readAll().size();
                client->abort();
            });
        }
        if (bytes.startsWith("CONNECT "))
            client->write("HTTP/1.1 200 Connected\r\n\r\n");
        else if (const QByteArray answer = answerAsSocks(bytes); !answer.isEmpty())
            client->write(answer);
        else if (m_mode != Mode::BlackHole)
            server->write(bytes);
    });
    connect(server, &QTcpSocket::readyRead, client, [this, client, server] {
        const QByteArray bytes = server->readAll();
        if (m_mode == Mode::BlackHole)
            m_swallowedBytes += bytes.size();
        else if (client->isOpen())
            client->write(bytes);
    });
    connect(server, &QTcpSocket::disconnected, client, &QTcpSocket::disconnectFromHost, Qt::QueuedConnection);
}
