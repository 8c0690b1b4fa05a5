#include "controllers/pods/mapping/sidecar.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace Pilothouse::Consul::V1 {
namespace {

const QString configKey = u"proxy-config-map"_s;
const QString metricsField = u"envoy_prometheus_bind_addr"_s;
const QString collectorField = u"envoy_telemetry_collector_bind_socket_dir"_s;

/// Leaving any out would send the pod's traffic to another service.
bool isTooNewFor(const Destination &upstream, const Server &server)
{
    return (!upstream.partition.isEmpty() && !server.isAtLeast(11))
           || (!upstream.peer.isEmpty() && !server.isAtLeast(13))
           || (!upstream.portName.isEmpty() && !server.isAtLeast(22));
}

QJsonObject upstreamJson(const Destination &upstream)
{
    return {{u"DestinationType"_s, upstream.isQuery ? u"prepared_query"_s : u"service"_s},
            {u"DestinationName"_s, upstream.service},
            {u"DestinationNamespace"_s, upstream.namespaceName},
            {u"DestinationPartition"_s, upstream.partition},
            {u"DestinationPeer"_s, upstream.peer},
            {u"DestinationPort"_s, upstream.portName},
            {u"Datacenter"_s, upstream.datacenter},
            {u"MeshGateway"_s, QJsonObject{{u"Mode"_s, upstream.gatewayMode}}},
            {u"LocalBindAddress"_s, upstream.localAddress},
            {u"LocalBindPort"_s, upstream.localPort}};
}

} // namespace

Result<Sidecar> Sidecar::of(const Inputs &inputs, QStringList &warnings)
{
    const Pod &pod = *inputs.pod;
    const QString consul = u"Consul "_s + inputs.server.version.toString();
    const Result<ProxyOptions> options = proxyOptionsOf(pod, inputs.home, inputs.settings, Api::V1);
    const Result<QList<Destination>> upstreams = parseUpstreams(pod, inputs.settings.hasTenancy());
    if (!options || !upstreams)
        return failure(upstreams ? options.error() : upstreams.error());
    if (std::ranges::any_of(*upstreams, [&inputs](const Destination &one) { return isTooNewFor(one, inputs.server); }))
        return badAnnotation(pod, upstreamsKey, consul + u" cannot take this upstream"_s,
                             u"no peer, partition or destination port"_s);

    Sidecar sidecar{*options, *upstreams};
    sidecar.loopback = inputs.settings.isDualStack ? u"::1"_s : u"127.0.0.1"_s;
    sidecar.hasMode = options->isTransparent.value && inputs.server.isAtLeast(10);
    if (options->isTransparent.value && !sidecar.hasMode) {
        warnings.append(consul + u" has no transparent proxy, so the mode is left out."_s);
        QSet<QString> seen;
        const auto repeats = [&seen](const ExposePath &path) {
            const bool wasSeen = seen.contains(path.path);
            seen.insert(path.path);
            return wasSeen;
        };
        if (sidecar.options.paths.value.removeIf(repeats) > 0)
            warnings.append(u"It exposes a path only once, so a probe that repeats one is left out."_s);
    }

    const QJsonDocument config = QJsonDocument::fromJson(annotationOf(pod, configKey).toUtf8());
    if (!config.isObject() && !annotationOf(pod, configKey).isEmpty())
        warnings.append(badAnnotation(pod, configKey, {}, u"a JSON object, so it is ignored"_s).error().advice);
    sidecar.config = config.object();
    if (!options->metricsAddress.value.isEmpty())
        sidecar.config[metricsField] = options->metricsAddress.value;
    if (inputs.settings.hasTelemetryCollector)
        sidecar.config[collectorField] = u"/consul/connect-inject"_s;
    return sidecar;
}

QJsonObject Sidecar::proxyFor(const Instance &instance, const QString &serviceId) const
{
    QJsonArray upstreamList;
    for (const Destination &upstream : instance.position == 0 ? upstreams : QList<Destination>())
        upstreamList.append(upstreamJson(upstream));
    QJsonArray paths;
    for (const ExposePath &path : options.paths.value) {
        paths.append(QJsonObject{
            {u"ListenerPort"_s, path.listenerPort}, {u"LocalPathPort"_s, path.localPort}, {u"Path"_s, path.path}});
    }
    QJsonObject proxy = withoutZeroValues({{u"DestinationServiceName"_s, instance.name.value},
                                           {u"DestinationServiceID"_s, serviceId},
                                           {u"LocalServiceAddress"_s, instance.port.value > 0 ? loopback : QString()},
                                           {u"LocalServicePort"_s, instance.port.value},
                                           {u"Mode"_s, hasMode ? u"transparent"_s : QString()},
                                           {u"Upstreams"_s, upstreamList},
                                           {u"Expose"_s, QJsonObject{{u"Paths"_s, paths}}}});
    if (!config.isEmpty())
        proxy[u"Config"] = config;
    return proxy;
}

QMap<QString, QString> Sidecar::sources(const Settings &settings) const
{
    const QString proxy = u"Service.Proxy."_s;
    return {{u"Service.Port"_s, u"the sidecar's port"_s},
            {proxy + u"Mode"_s, options.isTransparent.source},
            {proxy + u"Expose"_s, options.paths.source},
            {proxy + u"Upstreams"_s, byAnnotation(upstreamsKey)},
            {proxy + u"Config"_s, byAnnotation(configKey)},
            {proxy + u"Config."_s + metricsField, options.metricsAddress.source},
            {proxy + u"Config."_s + collectorField, settings.sourceOf(Setting::Collector)}};
}

} // namespace Pilothouse::Consul::V1
