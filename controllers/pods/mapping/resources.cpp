#include "controllers/pods/mapping/resources.h"

#include "core/base/text.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace Pilothouse::Consul::V2 {
namespace {

const QString meshPortName = u"mesh"_s;
const QString apiVersion = u"v2beta1"_s;

QString orDefault(const QString &name)
{
    return name.isEmpty() ? u"default"_s : name;
}

bool isLabel(const QString &text)
{
    static const QRegularExpression label(uR"(\A[a-z0-9]([-_a-z0-9]{0,62}[a-z0-9])?\z)"_s);
    return label.match(text).hasMatch();
}

QList<ContainerPort> portsOf(const Pod &pod, QStringList &warnings)
{
    QList<ContainerPort> ports;
    for (const Container &container : pod.containers) {
        for (ContainerPort port : container.ports) {
            if (!port.isTcp)
                continue;
            if (std::ranges::all_of(port.name, [](QChar letter) { return letter.isDigit(); }))
                port.name = u"cslport-%1"_s.arg(port.number);
            if (port.name == meshPortName || port.number == meshPort)
                warnings.append(u"Its port %1 (%2) clashes with the mesh port."_s.arg(port.name).arg(port.number));
            ports.append(port);
        }
    }
    return ports << ContainerPort{meshPortName, meshPort};
}

Result<QList<Destination>> destinationsOf(const Inputs &inputs)
{
    Result<QList<Destination>> destinations = parseDestinations(*inputs.pod, inputs.settings.hasTenancy());
    for (const Destination &destination : destinations.value_or(QList<Destination>())) {
        if (!isLabel(destination.portName)) {
            return badAnnotation(*inputs.pod, destinationsKey, u"Consul would refuse a destination's port name"_s,
                                 u"port names of lower-case letters, digits, - and _"_s);
        }
    }
    return destinations;
}

/// Builds the four resources of one pod.
class ResourceWriter
{
public:
    explicit ResourceWriter(const Inputs &inputs)
        : m_inputs(inputs)
        , m_pod(*inputs.pod)
    {
    }

    [[nodiscard]] ObjectId idOf(const GroupKind &type) const
    {
        return {type, m_inputs.settings.consulNamespaceFor(m_pod.id.namespaceName), m_pod.id.name};
    }

    [[nodiscard]] Entry workload(const QList<ContainerPort> &ports) const
    {
        QJsonArray names;
        QJsonObject byName;
        for (const ContainerPort &port : ports) {
            names.append(port.name);
            byName[port.name] = QJsonObject{{u"port"_s, port.number}};
        }
        byName[meshPortName] = QJsonObject{{u"port"_s, meshPort}, {u"protocol"_s, u"PROTOCOL_MESH"_s}};
        QJsonObject data{{u"addresses"_s, QJsonArray{QJsonObject{{u"host"_s, m_pod.address}, {u"ports"_s, names}}}},
                         {u"ports"_s, byName},
                         {u"identity"_s, m_pod.serviceAccount}};
        if (const auto &node = m_inputs.node; node && !node->region.isEmpty())
            data[u"locality"] = QJsonObject{{u"region"_s, node->region}, {u"zone"_s, node->zone}};
        Entry workload = entry(workloadKind, withoutZeroValues(data),
                               {{u"data.addresses"_s, u"status.podIP, and its containers' TCP ports"_s},
                                {u"data.ports"_s, u"its containers' TCP ports"_s},
                                {u"data.ports.mesh"_s, u"always the same"_s},
                                {u"data.identity"_s, u"spec.serviceAccountName"_s},
                                {u"data.locality"_s, u"the topology labels of node "_s + m_pod.nodeName}});
        if (m_inputs.isNodeHidden)
            workload.unknown = {FieldPath{u"data"_s, u"locality"_s}};
        return workload;
    }

