#include "controllers/pods/mapping/instances.h"

#include "controllers/pods/mapping/selection.h"
#include "controllers/pods/mapping/sidecar.h"
#include "core/base/text.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace Pilothouse::Consul::V1 {
namespace {

const QString tagsKey = u"service-tags"_s;
const QString metaPrefix = u"service-meta-"_s;
const QString proxySuffix = u"-sidecar-proxy"_s;

QString withPodName(const QString &value, const Pod &pod)
{
    return value == u"$POD_NAME" ? pod.id.name : value;
}

QJsonArray tagsOf(const Pod &pod)
{
    static const QRegularExpression unescapedComma(uR"((?<!\\),)"_s);
    QJsonArray tags;
    for (QString &tag : annotationOf(pod, tagsKey).split(unescapedComma, Qt::SkipEmptyParts))
        tags.append(withPodName(tag.replace(uR"(\,)"_s, u","_s), pod));
    return tags;
}

/// A pair that Consul would refuse is left out, and reported.
QJsonObject extraMetaOf(const Pod &pod, QList<Error> &faults)
{
    static const QRegularExpression validKey(uR"(\A(?!consul-)[-\w]+\z)"_s);
    QJsonObject meta;
    for (const auto &[annotation, value] : pod.annotations.asKeyValueRange()) {
        if (!annotation.startsWith(keyPrefix + metaPrefix))
            continue;
        const QString key = annotation.sliced(keyPrefix.size() + metaPrefix.size());
        if (key.contains(validKey) && value.toUtf8().size() <= 512) {
            meta[key] = withPodName(value, pod);
        } else {
            const QString form = u"a key with no dot that does not start with consul-, and at most 512 bytes"_s;
            faults.append(badAnnotation(pod, metaPrefix + key, u"Consul would refuse this metadata"_s, form).error());
        }
    }
    return meta;
}

QJsonObject virtualAddressOf(const Instance &instance, const Pod &pod)
{
    const auto &service = instance.membership.service;
    if (!service || service->clusterIp.isEmpty())
        return {};
    const auto targetsIt = [&](const Service::Port &port) {
        return portValue(pod.containers, port.target).value_or(port.number) == instance.port.value;
    };
    const auto port = std::ranges::find_if(service->ports, targetsIt);
    return {{u"Address"_s, service->clusterIp}, {u"Port"_s, port == service->ports.end() ? 0 : port->number}};
}

/// Builds the two registrations of each of a pod's instances.
class InstanceWriter
{
public:
    InstanceWriter(const Inputs &inputs, const Result<Sidecar> &sidecar, const QJsonObject &extraMeta)
        : m_inputs(inputs)
        , m_pod(*inputs.pod)
        , m_sidecar(sidecar)
        , m_extraMeta(extraMeta)
        , m_consulNamespace(inputs.settings.hasNamespaces ? inputs.settings.consulNamespaceFor(m_pod.id.namespaceName)
                                                          : QString())
    {
    }

    [[nodiscard]] QList<Entry> entriesOf(const Instance &instance) const
    {
        const QString serviceId = m_pod.id.name + u'-' + instance.name.value;
        const QJsonObject check{{u"Status"_s, instance.isReady ? u"passing"_s : u"critical"_s},
                                {u"Output"_s, healthOutput(m_pod, instance.isReady)}};
        QList<Entry> entries{{idOf(serviceId), {}, {}, check}, {idOf(serviceId + proxySuffix), {}, {}, check}};
        if (instance.isFaulty)
            return entries;

        QJsonObject service = serviceOf(instance, serviceId);
        entries.first() = entry(instance, service);
        if (!m_sidecar)
            return entries;
        service[u"Kind"] = u"connect-proxy"_s;
        service[u"ID"] = serviceId + proxySuffix;
        service[u"Service"] = instance.name.value + proxySuffix;
        service[u"Port"] = meshPort + instance.position;
        service[u"Proxy"] = m_sidecar->proxyFor(instance, serviceId);
        entries.last() = entry(instance, service);
        entries.last().sources.insert(m_sidecar->sources(m_inputs.settings));
        return entries;
    }

private:
    [[nodiscard]] ObjectId idOf(const QString &serviceId) const
    {
        return instanceId(m_pod.nodeName + nodeSuffix, m_consulNamespace, serviceId);
    }

    [[nodiscard]] QJsonObject serviceOf(const Instance &instance, const QString &serviceId) const
    {
        QJsonObject service{{u"ID"_s, serviceId},          {u"Service"_s, instance.name.value},
                            {u"Address"_s, m_pod.address}, {u"Port"_s, instance.port.value},
                            {u"Tags"_s, tagsOf(m_pod)},    {u"Namespace"_s, m_consulNamespace}};
        if (m_sidecar && m_sidecar->options.isTransparent.value)
            service[u"TaggedAddresses"] = QJsonObject{{u"virtual"_s, virtualAddressOf(instance, m_pod)}};
        if (const auto &node = m_inputs.node; node && !node->region.isEmpty() && m_inputs.server.isAtLeast(17))
            service[u"Locality"] = QJsonObject{{u"Region"_s, node->region}, {u"Zone"_s, node->zone}};
        service = withoutZeroValues(service);

        // Ours come last: they say whose the instance is, and an annotation must not claim another pod's.
        QJsonObject meta = m_extraMeta;
        meta[u"pod-name"] = m_pod.id.name;
        meta[u"pod-uid"] = m_pod.uid;
        meta[u"k8s-service-name"] = instance.membership.endpoints->id.name;
        meta[u"k8s-namespace"] = m_pod.id.namespaceName;
        meta[u"managed-by"] = v1Manager;
        meta[u"synthetic-node"] = u"true"_s;
        service[u"Meta"] = meta;
        return service;
    }

