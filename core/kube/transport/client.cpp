#include "core/kube/transport/client.h"

#include "core/base/text.h"

#include <QJsonDocument>

namespace Pilothouse {
namespace {

constexpr auto longestRetryAfter = 60s;
constexpr int maxInFlight = 24;
/// Each holds an HTTP/1.1 connection, and must leave enough for the other requests.
constexpr int maxStreams = Transport::maxConnections - maxInFlight;

/// Background work leaves room, so that a click never queues behind it. Watches are not counted.
int inFlightLimit(Request::Priority priority)
{
    return priority == Request::Priority::User ? maxInFlight : 16;
}

QStringList podPath(const QString &namespaceName, const QString &pod, const QString &subresource)
{
    return {u"api"_s, u"v1"_s, u"namespaces"_s, namespaceName, u"pods"_s, pod, subresource};
}

bool isSuccess(const Response &response)
{
    return (response.status >= 200 && response.status < 300) || response.status == 304;
}

std::optional<Duration> retryAfter(const Response &response)
{
    bool isNumber = false;
    const std::chrono::seconds delay(response.headers.value("Retry-After").toUInt(&isNumber));
    if (!isNumber || (response.status != 429 && response.status < 500))
        return std::nullopt;
    return std::min(delay, longestRetryAfter);
}

QDateTime dateOf(const Response &response)
{
    // With a format of our own, Qt would go by way of the local zone, at more cost than the rest of a request.
    QString text = QString::fromLatin1(response.headers.value("Date"));
    return QDateTime::fromString(text.replace("GMT"_L1, "+0000"_L1), Qt::RFC2822Date);
}

/// A proxy's error page may quote the request, credentials included.
Error withoutCredentials(Response response, const Credentials &credentials)
{
    if (const QByteArray secret = credentials.authorization.split(' ').last(); secret.size() >= 8)
        response.body.replace(secret, "***");
    return response.error();
}

} // namespace

Client::Client(const ContextConfig &config, Clock &clock)
    : m_server(config.server.authority())
    , m_clock(clock)
    , m_authenticator(config, clock)
    , m_transport(config)
{
}

QDateTime Client::serverTime() const
{
    return m_clock.now().addDuration(m_serverClockLead);
}

Task<Result<Response>> Client::get(Request request, StopToken stop)
{
    request.method = "GET";
    co_return (co_await send({std::move(request)}, std::move(stop))).response;
}

Task<Result<QJsonObject>> Client::getJson(Request request, StopToken stop)
{
    co_return (co_await get(std::move(request), std::move(stop))).and_then(&Response::json);
}

Task<Result<std::unique_ptr<Exchange>>> Client::stream(Request request, StopToken stop)
{
    if (m_streams >= maxStreams)
        co_return failure(Error::Kind::Refused, u"%1 watches are open already."_s.arg(maxStreams));
    ++m_streams;
    request.method = "GET";
    Attempt attempt = co_await send({std::move(request), true}, std::move(stop));
    if (!attempt.response) {
        --m_streams;
        co_return failure(attempt.response.error());
    }
    connect(attempt.exchange.get(), &QObject::destroyed, this, [this] { --m_streams; });
    co_return std::move(attempt.exchange);
}

Task<Result<QJsonObject>> Client::selfReview(QString group, QString kind, QJsonObject spec, StopToken stop)
{
    kind.prepend(u"SelfSubject"_s);
    QJsonObject review{{u"apiVersion"_s, QString(group + u"/v1"_s)}, {u"kind"_s, kind}};
    if (!spec.isEmpty())
        review[u"spec"] = spec;
    Request request{{u"apis"_s, group, u"v1"_s, kind.toLower() + u's'}};
    request.method = "POST";
    request.body = QJsonDocument(review).toJson(QJsonDocument::Compact);
    request.priority = Request::Priority::User;
    request.timeout = 15s;
    co_return (co_await send({request}, std::move(stop))).response.and_then(&Response::json);
}

Task<Result<Response>> Client::write(Request request, WritePermit permit, StopToken stop)
{
    Attempt attempt = co_await send({std::move(request), false, std::move(permit)}, std::move(stop));
    const bool gaveUpWaiting =
        failedWith(attempt.response, Error::Kind::Timeout) || failedWith(attempt.response, Error::Kind::Cancelled);
    if (!attempt.response && attempt.exchange && (gaveUpWaiting || attempt.exchange->wasCutOff())) {
        co_return failure(Error::Kind::UnknownOutcome,
                          u"No reply came, so the write may or may not have been stored. "_s
                              + attempt.response.error().message,
                          u"Look at the object before trying again."_s);
    }
    co_return attempt.response;
}

Task<Client::ChannelResult> Client::exec(Command command, WritePermit permit, StopToken stop)
{
    Request request{.path = podPath(command.namespaceName, command.pod, u"exec"_s),
                    .query = {{u"container"_s, command.container}},
                    .accept = "*/*"};
    for (const QString &flag : {u"stdin"_s, u"stdout"_s, u"tty"_s})
        request.query.emplaceBack(flag, u"true"_s);
    for (const QString &argument : std::as_const(command.arguments))
        request.query.emplaceBack(u"command"_s, argument);
    const QStringList protocols{u"v5.channel.k8s.io"_s, u"v4.channel.k8s.io"_s};
    co_return co_await openChannel({request, true, permit}, protocols, stop);
}

Task<Client::ChannelResult> Client::forwardPort(QString namespaceName, QString pod, int port, StopToken stop)
{
    const Request request{.path = podPath(namespaceName, pod, u"portforward"_s),
                          .query = {{u"ports"_s, QString::number(port)}},
                          .accept = "*/*"};
    const QStringList protocols{u"v4.channel.k8s.io"_s};
    co_return co_await openChannel({request, true}, protocols, stop);
}

Task<Client::ChannelResult> Client::openChannel(Call call, QStringList protocols, StopToken stop)
{
    for (bool mayRetry = true;; mayRetry = false) {
        const auto credentials = co_await m_authenticator.credentials(stop);
        if (!credentials)
            co_return failure(credentials.error());
        if (const Result<> permitted = call.permit ? call.permit->check() : Result<>(); !permitted)
            co_return failure(permitted.error());
        ChannelResult channel = m_transport.openChannel(call.request, protocols, *credentials);
        if (!channel)
            co_return failure(channel.error());
        Scope deadline(stop);
        deadline.stopAfter(m_clock, call.request.timeout);
        const Result<> opened = co_await (*channel)->opened(deadline.token());
        if (opened)
            co_return std::move(channel);
        if (deadline.timedOut())
            co_return failure(Error::Kind::Timeout,
                              u"%1 did not answer within %2."_s.arg(m_server, shortDuration(call.request.timeout)));

        // Qt keeps the server's reason from us. The same request with no upgrade starts nothing, but is refused for the
        // same reason, and renews a token that has run out.
        call.request.retries = 0;
        const Result<Response> plain = co_await get(call.request, stop);
        if (!plain && !plain.error().message.contains(u"Upgrade request required"))
            co_return failure(plain.error());
        if (!mayRetry || !opened.error().message.contains(u"uthenticat"))
            co_return failure(opened.error());
    }
}

void Client::forgetIdleConnections()
{
    m_transport.forgetIdleConnections();
}

void Client::retryNow()
{
    forgetIdleConnections();
    ++m_retryCount;
    emit retryRequested();
}

void Client::reconnect()
{
    m_transport.dropConnections();
    retryNow();
}

Task<Client::Attempt> Client::send(Call call, StopToken stop)
{
    bool replayed = false;
    for (int retries = call.request.retries;;) {
        const auto credentials = co_await m_authenticator.credentials(stop);
        if (!credentials)
            co_return Attempt{failure(credentials.error())};
        Attempt attempt = co_await sendOnce(call, *credentials, stop);
        if (attempt.response && isSuccess(*attempt.response))
            co_return attempt;

        std::optional<Duration> delay;
        if (attempt.response) {
            delay = retryAfter(*attempt.response);
            const Error error = withoutCredentials(*attempt.response, *credentials);
            attempt.response = failure(error);
        } else if (call.request.method == "GET" && !call.streams && attempt.exchange && attempt.exchange->wasCutOff()) {
            delay = 1s;
        }

        if (failedWith(attempt.response, Error::Kind::SignedOut)) {
            if (!std::exchange(replayed, true) && m_authenticator.renew(*credentials))
                continue;
            m_authenticator.giveUp(attempt.response.error());
        }
        if (!delay || retries-- <= 0)
            co_return attempt;
        if (!co_await sleepFor(m_clock, *delay, stop))
            co_return Attempt{cancelled()};
    }
}

Task<Client::Attempt> Client::sendOnce(Call call, Credentials credentials, StopToken stop)
{
    const int limit = inFlightLimit(call.request.priority);
    if (!co_await until(this, &Client::slotFreed, [this, limit] { return m_inFlight < limit; }, stop))
        co_return Attempt{cancelled()};
    if (const Result<> permitted = call.permit ? call.permit->check() : Result<>(); !permitted)
        co_return Attempt{failure(permitted.error())};
    auto exchange = m_transport.start(call.request, credentials);
    if (!exchange)
        co_return Attempt{failure(exchange.error())};

    ++m_inFlight;
    Scope deadline(stop);
    deadline.stopAfter(m_clock, call.request.timeout);
    Result<Response> response = co_await (*exchange)->head(deadline.token());
    if (const QDateTime date = response ? dateOf(*response) : QDateTime(); date.isValid())
        m_serverClockLead = date - m_clock.now();
    if (response && !(call.streams && isSuccess(*response)))
        response = co_await (*exchange)->finish(deadline.token());
    --m_inFlight;
    emit slotFreed();

    if (deadline.timedOut()) {
        forgetIdleConnections();
        response = failure(Error::Kind::Timeout,
                           u"%1 did not answer within %2."_s.arg(m_server, shortDuration(call.request.timeout)),
                           u"Check that the cluster is up, and your network, VPN or proxy."_s);
    }
    co_return Attempt{std::move(response), std::move(*exchange)};
}

} // namespace Pilothouse
