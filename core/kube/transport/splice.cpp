#include "core/kube/transport/splice.h"

#include <QSslSocket>

namespace Pilothouse {

qint64 unsentBytesOf(const QAbstractSocket &socket)
{
    const auto *secure = qobject_cast<const QSslSocket *>(&socket);
    return socket.bytesToWrite() + (secure ? secure->encryptedBytesToWrite() : 0);
}

void splice(QTcpSocket *from, QTcpSocket *to, std::function<QByteArray()> take)
{
    if (!take)
        take = [from] { return from->readAll(); };
    const auto pass = [from, to, take] {
        const bool hasEnded = from->state() == QAbstractSocket::UnconnectedState;
        while (from->bytesAvailable() > 0 && to->isWritable() && (hasEnded || unsentBytesOf(*to) < socketBacklog)) {
            if (to->write(take()) <= 0)
                break;
        }
        if (hasEnded)
            to->disconnectFromHost();
    };
    from->setReadBufferSize(socketBacklog);
    QObject::connect(from, &QTcpSocket::readyRead, to, pass);
    QObject::connect(from, &QTcpSocket::disconnected, to, pass);
    QObject::connect(to, &QTcpSocket::bytesWritten, from, pass, Qt::QueuedConnection);
    if (const auto *secure = qobject_cast<QSslSocket *>(to))
        QObject::connect(secure, &QSslSocket::encryptedBytesWritten, from, pass, Qt::QueuedConnection);
    pass();
}

} // namespace Pilothouse
