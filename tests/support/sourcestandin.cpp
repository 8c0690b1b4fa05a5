#include "tests/support/sourcestandin.h"

#include "tests/support/httpstandin.h"

#include <QLocalSocket>

SourceStandIn::SourceStandIn(const QString &controlPlaneFolder)
    : m_folder(controlPlaneFolder)
{
    connect(this, &QLocalServer::newConnection, this, [this] {
        QLocalSocket *socket = nextPendingConnection();
        connect(socket, &QLocalSocket::disconnected, socket, &QObject::deleteLater);
        connect(socket, &QLocalSocket::readyRead, this, [this, socket, head = QByteArray()]() mutable {
            head += socket->readAll();
            if (head.endsWith("\r\n\r\n"))
                socket->write(answerTo(std::exchange(head, {})));
        });
    });
    if (!listen(m_folder.filePath("pod-network.sock")))
        qWarning().noquote() << "Artifacts cannot be served:" << errorString();
}

QByteArray SourceStandIn::answerTo(const QByteArray &head) const
{
    const QByteArray target = head.split(' ').value(1);
    if (head.startsWith("CONNECT "))
        return target.endsWith(":9090") ? "HTTP/1.1 200 OK\r\n\r\n" : HttpStandIn::answer(502, {});
    QFile file(m_folder.filePath("artifacts" + target));
    if (target.contains("..") || !file.open(QIODevice::ReadOnly))
        return HttpStandIn::answer(404, "404 page not found");
    return HttpStandIn::answer(200, file.readAll(), "Content-Type: application/x-gzip\r\n");
}
