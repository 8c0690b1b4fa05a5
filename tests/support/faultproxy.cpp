#include "tests/support/faultproxy.h"

#include <QTcpSocket>

FaultProxy::FaultProxy(QUrl upstream)
    : m_upstream(std::move(upstream))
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
        if (bytes.startsWith("CONNECT "))
            client->write("HTTP/1.1 200 Connected\r\n\r\n");
        else if (m_mode != Mode::BlackHole)
            server->write(bytes);
    });
    connect(server, &QTcpSocket::readyRead, client, [this, client, server] {
        const QByteArray bytes = server->readAll();
        if (m_mode == Mode::Pass) {
            client->write(bytes);
        } else if (m_mode == Mode::LoseNextReply) {
            m_mode = Mode::Pass;
            client->abort();
        }
    });
    connect(server, &QTcpSocket::disconnected, client, &QTcpSocket::disconnectFromHost, Qt::QueuedConnection);
}
