#pragma once

#include "core/kube/watch/store.h"
#include "core/kube/watch/wakemonitor.h"

namespace Pilothouse {

/// The read side of one open context: who we are, single objects, and shared watches.
/// It stays pinned to the context that it was opened with, whatever happens to the kubeconfig.
class Cluster : public QObject
{
    Q_OBJECT

public:
    Cluster(ContextConfig config, Clock &clock);
    ~Cluster() override;
    Q_DISABLE_COPY_MOVE(Cluster)

    [[nodiscard]] const ContextConfig &config() const { return m_config; }
    [[nodiscard]] Client &client() { return m_client; }
    [[nodiscard]] Discovery &discovery() { return m_discovery; }

    /// Makes first contact, and asks the server who we are.
    Task<Result<>> identify(StopToken stop);
    /// The effective user name, impersonation included; empty before identify() has succeeded.
    [[nodiscard]] const QString &identity() const { return m_identity; }
    /// Takes over the credentials of \a config, if they reach the same server in the same way as the same user.
    Task<bool> adopt(ContextConfig config, StopToken stop);

    /// For when the user asks: signs in again if need be, and brings every watch back without its back-off.
    void retry();

    /// The whole object, for the YAML view or an update.
    Task<Result<QJsonObject>> fetch(ObjectId id, StopToken stop);
    Task<Result<QJsonObject>> fetchMetadata(ObjectId id, StopToken stop);
    /// Lists once, without a watch.
    template<std::derived_from<Object> T>
    Task<Result<QList<std::shared_ptr<const T>>>> list(Query query, StopToken stop)
    {
        const Result<QList<ObjectPtr>> objects = co_await listWith(query, &parseAs<T>, stop);
        if (!objects)
            co_return failure(objects.error());
        QList<std::shared_ptr<const T>> typed;
        for (const ObjectPtr &object : *objects)
            typed.append(std::static_pointer_cast<const T>(object));
        co_return typed;
    }

    /// Whether RBAC allows it. This only guides the interface; the write itself has the last word.
    Task<Result<bool>> allows(QString verb, ObjectId id, QString subresource, StopToken stop);

    /// Starts a watch, or shares one that is running. No share may outlive the cluster.
    template<std::derived_from<Object> T>
    Store<T> watch(const Query &query)
    {
        return Store<T>(share(query, &parseAs<T>));
    }
    [[nodiscard]] QList<std::shared_ptr<UntypedStore>> stores() const;

    /// Adds a namespace to try wherever a cluster-wide list is forbidden.
    void addKnownNamespace(const QString &name);
    /// The context's namespace, those added, and the user's OpenShift projects; none for a cluster-scoped kind.
    Task<QStringList> fallbackNamespaces(GroupKind type, StopToken stop);

signals:
    void identified();
    /// Rotated credentials have turned out to be another user's.
    void identityChanged();
    void knownNamespacesChanged();

private:
    Task<Result<QJsonObject>> fetchAs(QByteArray mediaType, ObjectId id, StopToken stop);
    Task<Result<QList<ObjectPtr>>> listWith(Query query, ObjectParser parse, StopToken stop);
    std::shared_ptr<UntypedStore> share(const Query &query, ObjectParser parse);

    ContextConfig m_config;
    Client m_client;
    Discovery m_discovery;
    WakeMonitor m_wakeMonitor;
    QString m_identity;
    QStringList m_knownNamespaces;
    std::map<std::pair<Query, quintptr>, std::weak_ptr<UntypedStore>> m_stores;
    Scope m_scope;
};

} // namespace Pilothouse
