#pragma once

#include "core/kube/transport/socketoptions.h"

#include <QNetworkRequest>
#include <QTcpServer>

namespace Pilothouse {

/// Qt sends only the last of a repeated header, and impersonating several groups takes one header for each. Such a
/// context's requests go to this relay on loopback, which adds those headers and speaks TLS to the server.
///
/// It holds the client certificate, so it passes on only requests that carry its password, which is random.
class HeaderRelay : public QTcpServer
{
    Q_OBJECT

public:
    /// \a headers are whole lines.
    HeaderRelay(QUrl server, QByteArray headers);

    /// For later connections.
    void setSocketOptions(const SocketOptions &socketOptions) { m_socketOptions = socketOptions; }
    /// Addresses \a request to the relay.
    void divert(QNetworkRequest &request) const;

private:
    void relay(QTcpSocket *near);
    /// No value if it lacks the password.
    [[nodiscard]] std::optional<QByteArray> rewritten(const QByteArray &head) const;

    QUrl m_server;
    QByteArray m_headers;
    QByteArray m_password;
    SocketOptions m_socketOptions;
};

} // namespace Pilothouse
