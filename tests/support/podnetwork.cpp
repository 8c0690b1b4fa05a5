#include "tests/support/podnetwork.h"

#include "tests/support/httpstandin.h"

PodNetwork::PodNetwork(const QString &controlPlaneFolder)
    : m_folder(controlPlaneFolder)
    , m_kubelet(m_folder.filePath("server.crt"), m_folder.filePath("server.key"))
{
    if (!listen(m_folder.filePath("pod-network.sock")))
        qWarning().noquote() << "There is no pod network:" << errorString();
}

void PodNetwork::incomingConnection(quintptr descriptor)
{
    auto *socket = new QSslSocket(this);
    socket->setSocketDescriptor(static_cast<qintptr>(descriptor));
    connect(socket, &QSslSocket::disconnected, socket, &QObject::deleteLater);
    connect(socket, &QSslSocket::readyRead, this, [this, socket, head = QByteArray()]() mutable {
        head += socket->readAll();
        if (!head.endsWith("\r\n\r\n"))
            return;
        const bool isForKubelet = head.startsWith("CONNECT ") && head.split(' ').value(1).endsWith(":10250");
        socket->write(isForKubelet ? "HTTP/1.1 200 OK\r\n\r\n" : answerTo(head));
        head.clear();
        if (isForKubelet) {
            socket->flush();
            m_kubelet.serve(socket);
            disconnect(socket, &QSslSocket::readyRead, this, nullptr);
        }
    });
}

QByteArray PodNetwork::answerTo(const QByteArray &head) const
{
    const QByteArray target = head.split(' ').value(1);
    if (head.startsWith("CONNECT "))
        return target.endsWith(":9090") ? "HTTP/1.1 200 OK\r\n\r\n" : HttpStandIn::answer(502, {});
    QFile file(m_folder.filePath("artifacts" + target));
    if (target.contains("..") || !file.open(QIODevice::ReadOnly))
        return HttpStandIn::answer(404, "404 page not found");
    return HttpStandIn::answer(200, file.readAll(), "Content-Type: application/x-gzip\r\n");
}
