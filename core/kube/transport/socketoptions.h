#pragma once

#include <QNetworkProxy>
#include <QSslConfiguration>

namespace Pilothouse {

/// How a connection to one server is made.
struct SocketOptions
{
    QNetworkProxy proxy{QNetworkProxy::NoProxy};
    QSslConfiguration tls = {};
    QString verifiedName = {}; ///< Empty for the server's own.
};

} // namespace Pilothouse
