#pragma once

#include "controllers/pods/mesh/annotations.h"

namespace Pilothouse::Consul {

inline const QString destinationsKey = u"mesh-service-destinations"_s;
inline const QString upstreamsKey = u"connect-service-upstreams"_s;

/// A service that the pod reaches on a local port. V1 calls it an upstream.
struct Destination
{
    bool operator==(const Destination &) const = default;

    QString service;
    int localPort = 0;
    QString portName = {}; ///< Of the service's port.
    QString namespaceName = {};
    QString partition = {};
    QString peer = {}; ///< From here on, V1 only.
    QString datacenter = {};
    bool isQuery = false;
    QString localAddress = {};
    QString gatewayMode = {};
};

/// From V2's annotation. The first bad entry cancels all.
Result<QList<Destination>> parseDestinations(const Pod &pod, bool hasTenancy);
/// From V1's, likewise.
Result<QList<Destination>> parseUpstreams(const Pod &pod, bool hasTenancy);

} // namespace Pilothouse::Consul
