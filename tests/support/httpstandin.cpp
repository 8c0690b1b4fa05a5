#include "tests/support/httpstandin.h"

#include <QSslConfiguration>
#include <QSslKey>

std::optional<HttpStandIn::Request> HttpStandIn::Request::from(const QByteArray &bytes)
{
    const qsizetype headEnd = bytes.indexOf("\r\n\r\n");
    if (headEnd < 0)
        return std::nullopt;
    QByteArrayList lines = bytes.first(headEnd).split('\n');
    const QByteArrayList start = lines.takeFirst().split(' ');
    Request request{start.value(0), start.value(1), {}, bytes.sliced(headEnd + 4)};
    for (const QByteArray &line : std::as_const(lines))
        request.headers.insert(line.left(line.indexOf(':')).toLower(), line.sliced(line.indexOf(':') + 1).trimmed());
    if (request.body.size() < request.headers.value("content-length").toInt())
        return std::nullopt;
    return request;
}

HttpStandIn::HttpStandIn(const QByteArray &identity)
    : m_server(identity.isEmpty() ? new QTcpServer(this) : new QSslServer(this))
{
    if (auto *secure = qobject_cast<QSslServer *>(m_server)) {
        QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
        tls.setLocalCertificate(QSslCertificate(identity));
        tls.setPrivateKey(QSslKey(identity, QSsl::Ec));
        tls.setPeerVerifyMode(QSslSocket::VerifyNone);
        secure->setSslConfiguration(tls);
    }
    connect(m_server, &QTcpServer::pendingConnectionAvailable, this, [this] {
        QTcpSocket *socket = m_server->nextPendingConnection();
        connect(socket, &QTcpSocket::disconnected, socket, &QObject::deleteLater);
        connect(socket, &QTcpSocket::readyRead, this,
                [this, socket, buffer = QByteArray()]() mutable { serve(socket, buffer); });
    });
    m_server->listen(QHostAddress::LocalHost);
}

QByteArray HttpStandIn::answer(int status, const QByteArray &body, const QByteArray &headers)
{
    return "HTTP/1.1 " + QByteArray::number(status) + " Stand-in\r\nContent-Length: " + QByteArray::number(body.size())
           + "\r\n" + headers + "\r\n" + body;
}

QString HttpStandIn::url() const
{
    return QString(qobject_cast<QSslServer *>(m_server) ? "https" : "http") + "://127.0.0.1:" + QString::number(port());
}

QStringList HttpStandIn::takeRequests()
{
    QStringList lines;
    for (const Request &request : std::exchange(received, {}))
        lines.append(request.method + ' ' + request.target);
    return lines;
}

void HttpStandIn::serve(QTcpSocket *socket, QByteArray &buffer)
{
    buffer += socket->readAll();
    const std::optional<Request> whole = Request::from(buffer);
    if (!whole)
        return;
    const Request &request = *whole;
    buffer.clear();
    received = received.mid(std::max<qsizetype>(received.size() - 1000, 0)) << request;

    if (const std::optional<QByteArray> raw = fault ? fault(request) : std::nullopt) {
        if (socket->write(*raw) > 0)
            socket->disconnectFromHost();
        return;
    }
    socket->write(respond(request));
}
