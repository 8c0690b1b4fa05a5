#pragma once

#include <QMap>
#include <QSslServer>

/// A small HTTP server on loopback, for stand-ins to derive from.
class HttpStandIn : public QObject
{
    Q_OBJECT

public:
    struct Request
    {
        /// No value until all of it is there.
        static std::optional<Request> from(const QByteArray &bytes);

        QByteArray method;
        QByteArray target;
        QMap<QByteArray, QByteArray> headers; ///< By lower-case name.
        QByteArray body;
    };

    /// A whole HTTP answer, after which the connection is closed. An empty one leaves the client waiting.
    using Fault = std::function<std::optional<QByteArray>(const Request &request)>;

    /// With a key and its certificate in \a identity, it speaks TLS.
    explicit HttpStandIn(const QByteArray &identity = {});

    static QByteArray answer(int status, const QByteArray &body, const QByteArray &headers = {});

    [[nodiscard]] quint16 port() const { return m_server->serverPort(); }
    [[nodiscard]] QString url() const;
    /// "METHOD target" for each request since the last call.
    QStringList takeRequests();

    Fault fault;
    QList<Request> received;

protected:
    /// A whole HTTP answer.
    virtual QByteArray respond(const Request &request) = 0;

private:
    void serve(QTcpSocket *socket, QByteArray &buffer);

    QTcpServer *m_server;
};
