#pragma once

#include "core/kube/signin/authenticator.h"
#include "core/kube/transport/transport.h"
#include "core/kube/transport/writepermit.h"
#include "core/objects/object.h"

namespace Pilothouse {

/// Requests to one API server as one user: sign-in, deadlines, retries and a bound on requests in flight.
/// An answer that is not a success comes back as an Error.
class Client : public QObject
{
    Q_OBJECT

public:
    struct Command
    {
        QString namespaceName;
        QString pod;
        QString container;
        QStringList arguments;
    };
    using ChannelResult = Result<std::unique_ptr<Channel>>;

    Client(const ContextConfig &config, Clock &clock);

    [[nodiscard]] Authenticator &authenticator() { return m_authenticator; }
    [[nodiscard]] Clock &clock() const { return m_clock; }
    /// The time on the server, from its last Date header. Its timestamps are compared with this, not with our clock.
    [[nodiscard]] QDateTime serverTime() const;

    Task<Result<Response>> get(Request request, StopToken stop);
    Task<Result<QJsonObject>> getJson(Request request, StopToken stop);
    /// A GET whose body is read as it arrives. The timeout covers the head only. Refused if too many are open.
    Task<Result<std::unique_ptr<Exchange>>> stream(Request request, StopToken stop);
    /// Posts a SelfSubject…Review, which stores nothing and so needs no permit.
    Task<Result<QJsonObject>> selfReview(QString group, QString kind, QJsonObject spec, StopToken stop);
    /// Never sent twice: if the reply is lost, the error is UnknownOutcome.
    Task<Result<Response>> write(Request request, WritePermit permit, StopToken stop);
    /// Runs it on a terminal. It may change anything, and so needs a permit.
    Task<ChannelResult> exec(Command command, WritePermit permit, StopToken stop);
    /// For one connection to that port.
    Task<ChannelResult> forwardPort(QString namespaceName, QString pod, int port, StopToken stop);

    /// For one cluster among dozens. Watches then last minutes, and only that of \a sentinel soon finds a dead link.
    void economise(const GroupKind &sentinel) { m_sentinel = sentinel; }
    [[nodiscard]] bool isEconomising() const { return m_sentinel.has_value(); }
    [[nodiscard]] bool economisesOn(const GroupKind &type) const { return m_sentinel.value_or(type) != type; }

    /// After a silent connection, its idle siblings are likely dead too.
    void forgetIdleConnections();
    /// Tells whoever is backing off to try again now, on a new connection.
    void retryNow();
    /// Likewise, after dropping the connections that are in use.
    void reconnect();
    /// How often retryNow() has been called. A request that failed across a call need not back off.
    [[nodiscard]] int retryCount() const { return m_retryCount; }

signals:
    void retryRequested();
    void slotFreed();

private:
    struct Call
    {
        Request request;
        bool streams = false;
        std::optional<WritePermit> permit = {};
    };

    struct Attempt
    {
        Result<Response> response;
        std::unique_ptr<Exchange> exchange = {};
    };

    Task<ChannelResult> openChannel(Call call, QStringList protocols, StopToken stop);
    Task<Attempt> send(Call call, StopToken stop);
    Task<Attempt> sendOnce(Call call, Credentials credentials, StopToken stop);

    QString m_server;
    Clock &m_clock;
    Authenticator m_authenticator;
    Transport m_transport;
    int m_inFlight = 0;
    int m_streams = 0;
    int m_retryCount = 0;
    Duration m_serverClockLead{};
    std::optional<GroupKind> m_sentinel;
};

} // namespace Pilothouse
