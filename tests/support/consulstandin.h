#pragma once

#include "tests/support/httpstandin.h"

#include <QJsonObject>
#include <QUrlQuery>

/// A strict Consul 1.18 with the V2 catalog: the resource service's HTTP form, and ACL tokens.
class ConsulStandIn : public HttpStandIn
{
    Q_OBJECT

public:
    static inline const QString token = "marker-consul-token";

    /// Of the auth method "k8s".
    void addToken(const QString &accessor, const QString &description);
    /// "METHOD kind/name" for each write since the last call of this or takeRequests().
    QStringList takeWrites();

    QString version = "1.18.2";
    bool hasV2Catalog =
        true; ///< Without it, it is a stock server: it lists Workloads too, and its V1 catalog is empty.
    QStringList tenancies{"default/default"};
    QMap<QString, QJsonObject> resources; ///< By "partition/namespace/kind/name", with the kind in lower case.
    QMap<QString, QJsonObject> tokens;

protected:
    QByteArray respond(const Request &request) override;

private:
    struct Address
    {
        [[nodiscard]] QString tenancy() const { return partition + '/' + namespaceName; }
        [[nodiscard]] QString key() const { return tenancy() + '/' + kind + '/' + name; }

        QString partition;
        QString namespaceName;
        QString kind;
        QString name;
    };

    QByteArray serveAgent(const Request &request, const QStringList &path, const QUrlQuery &query);
    [[nodiscard]] QByteArray list(const Address &address, const QString &prefix) const;
    QByteArray write(const Address &address, const QJsonObject &body);
    QByteArray remove(const Address &address);

    int m_lastVersion = 0;
};
