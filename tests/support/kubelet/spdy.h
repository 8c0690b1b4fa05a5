#pragma once

#include <QMap>
#include <QTcpSocket>

#include <zlib.h>

/// The serving end of SPDY/3.1, as far as Kubernetes uses it. It lives as long as its socket.
class SpdyServer : public QObject
{
    Q_OBJECT

public:
    using Headers = QMap<QByteArray, QByteArray>;

    /// Answers the request to upgrade, agreeing to \a protocol.
    SpdyServer(QTcpSocket *socket, const QByteArray &protocol);
    ~SpdyServer() override;
    Q_DISABLE_COPY_MOVE(SpdyServer)

    void send(quint32 stream, const QByteArray &data);
    void endStream(quint32 stream);
    void close();

signals:
    void opened(quint32 stream, const SpdyServer::Headers &headers);
    void received(quint32 stream, const QByteArray &data);
    void streamEnded(quint32 stream);

private:
    void readFrames();
    void accept(const QByteArray &payload);
    void writeFrame(quint32 firstWord, quint8 flags, const QByteArray &payload);

    QTcpSocket *m_socket;
    z_stream m_inflater{};
    z_stream m_deflater{};
};
