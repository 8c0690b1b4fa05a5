#pragma once

#include "core/kube/config/proxy.h"

#include <QSslConfiguration>

namespace Pilothouse {

/// \a proxy as Qt can use it. Qt speaks no TLS to a proxy, so such a one is reached through a bridge on loopback, which
/// lives as long as \a owner. The bridge holds no credentials, and so gives other users of this machine nothing.
///
/// The proxy's certificate may come from the system's authorities or, as for kubectl, from those of \a tls.
QNetworkProxy reachable(const Proxy &proxy, const QSslConfiguration &tls, QObject *owner);

} // namespace Pilothouse
