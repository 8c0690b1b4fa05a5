#pragma once

#include <QHash>
#include <QJsonObject>
#include <QSslServer>

/// A strict KMS server, as the operator's client expects one: login, and secrets by path, environment and name.
class KmsStandIn : public QObject
{
    Q_OBJECT

public:
    struct Request
    {
        QByteArray method;
        QByteArray target;
        QMap<QByteArray, QByteArray> headers; ///< By lower-case name.
        QByteArray body;
    };

    /// A whole HTTP answer, after which the connection is closed. An empty one leaves the client waiting.
    using Fault = std::function<std::optional<QByteArray>(const Request &request)>;

    /// With a key and its certificate in \a identity, it speaks TLS.
    explicit KmsStandIn(const QByteArray &identity = {});

    static QByteArray answer(int status, const QByteArray &body, const QByteArray &headers = {});

    [[nodiscard]] quint16 port() const { return m_server->serverPort(); }
    [[nodiscard]] QString url() const;
    void addClient(const QString &id, const QString &secret, const QString &org);
    /// \a name is "path/name".
    void put(const QString &environment, const QString &name, const QString &value);
    void revokeTokens() { m_tokens.clear(); }
    /// "METHOD target" for each request since the last call.
    QStringList takeRequests();

    Fault fault;
    int tokenLifetime = 86400;
    QList<Request> received;

private:
    using Reply = std::pair<int, QJsonObject>;

    struct Entry
    {
        QString value;
        int version = 0;
    };

    void serve(QTcpSocket *socket, QByteArray &buffer);
    Reply route(const Request &request);
    Reply logIn(const QJsonObject &body);
    Reply create(const QJsonObject &body);
    Reply access(const Request &request, const QString &name, const QString &environment);

    QTcpServer *m_server;
    QHash<std::pair<QString, QString>, QString> m_orgs; ///< By client id and secret.
    QHash<QByteArray, QString> m_tokens;
    QHash<std::pair<QString, QString>, Entry> m_entries; ///< By environment and name. The org plays no part.
};
