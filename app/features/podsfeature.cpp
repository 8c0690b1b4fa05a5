#include "app/features/podsfeature.h"

#include "controllers/pods/podcontroller.h"
#include "core/settings/tuning.h"
#include "ui/pages/pods/podspage.h"

#include <QDir>

namespace Pilothouse {
namespace {

using Consul::PodController;

bool isAnything(const QString & /*text*/)
{
    return true;
}

bool isNameOrEmpty(const QString &text)
{
    return text.isEmpty() || isNamespaceName(text);
}

QStringList namespacesIn(QString text)
{
    return text.replace(u',', u' ').split(u' ', Qt::SkipEmptyParts);
}

bool isNamespaceList(const QString &text)
{
    return std::ranges::all_of(namespacesIn(text),
                               [](const QString &name) { return name == u"*" || isNamespaceName(name); });
}

Tunable text(const QString &name, const QString &label, const QString &valueName, const QString &help,
             bool (*accepts)(const QString &) = isAnything, const QString &fallback = {})
{
    return {u"consul-"_s + name, valueName, help, fallback, accepts, false, label};
}

Tunable toggle(const QString &name, const QString &label, const QString &help, bool isOn)
{
    const auto isBool = [](const QString &value) { return value == u"true" || value == u"false"; };
    return text(name, label, u"BOOL"_s, help, isBool, isOn ? u"true"_s : u"false"_s);
}

/// The window does not take a flag's credentials along to another context's Consul.
Tunable credential(const QString &name, const QString &label, const QString &valueName, const QString &help)
{
    Tunable tunable = text(name, label, valueName, help);
    tunable.reach = Tunable::Reach::Context;
    return tunable;
}

Tunable addressTunable()
{
    // A bad address is the page's to report. It must not stop commands that have nothing to do with Consul.
    const auto hasNoPassword = [](const QString &value) { return !value.contains(u'@'); };
    Tunable address =
        text(u"addr"_s, u"Address"_s, u"URL"_s, u"Consul's HTTP API; else CONSUL_HTTP_ADDR"_s, hasNoPassword);
    address.variable = u"CONSUL_HTTP_ADDR"_s;
    address.reach = Tunable::Reach::Context;
    return address;
}

const Consul::Settings defaults;

const Tunable address = addressTunable();
const Tunable api = text(
    u"api"_s, u"API"_s, u"API"_s, u"auto, v1 or v2"_s,
    [](const QString &value) { return value == u"auto" || value == u"v1" || value == u"v2"; }, u"auto"_s);
const Tunable tokenFile =
    credential(u"token-file"_s, u"Token file"_s, u"FILE"_s, u"Else CONSUL_HTTP_TOKEN_FILE or CONSUL_HTTP_TOKEN"_s);
const Tunable authority = credential(u"ca-file"_s, u"CA file"_s, u"FILE"_s, u"Else CONSUL_CACERT or CONSUL_CAPATH"_s);
const Tunable certificate =
    credential(u"client-cert"_s, u"Client certificate"_s, u"FILE"_s, u"Else CONSUL_CLIENT_CERT"_s);
const Tunable key = credential(u"client-key"_s, u"Client key"_s, u"FILE"_s, u"Else CONSUL_CLIENT_KEY"_s);
const Tunable serverName = credential(u"tls-server-name"_s, u"TLS server name"_s, u"NAME"_s,
                                      u"Such as server.dc1.consul; else CONSUL_TLS_SERVER_NAME"_s);
const Tunable allowed = text(u"allow"_s, u"Allowed namespaces"_s, u"LIST"_s,
                             u"Namespaces whose pods are handled, with commas"_s, isNamespaceList, u"*"_s);
const Tunable denied = text(u"deny"_s, u"Denied namespaces"_s, u"LIST"_s,
                            u"Namespaces whose pods are not, even if allowed"_s, isNamespaceList);
const Tunable authMethod =
    text(u"auth-method"_s, u"Auth method"_s, u"NAME"_s, u"Of the pods' tokens; finds those that name no pod UID"_s);
const Tunable transparent = toggle(u"transparent-proxy"_s, u"Transparent proxy"_s,
                                   u"Unless a pod or its namespace says otherwise"_s, defaults.isTransparent);
const Tunable probes = toggle(u"overwrite-probes"_s, u"Overwrite probes"_s, u"Expose HTTP probes through the proxy"_s,
                              defaults.overwritesProbes);
const Tunable metrics =
    toggle(u"metrics"_s, u"Metrics"_s, u"Have proxies serve Prometheus metrics"_s, defaults.hasMetrics);
const Tunable scrapePort = text(
    u"scrape-port"_s, u"Scrape port"_s, u"PORT"_s, u"For those metrics, from 1024"_s,
    [](const QString &value) { return value.toUShort() >= 1024; }, QString::number(defaults.scrapePort));
const Tunable collector = toggle(u"telemetry-collector"_s, u"Telemetry collector"_s, u"Have proxies send to it"_s,
                                 defaults.hasTelemetryCollector);
const Tunable partition = text(u"partition"_s, u"Partition"_s, u"NAME"_s,
                               u"Enterprise: the admin partition; empty for none"_s, isNameOrEmpty);
const Tunable namespaces =
    toggle(u"namespaces"_s, u"Consul namespaces"_s, u"Enterprise: use Consul's namespaces"_s, defaults.hasNamespaces);
const Tunable destination =
    text(u"destination"_s, u"Destination namespace"_s, u"NAME"_s, u"The Consul namespace, without mirroring"_s,
         isNameOrEmpty, defaults.destinationNamespace);
const Tunable mirroring = toggle(u"mirroring"_s, u"Mirroring"_s, u"A Consul namespace for each of the cluster's"_s,
                                 defaults.mirrorsNamespaces);
const Tunable prefix =
    text(u"mirroring-prefix"_s, u"Mirroring prefix"_s, u"PREFIX"_s, u"Put before each of those names"_s,
         [](const QString &value) { return isNamespaceName(value + u'a'); });

Consul::Connection connectionGivenBy(Origin origin, const TunableValues &values)
{
    const auto valueOf = [&](const Tunable &tunable) {
        const QString given = values.value(keyOf(tunable.name, origin));
        // In the window, a flag holds only for the context that it was started with.
        return origin == Origin::Flag && given != values.value(tunable.name) ? QString() : given;
    };
    const auto pathOf = [&valueOf](const Tunable &file) {
        const QString path = valueOf(file);
        return path.startsWith(u"~/") ? QDir::home().filePath(path.sliced(2)) : path;
    };
    return {.address = valueOf(address),
            .tokenFile = pathOf(tokenFile),
            .authorityFile = pathOf(authority),
            .certificateFile = pathOf(certificate),
            .keyFile = pathOf(key),
            .tlsServerName = valueOf(serverName)};
}

Consul::Connection connectionFrom(const TunableValues &values)
{
    Consul::Connection connection{.environment = QProcessEnvironment::systemEnvironment()};
    if (!values.value(address.name).isEmpty()) {
        connection = Consul::Connection::choose(connectionGivenBy(Origin::Flag, values),
                                                connectionGivenBy(Origin::Settings, values), connection.environment);
    }
    if (const QString chosen = values.value(api.name); chosen != api.fallback)
        connection.api = chosen == u"v2" ? Consul::Api::V2 : Consul::Api::V1;
    return connection;
}

Consul::Settings podsSettingsFrom(const TunableValues &values)
{
    const auto isOn = [&values](const Tunable &tunable) { return values.value(tunable.name) == u"true"; };
    Consul::Settings settings{.allowedNamespaces = namespacesIn(values.value(allowed.name)),
                              .deniedNamespaces = namespacesIn(values.value(denied.name)),
                              .partition = values.value(partition.name),
                              .hasNamespaces = isOn(namespaces),
                              .destinationNamespace = values.value(destination.name),
                              .mirrorsNamespaces = isOn(mirroring),
                              .mirroringPrefix = values.value(prefix.name),
                              .isTransparent = isOn(transparent),
                              .overwritesProbes = isOn(probes),
                              .hasMetrics = isOn(metrics),
                              .scrapePort = values.value(scrapePort.name).toInt(),
                              .hasTelemetryCollector = isOn(collector),
                              .authMethod = values.value(authMethod.name)};
    for (const Consul::Setting setting : defaults.defaulted()) {
        const QString name = u"consul-"_s + Consul::nameOf(setting);
        if (values.contains(keyOf(name, Origin::Flag)) || values.contains(keyOf(name, Origin::Settings)))
            settings.origins.insert(setting, Consul::Settings::Origin::User);
    }
    return settings;
}

Feature::Installed installPods(Session &session, const TunableValues &values)
{
    auto owned = std::make_unique<PodController>(session.cluster(), session.clock(), connectionFrom(values),
                                                 podsSettingsFrom(values));
    PodController &controller = *owned;
    session.gate().addDestination(Consul::consulDestination, controller.makeDestination());

    const auto makePage = [&controller](const EmbeddedController &embedded, Repository & /*repository*/) {
        return std::make_unique<PodsPage>(embedded, controller, address.name);
    };
    const auto reconfigure = [&session, &controller](const TunableValues &latest) {
        const Consul::Connection connection = connectionFrom(latest);
        if (connection.url() != controller.connection().url())
            session.gate().setLocked(true, Consul::consulDestination);
        controller.reconfigure(connection, podsSettingsFrom(latest));
    };
    return {session.add(std::move(owned)), makePage, reconfigure};
}

} // namespace

Feature podsFeature()
{
    return {PodController::describe().name,
            {address,   api,       tokenFile,  authority,   certificate, key,     serverName,
             allowed,   denied,    authMethod, transparent, probes,      metrics, scrapePort,
             collector, partition, namespaces, destination, mirroring,   prefix},
            installPods};
}

} // namespace Pilothouse
