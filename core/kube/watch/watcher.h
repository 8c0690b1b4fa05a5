#pragma once

#include "core/kube/watch/feedstatus.h"
#include "core/kube/watch/list.h"
#include "core/kube/watch/watchframes.h"

namespace Pilothouse {

/// Lists, then watches, for as long as it lives: it resumes after a break and lists again when it must.
class Watcher : public QObject
{
    Q_OBJECT

public:
    Watcher(Client &client, Discovery &discovery, Query query, ObjectParser parse);

    void start();
    void stop();
    [[nodiscard]] const FeedStatus &status() const { return m_status; }

signals:
    /// A part of the first list, which is still coming.
    void glimpsed(const QList<Pilothouse::ObjectId> &ids);
    /// \a objects replaces all that came before.
    void listed(const QList<Pilothouse::ObjectPtr> &objects);
    void changed(const QList<Pilothouse::WatchEvent> &events);
    void statusChanged();

private:
    Task<> run(StopToken stop);
    Task<Result<>> listAndWatch(StopToken stop);
    void announcePage(const QList<ObjectPtr> &objects);
    Task<Result<>> watch(ApiResource resource, StopToken stop);
    Task<Result<bool>> readEvents(Exchange &exchange, StopToken stop);
    Task<> pause(Duration delay, StopToken stop);
    void report(const Error &error);
    Duration nextBackOff();
    void setStatus(const FeedStatus &status);

    Client &m_client;
    Discovery &m_discovery;
    Query m_query;
    ObjectParser m_parse;
    FeedStatus m_status;
    QString m_resourceVersion;
    bool m_hasData = false;
    Duration m_backOff{};
    Instant m_lastFailure;
    Scope m_scope;
};

} // namespace Pilothouse
