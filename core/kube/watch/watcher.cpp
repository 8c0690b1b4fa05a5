#include "core/kube/watch/watcher.h"

#include "core/base/log.h"
#include <QDeadlineTimer>

namespace Pilothouse {
namespace {

// Qt cannot ping a connection, so watches are kept short: a dead link shows as a watch that outstays its end.
constexpr auto shortestWatch = 25s;
constexpr double watchJitter = 0.4;
constexpr auto silenceAllowed = 5s;

constexpr Duration firstBackOff = 800ms;
constexpr Duration longestBackOff = 30s;
constexpr auto calmPeriod = 2min;
constexpr auto pollInterval = 10s;
constexpr auto installCheckInterval = 3s;
constexpr int economyFactor = 20;
/// A batch costs far more than an event in it does. This is still less than a frame.
constexpr Duration shortestBatchInterval = 12ms;

/// Empty unless lists may well succeed where the watch has failed with \a error.
QString reasonToPoll(const Error &error)
{
    if (error.kind == Error::Kind::Forbidden || error.httpStatus == 405)
        return u"You may not watch"_s;
    return error.kind == Error::Kind::Refused ? u"Too many watches are open"_s : QString();
}

} // namespace

Watcher::Watcher(Client &client, Discovery &discovery, Query query, ObjectParser parse)
    : m_client(client)
    , m_discovery(discovery)
    , m_query(std::move(query))
    , m_parse(parse)
{
}

void Watcher::start()
{
    run(m_scope.token());
}

void Watcher::stop()
{
    m_scope.stop();
}

Task<> Watcher::run(StopToken stop)
{
    while (!stop.stop_requested()) {
        const int retryCount = m_client.retryCount();
        const Result<> round = co_await listAndWatch(stop);
        if (round || stop.stop_requested())
            continue;
        report(round.error());
        const bool awaitsInstall = m_status.state == FeedStatus::State::NotInstalled;
        if (retryCount == m_client.retryCount())
            co_await pause(awaitsInstall ? installCheckInterval * (m_client.isEconomising() ? economyFactor : 1)
                                         : nextBackOff(),
                           stop);
    }
}

Task<Result<>> Watcher::listAndWatch(StopToken stop)
{
    const auto resource = co_await m_discovery.resolve(m_query.type, stop);
    if (!resource)
        co_return failure(resource.error());

    if (m_resourceVersion.isEmpty()) {
        Request request = collectionRequest(*resource, m_query, false);
        request.timeout = 60s;
        request.retries = 2;
        const PageHandler onPage = std::bind_front(&Watcher::announcePage, this);
        const auto list = co_await listAll(m_client, request, m_query.type, m_parse, onPage, stop);
        if (!list)
            co_return failure(list.error());
        m_resourceVersion = list->resourceVersion;
        m_hasData = true;
        emit listed(list->objects);
        setStatus({.state = FeedStatus::State::Live, .whyPolled = m_status.whyPolled});
    }

    const Result<> watched = co_await watch(*resource, stop);
    const QString whyPolled = watched ? QString() : reasonToPoll(watched.error());
    if (whyPolled.isEmpty())
        co_return watched;

    // List at once to learn whether we may still do that, then at intervals.
    m_resourceVersion.clear();
    if (m_status.isPolled())
        co_await pause(pollInterval, stop);
    else
        setStatus({.state = FeedStatus::State::Live, .whyPolled = whyPolled});
    co_return {};
}

void Watcher::announcePage(const QList<ObjectPtr> &objects)
{
    if (!m_status.isLoading())
        return;
    QList<ObjectId> ids;
    for (const ObjectPtr &object : objects)
        ids.append(object->id);
    emit glimpsed(ids);
}

Task<Result<>> Watcher::watch(ApiResource resource, StopToken stop)
{
    const Duration shortest = shortestWatch * (m_client.economisesOn(m_query.type) ? economyFactor : 1);
    const auto length = std::chrono::duration_cast<std::chrono::seconds>(withJitter(shortest, watchJitter));
    Request request = collectionRequest(resource, m_query, true);
    request.query.append({{u"watch"_s, u"true"_s},
                          {u"allowWatchBookmarks"_s, u"true"_s},
                          {u"resourceVersion"_s, m_resourceVersion},
                          {u"timeoutSeconds"_s, QString::number(length.count())}});
    request.timeout = 15s;
    request.retries = 2;
    const auto exchange = co_await m_client.stream(request, stop);
    if (!exchange)
        co_return failure(exchange.error());
    setStatus({FeedStatus::State::Live});

    const Instant started = m_client.clock().steady();
    Scope deadline(stop);
    deadline.stopAfter(m_client.clock(), length + silenceAllowed);
    const Result<bool> sawEvents = co_await readEvents(**exchange, deadline.token());
    if (deadline.timedOut()) {
        if (m_client.isEconomising())
            m_client.reconnect();
        else
            m_client.forgetIdleConnections();
        co_return failure(Error::Kind::Timeout, u"The connection to the server has gone silent."_s,
                          u"Check your network, VPN or proxy."_s);
    }
    if (!sawEvents)
        co_return failure(sawEvents.error());
    if (!*sawEvents && m_client.clock().steady() - started < 1s)
        co_return failure(Error::Kind::Unreachable, u"The server closed the watch at once."_s);
    co_return {};
}

Task<Result<bool>> Watcher::readEvents(Exchange &exchange, StopToken stop)
{
    FrameSplitter splitter;
    bool sawEvents = false;
    while (true) {
        const Result<QByteArray> bytes = co_await exchange.read(stop);
        if (bytes && bytes->isEmpty())
            co_return sawEvents;
        const Result<QByteArray> frames = bytes ? splitter.feed(*bytes) : bytes;
        if (!frames)
            co_return failure(frames.error());
        if (frames->isEmpty())
            continue;

        const QDeadlineTimer nextBatch(shortestBatchInterval);
        const auto parse = [frames = *frames, type = m_query.type, parser = m_parse] {
            return parseFrames(frames, type, parser);
        };
        const std::optional<WatchBatch> batch = co_await onWorker(parse, stop);
        if (!batch)
            co_return cancelled();
        sawEvents = true;
        if (!batch->resourceVersion.isEmpty())
            m_resourceVersion = batch->resourceVersion;
        if (!batch->events.isEmpty())
            emit changed(batch->events);
        if (batch->error)
            co_return failure(*batch->error);
        if (!nextBatch.hasExpired())
            co_await sleepFor(Clock::system(), Duration(nextBatch.remainingTime()), stop);
    }
}

Task<> Watcher::pause(Duration delay, StopToken stop)
{
    if (stop.stop_requested())
        co_return;
    Scope interruptible(stop);
    interruptible.stopOn(&m_client, &Client::retryRequested);
    co_await sleepFor(m_client.clock(), delay, interruptible.token());
}

void Watcher::report(const Error &error)
{
    using State = FeedStatus::State;
    FeedStatus status{m_hasData ? State::Stale : State::Unreachable, error};
    switch (error.kind) {
    case Error::Kind::NotFound:
        m_discovery.invalidate();
        [[fallthrough]];
    case Error::Kind::NotInstalled:
        status = {State::NotInstalled, notInstalled(m_query.type)};
        break;
    case Error::Kind::Forbidden:
        status.state = State::Forbidden;
        break;
    case Error::Kind::SignedOut:
        status.state = State::SignedOut;
        break;
    case Error::Kind::Expired:
    case Error::Kind::Rejected:
        // Only these say that the position is no good. After the others, the watch resumes without a list.
        if (error.httpStatus != 429)
            m_resourceVersion.clear();
        break;
    default:
        break;
    }

    if (status.state == State::Stale)
        status.staleSince = m_status.staleSince.isValid() ? m_status.staleSince : m_client.clock().now();
    setStatus(status);
    if ((status.state == State::NotInstalled || status.state == State::Forbidden) && std::exchange(m_hasData, false)) {
        m_resourceVersion.clear();
        emit listed({});
    }
}

Duration Watcher::nextBackOff()
{
    const Instant now = m_client.clock().steady();
    const bool wasCalm = now - std::exchange(m_lastFailure, now) > calmPeriod;
    m_backOff = wasCalm ? firstBackOff : std::clamp(m_backOff * 2, firstBackOff, longestBackOff);
    return withJitter(m_backOff, 1.0);
}

void Watcher::setStatus(const FeedStatus &status)
{
    if (std::exchange(m_status, status) == status)
        return;
    qCInfo(watchLog).noquote() << m_query.type.kind << "in"
                               << (m_query.namespaceName.isEmpty() ? u"all namespaces"_s : m_query.namespaceName)
                               << (status.isLive() ? u"is live"_s : u"is not live: "_s + status.error.message);
    emit statusChanged();
}

} // namespace Pilothouse
