#pragma once

#include "controllers/pods/consul/connection.h"
#include "core/kube/transport/transport.h"
#include "core/kube/transport/writepermit.h"

#include <QJsonDocument>

namespace Pilothouse::Consul {

/// Requests to one Consul. An answer that is not a success comes back as an Error with its status.
class Client : public QObject
{
    Q_OBJECT

public:
    Client(Connection connection, Clock &clock);

    [[nodiscard]] const Connection &connection() const { return m_connection; }

    /// Parsed on a worker. An answer from which ACLs have hidden something is an error.
    Task<Result<QJsonDocument>> get(Request request, StopToken stop);
    /// Whether the token may read each of them: "service/web", or "service" for those that no finer rule covers.
    /// Asking stores nothing.
    Task<Result<bool>> mayReadAll(QStringList resources, StopToken stop);
    Task<Result<>> write(Request request, WritePermit permit, StopToken stop);

signals:
    void slotFreed();

private:
    Task<Result<Response>> send(Request request, std::optional<WritePermit> permit, StopToken stop);
    Task<Result<Response>> exchange(Request request, Credentials credentials, StopToken stop);

    Connection m_connection;
    Clock &m_clock;
    std::unique_ptr<Transport> m_transport;
    int m_inFlight = 0;
};

/// With \a body as JSON.
Request requestWith(const QByteArray &method, const QStringList &path, const QJsonObject &body = {});

} // namespace Pilothouse::Consul
