#pragma once

#include "core/kube/watch/cluster.h"

namespace Pilothouse::Consul {

/// The objects of a cluster-scoped kind: watched, or read by name for a user who may only get them.
template<typename T>
class Lookup
{
public:
    using Ptr = std::shared_ptr<const T>;

    Lookup(Cluster &cluster, const Query &query)
        : m_cluster(cluster)
        , m_type(query.type)
        , m_store(cluster.watch<T>(query))
    {
    }

    [[nodiscard]] const Store<T> &store() const { return m_store; }
    [[nodiscard]] bool needsFetching(const QString &name) const
    {
        const bool isRefused = m_store.status().state == FeedStatus::State::Forbidden;
        return isRefused && !name.isEmpty() && m_cluster.client().clock().steady() >= m_fetched.value(name).expiry;
    }

    Task<> fetch(QString name, StopToken stop)
    {
        const ObjectId id{m_type, {}, name};
        const Result<QJsonObject> json = co_await m_cluster.fetch(id, stop);
        const auto parse = [this](const QJsonObject &object) { return std::make_shared<const T>(m_type, object); };
        if (!stop.stop_requested())
            m_fetched.insert(name, {json.transform(parse), m_cluster.client().clock().steady() + 1min});
    }

    [[nodiscard]] Result<Ptr> find(const QString &name) const
    {
        if (const Ptr object = m_store.find({m_type, {}, name}))
            return object;
        if (m_fetched.contains(name))
            return m_fetched.value(name).object;
        return failure(Error::Kind::NotFound, u"%1 %2 was not found"_s.arg(m_type.kind, name));
    }

private:
    struct Fetched
    {
        Result<Ptr> object;
        Instant expiry;
    };

    Cluster &m_cluster;
    GroupKind m_type;
    Store<T> m_store;
    QHash<QString, Fetched> m_fetched;
};

} // namespace Pilothouse::Consul
