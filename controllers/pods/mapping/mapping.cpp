#include "controllers/pods/mapping/mapping.h"

#include "controllers/pods/mapping/instances.h"
#include "controllers/pods/mapping/resources.h"

namespace Pilothouse::Consul {
namespace {

bool isInjectedFor(const Pod &pod, Api api)
{
    if (api == Api::V1)
        return annotationOf(pod, u"connect-inject-status"_s) == u"injected";
    return annotationOf(pod, u"mesh-inject-status"_s) == u"injected" || !annotationOf(pod, u"gateway-kind"_s).isEmpty();
}

QString whyNotInjected(const Pod &pod, Api api)
{
    if (isInjectedFor(pod, api == Api::V1 ? Api::V2 : Api::V1)) {
        return api == Api::V1 ? u"It is a gateway, or was injected for the V2 catalog; this Consul speaks V1."_s
                              : u"It was injected for the V1 catalog, and this Consul speaks V2."_s;
    }
    for (const QString &key : {u"connect-inject"_s, u"mesh-inject"_s}) {
        if (const std::optional<bool> wish = parseBool(annotationOf(pod, key))) {
            return *wish ? u"It asks for a sidecar with %1%2, but Consul's webhook did not inject one."_s.arg(keyPrefix,
                                                                                                              key)
                         : u"It opts out with %1%2."_s.arg(keyPrefix, key);
        }
    }
    return u"It is not in the mesh: Consul's webhook has not marked it as injected."_s;
}

} // namespace

Mapping mapPod(const Inputs &inputs)
{
    const Pod &pod = *inputs.pod;
    const Api api = inputs.server.api;
    if (const QString objection = inputs.settings.objectionTo(pod.id.namespaceName); !objection.isEmpty())
        return {Mapping::Kind::Outside, objection};
    if (!isInjectedFor(pod, api))
        return {Mapping::Kind::Outside, whyNotInjected(pod, api)};
    if (pod.address.isEmpty())
        return {Mapping::Kind::Waiting, u"It has no address yet."_s};
    return api == Api::V1 ? V1::map(inputs) : V2::map(inputs);
}

std::optional<Api> injectedFor(const Pod &pod)
{
    if (isInjectedFor(pod, Api::V1))
        return Api::V1;
    return isInjectedFor(pod, Api::V2) ? std::optional(Api::V2) : std::nullopt;
}

QString healthOutput(const Pod &pod, bool isPassing)
{
    return isPassing ? u"Kubernetes health checks passing"_s : u"Pod \"%1\" is not ready"_s.arg(pod.id.path());
}

} // namespace Pilothouse::Consul
