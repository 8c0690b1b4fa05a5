#pragma once

#include "core/base/result.h"

#include <QNetworkProxy>
#include <QProcessEnvironment>

namespace Pilothouse {

struct Proxy
{
    QNetworkProxy address{QNetworkProxy::NoProxy};
    bool usesTls = false;
};

/// An http, https or socks5 URL, with credentials if any. A bare host:port means http.
Result<Proxy> parseProxy(const QString &text);

/// The proxy that kubectl would use for \a server: \a proxyUrl if set, else HTTPS_PROXY, HTTP_PROXY and NO_PROXY.
/// A proxy that cannot be used is an error, never a direct connection.
Result<Proxy> proxyFor(const QUrl &server, const QString &proxyUrl, const QProcessEnvironment &environment);

} // namespace Pilothouse
