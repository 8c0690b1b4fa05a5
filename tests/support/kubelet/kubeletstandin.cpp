#include "tests/support/kubelet/kubeletstandin.h"

#include "core/base/files.h"
#include "tests/support/kubelet/spdysessions.h"

#include <QSslKey>
#include <QUrlQuery>
#include <QWebSocket>
#include <QtEndian>

using namespace Pilothouse;

KubeletStandIn::KubeletStandIn(const QString &certificateFile, const QString &keyFile)
    : m_tls(QSslConfiguration::defaultConfiguration())
{
    m_tls.setLocalCertificate(QSslCertificate(readFile(certificateFile).value_or(QByteArray())));
    m_tls.setPrivateKey(QSslKey(readFile(keyFile).value_or(QByteArray()), QSsl::Ec));
    m_tls.setPeerVerifyMode(QSslSocket::VerifyNone);
    m_webSockets.setSupportedSubprotocols({"v4.channel.k8s.io"});
    connect(&m_webSockets, &QWebSocketServer::newConnection, this,
            [this] { forwardOver(m_webSockets.nextPendingConnection()); });
}

QString KubeletStandIn::node(const QString &name)
{
    return u"---\n{apiVersion: v1, kind: Node, metadata: {name: %1}, status: {addresses: [{type: InternalIP, address: 192.0.2.1}]}}\n"_s
        .arg(name);
}

void KubeletStandIn::serve(QSslSocket *socket)
{
    socket->setSslConfiguration(m_tls);
    socket->startServerEncryption();
    connect(socket, &QSslSocket::readyRead, this, [this, socket] { route(socket); });
}

void KubeletStandIn::route(QSslSocket *socket)
{
    const std::optional<HttpStandIn::Request> request =
        HttpStandIn::Request::from(socket->peek(socket->bytesAvailable()));
    if (!request)
        return;
    disconnect(socket, &QSslSocket::readyRead, this, nullptr);
    if (request->headers.value("upgrade").toLower() == "websocket") {
        disconnect(socket, &QSslSocket::disconnected, socket, nullptr);
        m_webSockets.handleConnection(socket);
        return;
    }
    socket->skip(socket->bytesAvailable() - request->body.size());
    const QUrl url = QUrl::fromEncoded(request->target);
    const QString subject = url.path().section('/', 2);
    const QUrlQuery query(url.query(QUrl::FullyEncoded).replace('+', "%20"));
    if (url.path().startsWith("/containerLogs/")) {
        logs.serve(socket, subject, query);
    } else if (url.path().startsWith("/exec/")) {
        commandsRun.append(subject + ": " + query.allQueryItemValues("command", QUrl::FullyDecoded).join(' '));
        serveExec(socket, subject, query);
    } else {
        serveForwards(socket, std::bind_front(portMap, subject));
    }
}

/// Each port has a channel for its data and one for its errors, and each of those starts with the port's number.
void KubeletStandIn::forwardOver(QWebSocket *socket)
{
    const QString pod = socket->requestUrl().path().section('/', 2);
    const quint16 port = QUrlQuery(socket->requestUrl()).queryItemValue("port").toUShort();
    QByteArray number(2, Qt::Uninitialized);
    qToLittleEndian(port, number.data());
    for (const char channel : {'\0', '\1'})
        socket->sendBinaryMessage(channel + number);

    auto *inside = new QTcpSocket(socket);
    connect(socket, &QWebSocket::disconnected, socket, &QObject::deleteLater);
    connect(socket, &QWebSocket::binaryMessageReceived, inside,
            [inside](const QByteArray &message) { inside->write(message.mid(1)); });
    connect(inside, &QTcpSocket::readyRead, socket, [socket, inside] {
        while (inside->bytesAvailable() > 0)
            socket->sendBinaryMessage('\0' + inside->read(32 << 10));
    });
    connect(inside, &QTcpSocket::errorOccurred, socket, [socket, port](QAbstractSocket::SocketError error) {
        if (error != QAbstractSocket::RemoteHostClosedError)
            socket->sendBinaryMessage('\1' + refusalOf(port));
        socket->close();
    });
    inside->connectToHost(QHostAddress::LocalHost, portMap(pod, port));
}