    [[nodiscard]] Entry health() const
    {
        const QJsonObject data{{u"type"_s, u"kubernetes-readiness"_s},
                               {u"status"_s, m_pod.isReady ? u"HEALTH_PASSING"_s : u"HEALTH_CRITICAL"_s},
                               {u"description"_s, u"Kubernetes Readiness Check"_s},
                               {u"output"_s, healthOutput(m_pod, m_pod.isReady)}};
        const QString source = u"its Ready condition"_s;
        Entry health = entry(healthKind, data, {{u"data.status"_s, source}, {u"data.output"_s, source}});
        health.body[u"owner"] = ownerJson(idOf(workloadKind), m_inputs.settings.consulPartition(), m_inputs.server);
        return health;
    }

    [[nodiscard]] Entry destinations(const QList<Destination> &all) const
    {
        QJsonArray list;
        for (const Destination &one : all) {
            const QJsonObject reference{
                {u"type"_s, typeJson({u"catalog"_s, u"Service"_s})},
                {u"tenancy"_s, tenancyJson(orDefault(one.partition), orDefault(one.namespaceName), m_inputs.server)},
                {u"name"_s, one.service}};
            list.append(QJsonObject{{u"destinationRef"_s, reference},
                                    {u"destinationPort"_s, one.portName},
                                    {u"ipPort"_s, QJsonObject{{u"ip"_s, u"127.0.0.1"_s}, {u"port"_s, one.localPort}}}});
        }
        return entry(destinationsKind, {{u"workloads"_s, selector()}, {u"destinations"_s, list}},
                     {{u"data.destinations"_s, byAnnotation(destinationsKey)}});
    }

    /// No value if the proxy's defaults will do.
    [[nodiscard]] std::optional<Entry> proxy(const ProxyOptions &options) const
    {
        QJsonArray paths;
        for (const ExposePath &path : options.paths.value) {
            paths.append(QJsonObject{
                {u"listenerPort"_s, path.listenerPort}, {u"path"_s, path.path}, {u"localPathPort"_s, path.localPort}});
        }
        const QJsonObject dynamic{{u"mode"_s, options.isTransparent.value ? u"PROXY_MODE_TRANSPARENT"_s : QString()},
                                  {u"exposeConfig"_s, QJsonObject{{u"exposePaths"_s, paths}}}};
        const QString socket = m_inputs.settings.hasTelemetryCollector ? u"/consul/mesh-inject"_s : QString();
        const QJsonObject bootstrap{{u"prometheusBindAddr"_s, options.metricsAddress.value},
                                    {u"telemetryCollectorBindSocketDir"_s, socket}};
        QJsonObject data = withoutZeroValues({{u"dynamicConfig"_s, dynamic}, {u"bootstrapConfig"_s, bootstrap}});
        if (data.isEmpty())
            return std::nullopt;
        data[u"dynamicConfig"] = withoutZeroValues(dynamic);
        data[u"workloads"] = selector();
        return entry(proxyKind, data,
                     {{u"data.dynamicConfig"_s, options.isTransparent.source},
                      {u"data.dynamicConfig.exposeConfig"_s, options.paths.source},
                      {u"data.bootstrapConfig"_s, m_inputs.settings.sourceOf(Setting::Collector)},
                      {u"data.bootstrapConfig.prometheusBindAddr"_s, options.metricsAddress.source}});
    }

private:
    [[nodiscard]] QJsonObject selector() const { return {{u"names"_s, QJsonArray{m_pod.id.name}}}; }

    [[nodiscard]] Entry entry(const GroupKind &type, const QJsonObject &data, QMap<QString, QString> sources) const
    {
        const QString gatewayKey = u"gateway-kind"_s;
        const QJsonObject metadata{{u"k8s-namespace"_s, m_pod.id.namespaceName},
                                   {u"managed-by"_s, v2Manager},
                                   {gatewayKey, annotationOf(m_pod, gatewayKey)}};
        sources.insert(u"metadata."_s + gatewayKey, byAnnotation(gatewayKey));
        return {idOf(type), {{u"metadata"_s, withoutZeroValues(metadata)}, {u"data"_s, data}}, sources};
    }

