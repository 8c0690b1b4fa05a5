#pragma once

#include "core/kube/watch/objectcache.h"
#include "core/kube/watch/watcher.h"

#include <map>

namespace Pilothouse {

class Cluster;

/// The live objects of one query. If we may not list all namespaces, it watches those that we may, one watch each.
/// Controllers use it through Store<T>.
class UntypedStore : public QObject
{
    Q_OBJECT

public:
    UntypedStore(Cluster &cluster, Query query, ObjectParser parse);

    void start();
    void stop();

    [[nodiscard]] const FeedStatus &status() const { return m_status; }
    [[nodiscard]] const QHash<ObjectId, ObjectPtr> &objects() const { return m_cache.objects(); }

    void beginWrite(const ObjectId &id);
    /// \a reply is the object as the server now has it, or empty if that is not known.
    void endWrite(const ObjectId &id, const QJsonObject &reply, bool deleted);

signals:
    /// These are in the first list, which is still coming. The store holds none of it until it has all.
    void glimpsed(const QList<Pilothouse::ObjectId> &ids);
    /// These were added, changed or removed.
    void changed(const QList<Pilothouse::ObjectId> &ids);
    void statusChanged();

private:
    using WatcherPtr = std::unique_ptr<Watcher>;

    WatcherPtr makeWatcher(const QString &namespaceName);
    void followRights();
    Task<> watchEachNamespace(StopToken stop);
    void updateStatus();
    [[nodiscard]] FeedStatus statusOfNamespaces() const;
    void announce(const QList<ObjectId> &ids);

    Cluster &m_cluster;
    Query m_query;
    ObjectParser m_parse;
    ObjectCache m_cache;
    FeedStatus m_status;
    WatcherPtr m_whole;
    std::map<QString, WatcherPtr> m_byNamespace;
    int m_namespaceLookups = 0;
    Scope m_scope;
};

/// A share in a store of \c T. The watch runs for as long as anyone holds a share. Get one from Cluster::watch().
template<std::derived_from<Object> T>
class Store
{
public:
    using Ptr = std::shared_ptr<const T>;

    Store() = default;
    explicit Store(std::shared_ptr<UntypedStore> store)
        : m_store(std::move(store))
    {
    }

    /// For connecting to its signals.
    [[nodiscard]] const UntypedStore *notifier() const { return m_store.get(); }
    [[nodiscard]] FeedStatus status() const { return m_store ? m_store->status() : FeedStatus(); }

    [[nodiscard]] Ptr find(const ObjectId &id) const
    {
        return m_store ? std::static_pointer_cast<const T>(m_store->objects().value(id)) : nullptr;
    }

    [[nodiscard]] QList<ObjectId> ids() const { return m_store ? m_store->objects().keys() : QList<ObjectId>(); }

    /// In no particular order.
    [[nodiscard]] QList<Ptr> all() const
    {
        QList<Ptr> objects;
        if (m_store) {
            for (const ObjectPtr &object : m_store->objects())
                objects.append(std::static_pointer_cast<const T>(object));
        }
        return objects;
    }

private:
    std::shared_ptr<UntypedStore> m_store;
};

} // namespace Pilothouse
