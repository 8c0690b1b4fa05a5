#pragma once

#include "core/kube/config/contextconfig.h"
#include "core/kube/signin/credentials.h"
#include "core/kube/transport/channel.h"
#include "core/kube/transport/exchange.h"
#include "core/kube/transport/headerrelay.h"

#include <QSslConfiguration>

namespace Pilothouse {

/// Puts requests on the wire to one server: URL, TLS, proxy and headers. It never retries and follows no redirect.
class Transport : public QObject
{
    Q_OBJECT

public:
    /// Qt's maximum; the first request to a host fixes it. A request beyond it would wait for a watch to end.
    static constexpr int maxConnections = 255;

    explicit Transport(ContextConfig config);

    Result<std::unique_ptr<Exchange>> start(const Request &request, const Credentials &credentials);
    Result<std::unique_ptr<Channel>> openChannel(const Request &request, const QStringList &protocols,
                                                 const Credentials &credentials);

    /// Later requests get new connections; those under way carry on.
    void forgetIdleConnections();
    /// Aborts the requests under way too.
    void dropConnections();

signals:
    void dropped();

private:
    Result<> prepare(const Request &request, const Credentials &credentials);
    Result<> connectAs(const Credentials &credentials);
    [[nodiscard]] QUrl urlFor(const Request &request) const;
    [[nodiscard]] QNetworkRequest networkRequest(const Request &request, const Credentials &credentials) const;

    ContextConfig m_config;
    std::shared_ptr<QNetworkAccessManager> m_manager;
    std::optional<QNetworkProxy> m_proxy;
    SocketOptions m_socketOptions; ///< To the relay if there is one, and else to the server.
    std::unique_ptr<HeaderRelay> m_relay;
    QByteArray m_certificatePem;
};

} // namespace Pilothouse