    [[nodiscard]] Entry entry(const Instance &instance, const QJsonObject &service) const
    {
        const QString serviceId = service[u"ID"].toString();
        const QJsonObject check{{u"CheckID"_s, m_pod.id.namespaceName + u'/' + serviceId},
                                {u"Name"_s, u"Kubernetes Readiness Check"_s},
                                {u"Type"_s, u"kubernetes-readiness"_s},
                                {u"Status"_s, instance.isReady ? u"passing"_s : u"critical"_s},
                                {u"ServiceID"_s, serviceId},
                                {u"Output"_s, healthOutput(m_pod, instance.isReady)},
                                {u"Namespace"_s, m_consulNamespace}};
        const QString name = instance.membership.endpoints->id.name;
        QMap<QString, QString> sources{{u"Node"_s, u"spec.nodeName"_s},
                                       {u"Address"_s, u"status.hostIP"_s},
                                       {u"Service.Service"_s, instance.name.source},
                                       {u"Service.Address"_s, u"status.podIP"_s},
                                       {u"Service.Port"_s, instance.port.source},
                                       {u"Service.Tags"_s, byAnnotation(tagsKey)},
                                       {u"Service.Namespace"_s, m_inputs.settings.sourceOf(Setting::Namespaces)},
                                       {u"Service.TaggedAddresses"_s, u"the cluster IP of Service "_s + name},
                                       {u"Service.Locality"_s, u"the topology labels of node "_s + m_pod.nodeName},
                                       {u"Check.Status"_s, u"its readiness in the Endpoints "_s + name}};
        for (const QString &key : m_extraMeta.keys())
            sources.insert(u"Service.Meta."_s + key, byAnnotation(metaPrefix + key));
        const ObjectId id = idOf(serviceId);
        Entry entry{
            id, registration(id.namespaceName, m_pod.hostAddress, service, withoutZeroValues(check), m_inputs.settings),
            sources};
        if (!m_sidecar)
            entry.unknown.append(FieldPath{u"Service"_s, u"TaggedAddresses"_s});
        if (m_inputs.isNodeHidden)
            entry.unknown.append(FieldPath{u"Service"_s, u"Locality"_s});
        return entry;
    }

    const Inputs &m_inputs;
    const Pod &m_pod;
    const Result<Sidecar> &m_sidecar;
    QJsonObject m_extraMeta;
    QString m_consulNamespace;
};

Mapping::Summary summarise(const Pod &pod, const QList<Instance> &instances, const Result<Sidecar> &sidecar)
{
    QStringList names;
    Mapping::Summary summary{{}, pod.serviceAccount, {}, std::ranges::all_of(instances, &Instance::isReady), {}, {}};
    for (const Instance &instance : instances) {
        names.append(instance.name.value);
        if (!instance.isFaulty)
            summary.ports.append(QString::number(instance.port.value));
    }
    summary.workload = names.join(u", ");
    if (!sidecar)
        return summary;
    for (const Destination &upstream : sidecar->upstreams)
        summary.destinations.append(u"%1:%2"_s.arg(upstream.service).arg(upstream.localPort));
    summary.proxyMode = sidecar->hasMode ? u"transparent"_s : u"default"_s;
    return summary;
}

} // namespace

Mapping map(const Inputs &inputs)
{
    const Pod &pod = *inputs.pod;
    Mapping mapping;
    const QList<Instance> instances = selectInstances(inputs, mapping);
    if (instances.isEmpty())
        return mapping;

    const Result<Sidecar> sidecar = Sidecar::of(inputs, mapping.warnings);
    if (!sidecar)
        mapping.faults.append(sidecar.error());
    if (inputs.node && !inputs.node->region.isEmpty() && !inputs.server.isAtLeast(17))
        mapping.warnings.append(
            u"Consul %1 has no locality, so that is left out."_s.arg(inputs.server.version.toString()));
    mapping.summary = summarise(pod, instances, sidecar);
    const InstanceWriter writer(inputs, sidecar, extraMetaOf(pod, mapping.faults));
    for (const Instance &instance : inputs.wantsEntries ? instances : QList<Instance>())
        mapping.entries += writer.entriesOf(instance);
    return mapping;
}

ObjectId instanceId(const QString &node, const QString &consulNamespace, const QString &serviceId)
{
    return {instanceKind, node, consulNamespace.isEmpty() ? serviceId : consulNamespace + u'/' + serviceId};
}

QJsonObject registration(const QString &node, const QString &address, const QJsonObject &service,
                         const QJsonObject &check, const Settings &settings)
{
    QJsonObject request{{u"Node"_s, node},
                        {u"Address"_s, address},
                        {u"NodeMeta"_s, QJsonObject{{u"synthetic-node"_s, u"true"_s}}},
                        {u"SkipNodeUpdate"_s, true},
                        {u"Service"_s, service}};
    if (!check.isEmpty())
        request[u"Check"] = check;
    if (!settings.partition.isEmpty())
        request[u"Partition"] = settings.partition;
    return request;
}

} // namespace Pilothouse::Consul::V1
