#pragma once

#include "controllers/pods/mesh/annotations.h"
#include "controllers/pods/mesh/neighbours.h"
#include "controllers/pods/mesh/settings.h"

namespace Pilothouse::Consul {

constexpr int meshPort = 20000;

/// A probe that the proxy lets through to the pod.
struct ExposePath
{
    int listenerPort = 0;
    QString path;
    int localPort = 0;
};

struct ProxyOptions
{
    Decided<bool> isTransparent;
    Decided<QList<ExposePath>> paths;
    Decided<QString> metricsAddress; ///< Empty if metrics are off.
};

using NamespacePtr = std::shared_ptr<const Namespace>;

/// \a home is the pod's namespace, or why it cannot be read.
Result<ProxyOptions> proxyOptionsOf(const Pod &pod, const Result<NamespacePtr> &home, const Settings &settings,
                                    Api api);

} // namespace Pilothouse::Consul
