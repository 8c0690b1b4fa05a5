#pragma once

#include "tests/support/httpstandin.h"

#include <QHash>
#include <QJsonObject>

/// A strict KMS server, as the operator's client expects one: login, and secrets by path, environment and name.
class KmsStandIn : public HttpStandIn
{
    Q_OBJECT

public:
    using HttpStandIn::HttpStandIn;

    void addClient(const QString &id, const QString &secret, const QString &org);
    /// \a name is "path/name".
    void put(const QString &environment, const QString &name, const QString &value);
    void revokeTokens() { m_tokens.clear(); }

    int tokenLifetime = 86400;

protected:
    QByteArray respond(const Request &request) override;

private:
    using Reply = std::pair<int, QJsonObject>;

    struct Entry
    {
        QString value;
        int version = 0;
    };

    Reply route(const Request &request);
    Reply logIn(const QJsonObject &body);
    Reply create(const QJsonObject &body);
    Reply access(const Request &request, const QString &name, const QString &environment);

    QHash<std::pair<QString, QString>, QString> m_orgs; ///< By client id and secret.
    QHash<QByteArray, QString> m_tokens;
    QHash<std::pair<QString, QString>, Entry> m_entries; ///< By environment and name. The org plays no part.
};
