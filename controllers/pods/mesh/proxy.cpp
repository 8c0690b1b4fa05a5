#include "controllers/pods/mesh/proxy.h"

#include "core/base/text.h"

namespace Pilothouse::Consul {
namespace {

const QString transparentKey = u"transparent-proxy"_s;
const QString overwriteKey = u"transparent-proxy-overwrite-probes"_s;
const QString originalKey = u"original-pod"_s;
const QString metricsKey = u"enable-metrics"_s;
const QString scrapePortKey = u"prometheus-scrape-port"_s;

Result<Decided<bool>> switchOf(const Pod &pod, const QString &key, const Decided<bool> &otherwise)
{
    if (!hasAnnotation(pod, key))
        return otherwise;
    if (const std::optional<bool> value = parseBool(annotationOf(pod, key)))
        return Decided{*value, byAnnotation(key)};
    return badAnnotation(pod, key, u"not a boolean"_s, boolForm);
}

Result<Decided<bool>> modeOf(const Pod &pod, const Result<NamespacePtr> &home, const Settings &settings)
{
    if (!home)
        return failure(Error::Kind::BadInput, home.error().message);
    const auto label = (*home)->labels.constFind(keyPrefix + transparentKey);
    if (label == (*home)->labels.cend() || hasAnnotation(pod, transparentKey))
        return switchOf(pod, transparentKey, {settings.isTransparent, settings.sourceOf(Setting::Transparent)});
    const QString source = u"label %1%2 of the namespace"_s.arg(keyPrefix, transparentKey);
    if (const std::optional<bool> value = parseBool(*label))
        return Decided{*value, u"the "_s + source};
    return failure(Error::Kind::BadInput, u"not a boolean"_s,
                   u"The %1 is \"%2\"; expected %3."_s.arg(source, oneLine(*label), boolForm));
}

Result<QList<ExposePath>> pathsOf(const Pod &pod, const QList<Container> &originals)
{
    QList<ExposePath> paths;
    for (const Container &container : pod.containers) {
        const auto original = std::ranges::find(originals, container.name, &Container::name);
        for (size_t kind = 0; original != originals.end() && kind < container.probes.size(); ++kind) {
            const std::optional<HttpProbe> &probe = container.probes.at(kind);
            if (!probe)
                continue;
            const QString originalPort = original->probes.at(kind).value_or(HttpProbe()).port;
            const ExposePath path{portValue(pod.containers, probe->port).value_or(0), probe->path,
                                  portValue(originals, originalPort).value_or(0)};
            if (!isPort(path.listenerPort) || !isPort(path.localPort)) {
                return failure(Error::Kind::BadInput,
                               u"the probe on %1 of container %2 has no port in the original pod"_s.arg(
                                   oneLine(probe->path, 80), container.name));
            }
            paths.append(path);
        }
    }
    return paths;
}

Result<Decided<QList<ExposePath>>> exposureOf(const Pod &pod, bool isTransparent, const Settings &settings, Api api)
{
    if (!isTransparent && api == Api::V1)
        return {};
    const auto overwrites =
        switchOf(pod, overwriteKey, {settings.overwritesProbes, settings.sourceOf(Setting::Probes)});
    if (!overwrites)
        return failure(overwrites.error());
    if (overwrites->value && !pod.originalContainers) {
        const QString state = hasAnnotation(pod, originalKey) ? u"is not a JSON object"_s : u"is missing"_s;
        return failure(Error::Kind::BadInput, u"failed to get original pod spec"_s,
                       u"%1%2 %3; expected the pod as it was before injection."_s.arg(keyPrefix, originalKey, state));
    }
    // The webhook moves the probes only if both are on. Otherwise a listener would land on the pod's own port.
    if (!overwrites->value || !isTransparent)
        return {};
    return pathsOf(pod, pod.originalContainers.value_or(QList<Container>()))
        .transform(
            [&](const QList<ExposePath> &paths) { return Decided{paths, u"its probes, and "_s + overwrites->source}; });
}

Result<Decided<QString>> metricsOf(const Pod &pod, const Settings &settings)
{
    const Decided<bool> setting{settings.hasMetrics, settings.sourceOf(Setting::Metrics)};
    const Result<Decided<bool>> isOn =
        annotationOf(pod, metricsKey).isEmpty() ? setting : switchOf(pod, metricsKey, setting);
    if (!isOn || !isOn->value)
        return isOn.transform([](const auto &) { return Decided<QString>(); });

    Decided port{settings.scrapePort, settings.sourceOf(Setting::ScrapePort)};
    if (const QString text = annotationOf(pod, scrapePortKey); !text.isEmpty())
        port = {portValue(pod.containers, text).value_or(0), byAnnotation(scrapePortKey)};
    if (port.value < 1024 || !isPort(port.value)) {
        return badAnnotation(pod, scrapePortKey, u"the scrape port is not in the unprivileged port range 1024-65535"_s,
                             u"a number in that range, or the name of such a port"_s);
    }
    const QString anyHost = settings.isDualStack ? u"[::]"_s : u"0.0.0.0"_s;
    return Decided{u"%1:%2"_s.arg(anyHost).arg(port.value), u"%1, and %2"_s.arg(isOn->source, port.source)};
}

std::unexpected<Error> failedToGet(const QString &part, Error error)
{
    error.message.prepend(u"failed to get %1: "_s.arg(part));
    return failure(error);
}

} // namespace

Result<ProxyOptions> proxyOptionsOf(const Pod &pod, const Result<NamespacePtr> &home, const Settings &settings, Api api)
{
    const auto mode = modeOf(pod, home, settings);
    if (!mode)
        return failedToGet(u"transparent proxy mode"_s, mode.error());
    const auto paths = exposureOf(pod, mode->value, settings, api);
    if (!paths)
        return failedToGet(u"expose config"_s, paths.error());
    const auto metrics = metricsOf(pod, settings);
    if (!metrics)
        return failedToGet(u"bootstrap config"_s, metrics.error());
    return ProxyOptions{*mode, *paths, *metrics};
}

} // namespace Pilothouse::Consul
