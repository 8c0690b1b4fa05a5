#pragma once

#include "core/base/async.h"
#include "core/base/result.h"
#include "core/kube/transport/socketoptions.h"

#include <QNetworkRequest>
#include <QQueue>
#include <QTimer>

class QTcpSocket;
class QWebSocket;

namespace Pilothouse {

/// A WebSocket to a container, as for exec and port-forward. Each message belongs to one of its numbered streams.
class Channel : public QObject
{
    Q_OBJECT

public:
    struct Message
    {
        int stream = 0;
        QByteArray bytes;
    };

    Channel(QNetworkRequest request, const QStringList &protocols, const SocketOptions &socketOptions);

    Task<Result<>> opened(StopToken stop);
    /// No value once it has closed and all has been read. The other end is held back while nobody asks.
    Task<std::optional<Message>> next(StopToken stop);
    void send(int stream, const QByteArray &bytes);
    /// Waits while more than \a backlog bytes are still to leave. False if it has closed.
    Task<bool> drained(qint64 backlog, StopToken stop);
    /// After what has been sent.
    void close();
    void abort();

signals:
    void progressed();

private:
    void receive(const QByteArray &message);
    void holdBack(bool holds);
    void noteEnd();

    QWebSocket *m_socket;
    QTcpSocket *m_wire = nullptr;
    QTimer m_keepAlive;
    QQueue<Message> m_unread;
    qint64 m_unreadSize = 0;
    bool m_hasOpened = false;
    bool m_hasEnded = false;
};

} // namespace Pilothouse
