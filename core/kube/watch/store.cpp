#include "core/kube/watch/store.h"

#include "core/kube/watch/cluster.h"

namespace Pilothouse {

UntypedStore::UntypedStore(Cluster &cluster, Query query, ObjectParser parse)
    : m_cluster(cluster)
    , m_query(std::move(query))
    , m_parse(parse)
    , m_whole(makeWatcher(m_query.namespaceName))
{
    connect(m_whole.get(), &Watcher::statusChanged, this, &UntypedStore::followRights);
    connect(&cluster, &Cluster::knownNamespacesChanged, this, &UntypedStore::followRights);
}

void UntypedStore::start()
{
    m_whole->start();
}

void UntypedStore::stop()
{
    m_scope.stop();
    m_whole->stop();
    for (const auto &[name, watcher] : m_byNamespace)
        watcher->stop();
    m_cluster.disconnect(this);
}

void UntypedStore::beginWrite(const ObjectId &id)
{
    // Only the server knows whether a new object matches a selector; the watch will say.
    const bool hasSelector = !m_query.labelSelector.isEmpty() || !m_query.fieldSelector.isEmpty();
    const bool inScope = m_query.namespaceName.isEmpty() || m_query.namespaceName == id.namespaceName;
    const bool wouldHold = !hasSelector && inScope && m_status.isLive() && m_status.sees(id.namespaceName);
    // A write is not answered with a row of a table.
    if (id.type == m_query.type && !m_query.asTable && (wouldHold || objects().contains(id)))
        m_cache.beginWrite(id);
}

void UntypedStore::endWrite(const ObjectId &id, const QJsonObject &reply, bool deleted)
{
    if (id.type != m_query.type)
        return;
    WatchEvent event{nullptr, deleted};
    if (deleted)
        event.object = objects().value(id);
    else if (!reply.isEmpty())
        event.object = m_parse(m_query.type, QJsonDocument(reply).toJson(QJsonDocument::Compact));
    announce(m_cache.endWrite(id, event));
}

UntypedStore::WatcherPtr UntypedStore::makeWatcher(const QString &namespaceName)
{
    Query query = m_query;
    query.namespaceName = namespaceName;
    auto watcher = std::make_unique<Watcher>(m_cluster.client(), m_cluster.discovery(), query, m_parse);
    connect(watcher.get(), &Watcher::listed, this, [this, namespaceName](const QList<ObjectPtr> &objects) {
        announce(m_cache.replace(namespaceName, objects));
    });
    connect(watcher.get(), &Watcher::glimpsed, this, &UntypedStore::glimpsed);
    connect(watcher.get(), &Watcher::changed, this,
            [this](const QList<WatchEvent> &events) { announce(m_cache.apply(events)); });
    return watcher;
}

void UntypedStore::followRights()
{
    // The cluster-wide watcher keeps trying, and takes over again if we are given the right.
    if (m_whole->status().isLive())
        m_byNamespace.clear();
    else if (m_whole->status().state == FeedStatus::State::Forbidden && m_query.namespaceName.isEmpty())
        watchEachNamespace(m_scope.token());
    updateStatus();
}

Task<> UntypedStore::watchEachNamespace(StopToken stop)
{
    ++m_namespaceLookups;
    const QStringList namespaces = co_await m_cluster.fallbackNamespaces(m_query.type, stop);
    --m_namespaceLookups;
    if (stop.stop_requested())
        co_return;
    for (const QString &name : namespaces) {
        if (m_byNamespace.contains(name) || m_whole->status().isLive())
            continue;
        Watcher *watcher = m_byNamespace.emplace(name, makeWatcher(name)).first->second.get();
        connect(watcher, &Watcher::statusChanged, this, &UntypedStore::updateStatus);
        watcher->start();
    }
    updateStatus();
}

void UntypedStore::updateStatus()
{
    FeedStatus status = m_whole->status();
    if (!m_byNamespace.empty())
        status = statusOfNamespaces();
    else if (m_namespaceLookups > 0)
        status = {};
    if (std::exchange(m_status, status) != status)
        emit statusChanged();
}

FeedStatus UntypedStore::statusOfNamespaces() const
{
    FeedStatus combined{FeedStatus::State::Live};
    QStringList allowed;
    for (const auto &[name, watcher] : m_byNamespace) {
        const FeedStatus &status = watcher->status();
        if (status.state == FeedStatus::State::Forbidden)
            continue; // One refusal does not blank the others.
        allowed.append(name);
        if (!status.isLive())
            combined = status;
        if (status.isPolled())
            combined.whyPolled = status.whyPolled;
    }
    combined.limitedTo = allowed;
    return allowed.isEmpty() ? m_whole->status() : combined;
}

void UntypedStore::announce(const QList<ObjectId> &ids)
{
    if (!ids.isEmpty())
        emit changed(ids);
}

} // namespace Pilothouse