    const Inputs &m_inputs;
    const Pod &m_pod;
};

/// Kubernetes allows names that Consul would refuse for ever.
std::optional<Error> faultInNames(const Pod &pod)
{
    if (!isNamespaceName(pod.id.name))
        return Error{Error::Kind::BadInput, u"Consul refuses a name with a dot, or of over 63 characters"_s};
    if (!isLabel(pod.serviceAccount)) {
        return Error{
            Error::Kind::BadInput,
            u"Consul refuses its service account, \"%1\", as an identity"_s.arg(oneLine(pod.serviceAccount, 80)),
            u"It may have no dot, and at most 64 characters."_s};
    }
    return std::nullopt;
}

} // namespace

Mapping map(const Inputs &inputs)
{
    const Pod &pod = *inputs.pod;
    const ResourceWriter writer(inputs);
    Mapping mapping;
    const QList<ContainerPort> ports = portsOf(pod, mapping.warnings);
    const Result<ProxyOptions> options = proxyOptionsOf(pod, inputs.home, inputs.settings, Api::V2);
    const Result<QList<Destination>> destinations = destinationsOf(inputs);
    const auto hasOptions = [](const QString &entry) { return entry.count(u':') > 1; };
    if (destinations && std::ranges::any_of(annotationOf(pod, destinationsKey).split(u','), hasOptions))
        mapping.warnings.append(u"V2 destinations take no options, so what follows a local port is ignored."_s);
    if (pod.hasFinished)
        mapping.warnings.append(u"It has finished, and stays registered as critical until it is deleted."_s);

    Mapping::Summary &summary = mapping.summary;
    const ObjectId workload = writer.idOf(workloadKind);
    summary = {
        inputs.settings.hasNamespaces ? workload.path() : workload.name, pod.serviceAccount, {}, pod.isReady, {}, {}};
    for (const ContainerPort &port : ports)
        summary.ports.append(port.name + u':' + QString::number(port.number));
    for (const Destination &destination : destinations.value_or(QList<Destination>()))
        summary.destinations.append(destination.service + u':' + QString::number(destination.localPort));
    if (options)
        summary.proxyMode = options->isTransparent.value ? u"transparent"_s : u"default"_s;
    else
        mapping.faults.append(options.error());
    if (!destinations)
        mapping.faults.append(destinations.error());

    if (const std::optional<Error> fault = faultInNames(pod)) {
        mapping.faults.prepend(*fault);
        return mapping;
    }
    if (!inputs.wantsEntries)
        return mapping;
    if (const std::optional<Entry> proxy = options ? writer.proxy(*options) : Entry{writer.idOf(proxyKind), {}})
        mapping.entries.append(*proxy);
    mapping.entries.append(writer.workload(ports));
    if (!destinations || !destinations->isEmpty())
        mapping.entries.append(destinations ? writer.destinations(*destinations)
                                            : Entry{writer.idOf(destinationsKind), {}});
    mapping.entries.append(writer.health());
    return mapping;
}

QJsonObject typeJson(const GroupKind &type)
{
    return {{u"group"_s, type.group}, {u"groupVersion"_s, apiVersion}, {u"kind"_s, type.kind}};
}

QJsonObject tenancyJson(const QString &partition, const QString &namespaceName, const Server &server)
{
    QJsonObject tenancy{{u"partition"_s, partition}, {u"namespace"_s, namespaceName}};
    if (!server.isAtLeast(18))
        tenancy[u"peerName"] = u"local"_s;
    return tenancy;
}

QJsonObject ownerJson(const ObjectId &workload, const QString &partition, const Server &server)
{
    QJsonObject type = typeJson(workload.type);
    type[u"group_version"] = type.take(u"groupVersion");
    QJsonObject tenancy = tenancyJson(partition, workload.namespaceName, server);
    tenancy.insert(u"peer_name", tenancy.take(u"peerName"));
    return {{u"name"_s, workload.name}, {u"type"_s, type}, {u"tenancy"_s, tenancy}};
}

} // namespace Pilothouse::Consul::V2
