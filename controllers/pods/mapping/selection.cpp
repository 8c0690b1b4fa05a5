#include "controllers/pods/mapping/selection.h"

#include "core/base/text.h"

namespace Pilothouse::Consul::V1 {
namespace {

const QString namesKey = u"connect-service"_s;
const QString portsKey = u"connect-service-port"_s;
const QString defaultPortKey = u"connect-service-default-port"_s;
const QString onlyServiceKey = u"kubernetes-service"_s;

QStringList listIn(const Pod &pod, const QString &key)
{
    return annotationOf(pod, key).remove(u' ').split(u',', Qt::SkipEmptyParts);
}

/// Why the endpoints controller would leave the pod to someone else; empty if it would not.
QString objectionTo(const Pod &pod)
{
    if (pod.labels.value(keyPrefix + u"connect-inject-managed-by"_s) != v1Manager)
        return u"It lacks the label %1connect-inject-managed-by=%2."_s.arg(keyPrefix, v1Manager);
    const QString version = injectorVersionOf(pod);
    if (QVersionNumber::fromString(version).majorVersion() < 1 || version.startsWith(u"1.0.0-alpha"))
        return u"No annotation says that consul-k8s 1.0 or later injected it, so a client agent registers it."_s;
    return {};
}

/// Why that Service gives the pod no instance; empty if it gives one.
QString objectionTo(const Membership &membership, const Pod &pod)
{
    const QString &name = membership.endpoints->id.name;
    const QString only = annotationOf(pod, onlyServiceKey);
    const QStringList names = listIn(pod, namesKey);
    if (membership.endpoints->isIgnored)
        return u"The Service %1 has the label %2service-ignore."_s.arg(name, keyPrefix);
    if (!only.isEmpty() && only != name)
        return u"%1%2 limits it to the Service %3."_s.arg(keyPrefix, onlyServiceKey, oneLine(only, 80));
    if (names.size() > 1 && !names.contains(name))
        return u"The Service %1 is not among those in %2%3."_s.arg(name, keyPrefix, namesKey);
    return {};
}

Instance instanceFor(const Membership &membership, const Pod &pod, QList<Error> &faults)
{
    const QString &service = membership.endpoints->id.name;
    const Endpoints::Member member = membership.endpoints->members.value(pod.id.name);
    const QStringList names = listIn(pod, namesKey);
    const QStringList ports = listIn(pod, portsKey);
    Instance instance{membership, {service, u"the Service that selects it"_s}};
    instance.isReady = member.isReady;
    instance.port = {member.firstPort, u"the Endpoints "_s + service};
    if (names.size() == 1)
        instance.name = {names.first(), byAnnotation(namesKey)};
    else if (names.size() > 1)
        instance.position = static_cast<int>(names.indexOf(service));
    if (ports.isEmpty())
        return instance;

    const bool hasDefault = names.size() <= 1 && ports.size() > 1 && !annotationOf(pod, defaultPortKey).isEmpty();
    const QString key = hasDefault ? defaultPortKey : portsKey;
    instance.port = {portValue(pod.containers, listIn(pod, key).value(instance.position)).value_or(-1),
                     byAnnotation(key)};
    instance.isFaulty = instance.port.value != 0 && !isPort(instance.port.value);
    if (instance.isFaulty) {
        faults.append(badAnnotation(pod, key, u"the service's port is invalid"_s,
                                    u"a number or the name of a container's port, for each service"_s)
                          .error());
    }
    return instance;
}

} // namespace

QList<Instance> selectInstances(const Inputs &inputs, Mapping &mapping)
{
    const Pod &pod = *inputs.pod;
    if (const QString objection = objectionTo(pod); !objection.isEmpty()) {
        mapping = {Mapping::Kind::Outside, objection};
        return {};
    }
    if (pod.nodeName.isEmpty() || pod.hostAddress.isEmpty() || !inputs.memberships) {
        mapping = {Mapping::Kind::Waiting,
                   inputs.memberships ? u"It is on no node yet."_s : inputs.memberships.error().message};
        return {};
    }

    QList<Instance> instances;
    QString why = u"No Service's Endpoints list it, and V1 registers a pod only through a Service."_s;
    for (const Membership &membership : *inputs.memberships) {
        if (const QString objection = objectionTo(membership, pod); !objection.isEmpty()) {
            why = objection;
            continue;
        }
        const Instance instance = instanceFor(membership, pod, mapping.faults);
        const auto isNamesake = [&instance](const Instance &other) { return other.name.value == instance.name.value; };
        if (std::ranges::none_of(instances, isNamesake)) {
            instances.append(instance);
        } else {
            mapping.warnings.append(u"The Service %1 would register it under the same name, and is passed over."_s.arg(
                membership.endpoints->id.name));
        }
    }
    if (instances.isEmpty())
        mapping = {Mapping::Kind::Outside, why};
    return instances;
}

} // namespace Pilothouse::Consul::V1
