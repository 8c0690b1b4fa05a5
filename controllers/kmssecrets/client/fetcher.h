#pragma once

#include "controllers/kmssecrets/client/kmsclient.h"
#include "controllers/kmssecrets/objects/stop.h"

namespace Pilothouse {
class Cluster;
}

namespace Pilothouse::Kms {

/// The half of a pass that leaves the cluster.
struct Fetch
{
    QUrl host = {};
    bool awaitsApproval = false; ///< Then nothing was sent.
    std::optional<Stop> stop = {};
    Values values = {}; ///< Unless it has stopped, or awaits approval.
};

/// What the resource alone shows to be wrong.
std::optional<QString> faultInSpec(const KmsSecret &resource);
std::optional<QString> faultInReference(const KmsSecret &resource);

/// The value under \a key in a Secret, decoded.
QByteArray dataOf(const QJsonObject &secret, const QString &key);

/// Gets a resource's values from its KMS, all or none, and keeps a token for each resource in memory.
class Fetcher
{
public:
    Fetcher(Cluster &cluster, Clock &clock, const Settings &settings);

    /// \a clusterHost is the one in the operator's ConfigMap. It reads nothing, and sends nothing.
    [[nodiscard]] Result<QUrl> hostOf(const KmsSecret &resource, const QString &clusterHost) const;
    /// An error is our own trouble with the cluster, and says nothing of the resource.
    Task<Result<Fetch>> fetch(KmsSecret resource, QString clusterHost, StopToken stop);
    void forget(const ObjectId &id) { m_tokens.remove(id); }

private:
    using ClientPtr = std::shared_ptr<KmsClient>;

    ClientPtr clientFor(const Endpoint &endpoint);
    Task<Fetch> fetchValues(KmsSecret resource, ClientPtr client, ClientCredentials credentials, StopToken stop);
    Task<Result<Token>> logIn(ObjectId id, ClientPtr client, ClientCredentials credentials, StopToken stop);

    Cluster &m_cluster;
    Clock &m_clock;
    const Settings &m_settings;
    QHash<ObjectId, Token> m_tokens;
    QHash<QByteArray, ClientPtr> m_clients; ///< A connection keeps the trust that it was made with, so none is shared.
};

} // namespace Pilothouse::Kms
