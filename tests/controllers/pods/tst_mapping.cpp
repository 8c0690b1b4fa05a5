#include "controllers/pods/consul/connection.h"
#include "controllers/pods/consul/tokens.h"
#include "controllers/pods/injectorflags.h"
#include "controllers/pods/mapping/mapping.h"
#include "core/objects/fields.h"
#include "core/objects/kinds.h"
#include "tests/support/meshfixture.h"
#include "tests/support/mutation.h"
#include "tests/support/resourcerules.h"

using namespace Pilothouse::Consul;

namespace {

const QString twoPorts = MeshFixture::Pod().containers;

QJsonObject podJson(const QString &annotations, const QString &containers = twoPorts, const QString &ready = "True")
{
    const QString text =
        "{metadata: {name: foo, namespace: default, uid: u1, annotations: {%1}, labels: "
        "{@connect-inject-managed-by: consul-k8s-endpoints-controller}}, spec: {serviceAccountName: foo, "
        "nodeName: n1, containers: [%2]}, status: {podIP: 10.0.0.1, hostIP: 192.0.2.1, conditions: [%3]}}";
    const QString condition = ready.isEmpty() ? "" : "{type: Ready, status: '" + ready + "'}";
    return yaml(MeshFixture::expanded(text.arg(annotations, containers, condition)));
}

Inputs inputsFor(const QJsonObject &pod, Api api = Api::V2)
{
    const JsonTree json(QJsonDocument(pod).toJson());
    Inputs inputs{
        std::make_shared<Pod>(podKind, json.root()), {.isTransparent = false, .overwritesProbes = false}, {api}};
    inputs.home = std::make_shared<Namespace>(namespaceKind, QJsonObject());
    const QJsonObject endpoints = yaml(
        "{metadata: {name: web}, subsets: [{addresses: [{targetRef: {kind: Pod, name: foo}}], ports: [{port: 80}]}]}");
    const QJsonObject service =
        yaml("spec: {clusterIP: 192.0.2.200, ports: [{port: 1}, {port: 81, targetPort: admin}]}");
    inputs.memberships = {
        {std::make_shared<Endpoints>(endpointsKind, endpoints), std::make_shared<Service>(serviceKind, service)}};
    return inputs;
}

Inputs v2(const QString &annotations = {}, const QString &containers = twoPorts, const QString &ready = "True")
{
    return inputsFor(podJson("@mesh-inject-status: injected, " + annotations, containers, ready));
}

Inputs v1(const QString &annotations = {})
{
    return inputsFor(podJson(MeshFixture::v1Mark + ", " + annotations), Api::V1);
}

QJsonValue dataOf(const Inputs &inputs, const GroupKind &type)
{
    for (const Entry &entry : mapPod(inputs).entries) {
        if (entry.id.type == type)
            return entry.body["data"];
    }
    return QJsonValue::Undefined;
}

QString faultsOf(const Inputs &inputs)
{
    QString text;
    for (const Error &fault : mapPod(inputs).faults)
        text += fault.text();
    return text;
}

QString portsOf(const QString &containers)
{
    return dataOf(v2({}, containers), workloadKind)["addresses"][0]["ports"].toVariant().toStringList().join(' ');
}

Pod podWith(const QString &key, const QString &value)
{
    QJsonObject json = podJson({});
    setField(json, {"metadata", "annotations", keyPrefix + key}, value);
    return {podKind, JsonTree(QJsonDocument(json).toJson()).root()};
}

QString textOf(const Result<QList<Consul::Destination>> &parsed)
{
    if (!parsed)
        return parsed.error().message.section("annotations: ", -1);
    QStringList all;
    for (const Consul::Destination &one : *parsed) {
        const QStringList parts{one.isQuery ? "query" : one.portName,
                                one.service,
                                one.namespaceName,
                                one.partition,
                                one.peer,
                                one.datacenter};
        all.append(parts.join('|') + ':' + QString::number(one.localPort));
    }
    return all.join(' ');
}

/// The first upstream of the proxy, or the fault.
QJsonValue upstreamFor(const QString &text, const QString &injector = "v2.0.3", const QVersionNumber &consul = {2, 0})
{
    Inputs inputs = v1();
    auto pod = std::make_shared<Pod>(*inputs.pod);
    pod->annotations.insert({{keyPrefix + upstreamsKey, text}, {keyPrefix + "consul-k8s-version", injector}});
    inputs.pod = pod;
    inputs.server.version = consul;
    if (const QString fault = faultsOf(inputs); !fault.isEmpty())
        return fault;
    return mapPod(inputs).entries.last().body.value("Service")["Proxy"]["Upstreams"][0];
}

Result<Settings> settingsOfScript(const QString &script, const QString &variables = {})
{
    QJsonObject container = yaml("env: [" + variables + "]");
    container["command"] = QJsonArray{"/bin/sh", "-ec", script};
    return injectorSettingsIn({{"containers", QJsonArray{yaml("name: vault-agent"), container}}});
}

const QString helmScript = R"(# Runs inject-connect -default-enable-metrics=false
exec consul-k8s-control-plane inject-connect \
  -envoy-extra-args="--log-level debug -enable-telemetry-collector" \
  -default-enable-transparent-proxy=false \
  -default-enable-metrics=true \
  -default-enable-metrics-merging=false  \
  -default-prometheus-scrape-port=21000 \
  -acl-auth-method="consul-k8s-auth-method" \
  -allow-k8s-namespace="*" \
  -deny-k8s-namespace="ci" \
  --deny-k8s-namespace 'lab' \
  -enable-partitions=true \
  -enable-namespaces \
  -enable-k8s-namespace-mirroring=true \
  -k8s-namespace-mirroring-prefix=k8s- \
  -global-config-acl-token=marker
)";

} // namespace

class TestMapping : public QObject
{
    Q_OBJECT

private slots:
    void aPodKeepsNoCopyOfItsEnvironment()
    {
        const QString copy = R"('{"spec": {"containers": [{"name": "web", "env": [{"value": "hunter2"}]}]}}')";
        const JsonTree json(QJsonDocument(yaml("metadata: {name: a, annotations: {kapp.k14s.io/original: " + copy
                                               + ", consul.hashicorp.com/original-pod: " + copy + "}}"))
                                .toJson());
        const Pod pod(podKind, json.root());
        QCOMPARE(pod.annotations.values().join(""), "");
        QCOMPARE(valueOf(pod.originalContainers).first().name, "web");
        QCOMPARE(pod.serviceAccountOrDefault(), "default");
    }

    void everyTcpPortOfEveryContainerIsNamedAndTheMeshPortComesLast()
    {
        QCOMPARE(portsOf(twoPorts + ", {name: b, ports: [{name: agent, containerPort: 6666}]}"),
                 "public admin agent mesh");
        QCOMPARE(portsOf("{name: a, ports: [{containerPort: 80}, {name: '9', containerPort: 8080}]}"),
                 "cslport-80 cslport-8080 mesh");
        QCOMPARE(portsOf("{name: a}"), "mesh");
        QCOMPARE(portsOf("{name: a, ports: [{name: dns, containerPort: 53, protocol: UDP}]}"), "mesh");
        VERIFY_CONTAINS(mapPod(v2({}, "{name: a, ports: [{name: mesh, containerPort: 1}]}")).warnings.join(' '),
                        "clashes");
    }

    void aLocalityNeedsARegion()
    {
        const auto localityWith = [](const QString &labels) {
            Inputs inputs = v2();
            inputs.node = std::make_shared<ClusterNode>(nodeKind, yaml("metadata: {labels: {" + labels + "}}"));
            return dataOf(inputs, workloadKind)["locality"];
        };
        const QString region = "topology.kubernetes.io/region: eu";
        const QString zone = "topology.kubernetes.io/zone: eu-a";
        QCOMPARE(localityWith(region + ", " + zone), yaml("{region: eu, zone: eu-a}"));
        QCOMPARE(localityWith(region), yaml("{region: eu}"));
        QCOMPARE(localityWith(zone), QJsonValue::Undefined);
    }

    void aPodThatIsNotReadyIsCritical()
    {
        for (const QString ready : {"False", ""}) {
            const QJsonValue health = dataOf(v2({}, twoPorts, ready), healthKind);
            QCOMPARE(health["status"], "HEALTH_CRITICAL");
            QCOMPARE(health["output"], "Pod \"default/foo\" is not ready");
        }
    }

    void aPodOutsideTheMeshIsToldWhy()
    {
        const auto whyNot = [](const Inputs &inputs) {
            const Mapping mapping = mapPod(inputs);
            return mapping.kind == Mapping::Kind::Outside && mapping.entries.isEmpty() ? mapping.why : QString();
        };
        VERIFY_CONTAINS(whyNot(inputsFor(podJson({}))), "has not marked it as injected");
        VERIFY_CONTAINS(whyNot(inputsFor(podJson("@mesh-inject: 'true'"))), "webhook did not inject");
        VERIFY_CONTAINS(whyNot(inputsFor(podJson(MeshFixture::v1Mark))), "this Consul speaks V2");
        VERIFY_CONTAINS(whyNot(inputsFor(podJson("@connect-inject-status: injected"), Api::V1)), "1.0 or later");
        VERIFY_CONTAINS(whyNot(v1("@kubernetes-service: other")), "limits it to the Service other");
        Inputs inputs = v1();
        inputs.memberships = {};
        VERIFY_CONTAINS(whyNot(inputs), "No Service's Endpoints list it");
        inputs.settings.allowedNamespaces = {};
        VERIFY_CONTAINS(whyNot(inputs), "not on the allow list");
        inputs.settings = {.allowedNamespaces = {"default"}, .deniedNamespaces = {"default"}};
        VERIFY_CONTAINS(whyNot(inputs), "on the deny list");
        VERIFY_CONTAINS(Settings().objectionTo("kube-system"), "never in the mesh");
    }

    void aGatewayIsHandledAndMarked()
    {
        const QList<Entry> entries = mapPod(inputsFor(podJson("@gateway-kind: mesh-gateway"))).entries;
        QCOMPARE(entries.size(), 2);
        QCOMPARE(entries.first().body["metadata"],
                 yaml("{gateway-kind: mesh-gateway, k8s-namespace: default, managed-by: consul-k8s-pod-controller}"));
    }

    void anAnnotationBeatsTheNamespacesLabelWhichBeatsTheSetting()
    {
        const auto labelled = [](Inputs inputs) {
            const QString text = "metadata: {labels: {@transparent-proxy: 'true'}}";
            inputs.home = std::make_shared<Namespace>(namespaceKind, yaml(MeshFixture::expanded(text)));
            return inputs;
        };
        QCOMPARE(dataOf(labelled(v2()), proxyKind),
                 yaml("{workloads: {names: [foo]}, dynamicConfig: {mode: PROXY_MODE_TRANSPARENT}}"));
        VERIFY_CONTAINS(mapPod(labelled(v2())).entries.first().sources["data.dynamicConfig"], "label");
        QCOMPARE(dataOf(labelled(v2("@transparent-proxy: 'false'")), proxyKind), QJsonValue::Undefined);
    }

    void aBadProxyAnnotationIsQuotedAndSparesTheOtherResources()
    {
        const QList<std::pair<QString, QString>> cases{
            {"@transparent-proxy: maybe", "failed to get transparent proxy mode: not a boolean\nconsul.hashicorp.com/"
                                          "transparent-proxy is \"maybe\"; expected true or false."},
            {"@transparent-proxy: ''", "failed to get transparent proxy mode"},
            {"@transparent-proxy-overwrite-probes: 'true'",
             "failed to get expose config: failed to get original pod spec"},
            {"@enable-metrics: 'true', @prometheus-scrape-port: '80'",
             "failed to get bootstrap config: the scrape port is "
             "not in the unprivileged port range"}};
        for (const auto &[annotations, fault] : cases) {
            VERIFY_CONTAINS(faultsOf(v2(annotations)), fault);
            QVERIFY(dataOf(v2(annotations), workloadKind).isObject() && dataOf(v2(annotations), healthKind).isObject());
            QVERIFY(!dataOf(v2(annotations), proxyKind).isObject());
        }
    }

    void probesAreExposedOnlyBehindATransparentProxy()
    {
        const QString moved = "{name: web, livenessProbe: {httpGet: {path: /a, port: 20300}}}";
        const QString overwrite = "@transparent-proxy-overwrite-probes: 'true', @original-pod: '{\"spec\": "
                                  "{\"containers\": [{\"name\": \"web\"}]}}'";
        QCOMPARE(faultsOf(v2(overwrite, moved)), "");
        QCOMPARE(dataOf(v2(overwrite, moved), proxyKind), QJsonValue::Undefined);
        VERIFY_CONTAINS(faultsOf(v2(overwrite + ", @transparent-proxy: 'true'", moved)),
                        "has no port in the original pod");
    }

    void aNameThatConsulWouldRefuseFailsWithNoWrite()
    {
        for (const FieldPath &path : {FieldPath{"metadata", "name"}, FieldPath{"spec", "serviceAccountName"}}) {
            QJsonObject pod = podJson("@mesh-inject-status: injected");
            setField(pod, path, "has.dot");
            VERIFY_CONTAINS(faultsOf(inputsFor(pod)), "Consul refuses");
            QVERIFY(mapPod(inputsFor(pod)).entries.isEmpty());
        }
    }

    void destinationsAreReadInEachForm()
    {
        const QString shape = "destination structured incorrectly: ";
        const QString peers = "destination currently does not support peers: ";
        const QString datacenters = "destination currently does not support datacenters: ";
        // The annotation; what it gives with tenancy off; and with it on. A text that ends in a space quotes it.
        const QList<std::array<QString, 3>> cases{
            {"p.port.up.svc:1234", "p|up||||:1234", "p|up||||:1234"},
            {"p.up:admin", "p|up||||:8080", "p|up||||:8080"},
            {"p.port.up.svc:1234:ignored", "p|up||||:1234", "p|up||||:1234"},
            {"p.port.up.svc.ns1.ns.part1.ap:1234", shape, "p|up|ns1|part1||:1234"},
            {"p.up.ns1.part1.x:1234", "p|up.ns1.part1.x||||:1234", "p|up|ns1|part1.x||:1234"},
            {"p.port.a.svc:1234, q . b : 2234", "p|a||||:1234 q|b||||:2234", "p|a||||:1234 q|b||||:2234"},
            {"p.port.a.svc.ns1.ns:1234", shape, "p|a|ns1|||:1234"},
            {"p.port.up.svc.ns1.ns.x.peer:1234", shape, peers},
            {"p.port.up.svc.ns1.ns.x.dc:1234", shape, datacenters},
            {"p.port.up.svc.x.peer:1234", peers, shape},
            {"p.port.up.svc.dc1.dc:1234", datacenters, shape},
            {"p.a:1234, q.b.foo:3234:dc2", datacenters + " q.b.foo:3234:dc2", datacenters + " q.b.foo:3234:dc2"},
            {"up:1234", shape, shape},
            {"up.svc:1234", shape, shape},
            {"up.svc.p.port:1234", shape, shape},
            {"p.portage.up.svc:1234", shape, shape},
            {"p.up", shape, shape},
            {"p.up:1234,x", shape + "x", shape + "x"},
            {"p.up:abc", "port value 0 in destination is invalid: ", "port value 0 in destination is invalid: "},
            {"up.svc:-1", "port value -1 in destination is invalid: ", "port value -1 in destination is invalid: "}};
        for (const auto &[text, off, on] : cases) {
            QCOMPARE(textOf(parseDestinations(podWith(destinationsKey, text), false)),
                     off.endsWith(' ') ? off + text : off);
            QCOMPARE(textOf(parseDestinations(podWith(destinationsKey, text), true)),
                     on.endsWith(' ') ? on + text : on);
        }
        QCOMPARE(errorText(parseDestinations(podWith(destinationsKey, "p.up:1234,"), false)),
                 "error processing destination annotations: " + shape
                     + "\nconsul.hashicorp.com/mesh-service-destinations is "
                       "\"p.up:1234,\"; expected PORT.port.SERVICE.svc:LOCAL-PORT, with commas between several.");
    }

    void upstreamsAreReadInEachForm()
    {
        const QString shape = "upstream structured incorrectly: ";
        const QList<std::array<QString, 3>> cases{
            {"db:1234:dc2, prepared_query:q:admin", "|db||||dc2:1234 query|q||||:8080",
             "|db||||dc2:1234 query|q||||:8080"},
            {"db.n.a:1", "|db.n.a||||:1", "|db|n|a||:1"},
            {"db.svc.x.peer:1", "|db|||x|:1", shape},
            {"db.svc.n.ns.x.dc:1", shape, "|db|n|||x:1"},
            {"db", shape, shape},
            {"a:1,b:1", "upstream repeats a local port: b:1", "upstream repeats a local port: b:1"}};
        for (const auto &[text, off, on] : cases) {
            QCOMPARE(textOf(parseUpstreams(podWith(upstreamsKey, text), false)), off.endsWith(' ') ? off + text : off);
            QCOMPARE(textOf(parseUpstreams(podWith(upstreamsKey, text), true)), on.endsWith(' ') ? on + text : on);
        }
    }

    void anUpstreamKeepsItsOptionsOrIsRefused()
    {
        const auto with = [](const QString &more) {
            return yaml("{DestinationType: service, DestinationName: db, LocalBindPort: 1, " + more + "}");
        };
        for (const QString service : {"db", "db.svc"}) {
            QCOMPARE(upstreamFor(service + ":1:port=admin&dc=dc2"), with("DestinationPort: admin, Datacenter: dc2"));
            QCOMPARE(upstreamFor(service + ":1:?meshGatewayMode=remote;local-bind-address=%3A:1&dc="),
                     with("MeshGateway: {Mode: remote}, LocalBindAddress: '::1'"));
            VERIFY_CONTAINS(upstreamFor(service + ":1:key=value").toString(), "unsupported upstream option");
            VERIFY_CONTAINS(upstreamFor(service + ":1:mesh_gateway_mode=far").toString(), "invalid upstream mesh");
            VERIFY_CONTAINS(upstreamFor(service + ":1:dc=%zz").toString(), "structured incorrectly");
        }
        QCOMPARE(upstreamFor("db:1:dc2?port=admin"), with("DestinationPort: admin, Datacenter: dc2"));
        QCOMPARE(upstreamFor("db.svc:1:admin"), with("DestinationPort: admin"));
        QCOMPARE(upstreamFor("db:1,other:1:local_bind_address=127.0.0.2"), with({}));
        VERIFY_CONTAINS(upstreamFor("db.svc.dc1.dc:1:dc=dc2").toString(), "two values");
        VERIFY_CONTAINS(upstreamFor("db.svc:1:dc2", "v1.9.0").toString(), "needs consul-k8s 2.0");
        VERIFY_CONTAINS(upstreamFor("db.svc:1:port=a", "v2.0.3", {1, 21}).toString(), "1.21 cannot take this");
        VERIFY_CONTAINS(mapPod(v2("@mesh-service-destinations: 'p.port.up.svc:1:a=b'")).warnings.join(' '),
                        "no options");
    }

    void theInjectorsSettingsAreReadFromItsCommand()
    {
        const QString variables = "{name: CONSUL_PARTITION, value: eu}, {name: CONSUL_DUAL_STACK, value: 'true'}";
        const Settings expected{.deniedNamespaces = {"ci", "lab"},
                                .partition = "eu",
                                .hasNamespaces = true,
                                .mirrorsNamespaces = true,
                                .mirroringPrefix = "k8s-",
                                .isTransparent = false,
                                .hasMetrics = true,
                                .scrapePort = 21000,
                                .authMethod = "consul-k8s-auth-method",
                                .isDualStack = true};
        QVERIFY(settingsOfScript(helmScript, variables) == expected);
        QVERIFY(settingsOfScript(QString(helmScript).replace("\n", "\r\n"), variables) == expected);
        QVERIFY(injectorSettingsIn(yaml("containers: [{args: [inject-connect, -default-enable-metrics]}]"))
                == Settings{.hasMetrics = true});
        VERIFY_CONTAINS(errorText(settingsOfScript(helmScript, "{name: CONSUL_PARTITION, valueFrom: {}}")),
                        "PARTITION");
        VERIFY_CONTAINS(errorText(settingsOfScript("x inject-connect $FLAGS")), "come from a variable");
        VERIFY_CONTAINS(errorText(settingsOfScript("sleep 1")), "no container runs");

        Inputs inputs = v1();
        inputs.settings =
            Settings{.scrapePort = 22000, .origins = {{Setting::ScrapePort, Settings::Origin::User}}}.completedBy(
                expected);
        const QJsonValue proxy = mapPod(inputs).entries.last().body.value("Service")["Proxy"];
        QCOMPARE(proxy["Config"]["envoy_prometheus_bind_addr"], "[::]:22000");
        QCOMPARE(proxy["LocalServiceAddress"], "::1");
    }

    void aDamagedCommandOrOptionIsRefusedOrGivesValidValues()
    {
        QRandomGenerator random(12);
        int read = 0;
        int taken = 0;
        for (int round = 0; round < 1000; ++round) {
            const Result<Settings> settings = settingsOfScript(mutated(helmScript.toUtf8(), random));
            QVERIFY(!errorText(settings).contains("marker"));
            QVERIFY(!settings || (isPort(settings->scrapePort) && !settings->authMethod.contains('$')));
            read += settings ? 1 : 0;
            const QJsonValue upstream = upstreamFor(mutated("db.svc:1:mesh_gateway_mode=local&dc=a%20b", random));
            QVERIFY(QStringList({"", "none", "local", "remote"}).contains(upstream["MeshGateway"]["Mode"].toString()));
            taken += upstream.isObject() ? 1 : 0;
        }
        QVERIFY(read > 50 && read < 1000 && taken > 50 && taken < 1000);
    }

    void aDamagedAnnotationIsRefusedOrGivesWhatConsulTakes()
    {
        QRandomGenerator random(11);
        int taken = 0;
        for (int round = 0; round < 3000; ++round) {
            const QString text = mutated("p.port.a.svc.n.ns:1234,q.b.c:admin", random);
            Inputs inputs = v2();
            auto pod = std::make_shared<Pod>(*inputs.pod);
            pod->annotations[keyPrefix + destinationsKey] = text;
            pod->annotations[keyPrefix + upstreamsKey] =
                mutated("a.svc.n.ns:1234,b.c:admin:dc,prepared_query:q:9", random);
            inputs.pod = pod;
            inputs.settings.hasNamespaces = true;
            const QJsonValue data = dataOf(inputs, destinationsKind);
            QVERIFY2(data.isObject() == faultsOf(inputs).isEmpty(), qPrintable(text));
            QVERIFY2(!data.isObject() || faultsInResource("destinations", data.toObject(), false).isEmpty(),
                     qPrintable(text));
            taken += data.isObject() ? 1 : 0;
            for (const Consul::Destination &upstream :
                 parseUpstreams(*pod, true).value_or(QList<Consul::Destination>()))
                QVERIFY(isPort(upstream.localPort) && !upstream.service.isEmpty());
            const std::optional<Login> login = parseLogin(mutated(R"(login: {"pod":"a/b","pod-uid":"u"})", random));
            QVERIFY(!login || isNamespaceName(login->pod.namespaceName));
        }
        QVERIFY(taken > 100 && taken < 2900);
    }

    void aTokensDescriptionNamesItsPodInFullOrNotAtAll()
    {
        const Login expected{{podKind, "shop", "web-0"}, "u1"};
        QVERIFY(parseLogin(R"(token {x} created via login: {"pod":"shop/web-0","pod-uid":"u1"})") == expected);
        for (const QString text : {"token created via login", R"(: {"pod":"web-0"})", R"(: {"pod":})", "{}", "}"})
            QVERIFY2(!parseLogin(text), qPrintable(text));
    }

    void aNewerV1ServerGetsTheModeTheLocalityAndTheVirtualAddress()
    {
        Inputs inputs =
            v1("@transparent-proxy: 'true', @connect-service-port: admin, @connect-service: shop, "
               "@service-tags: 'a\\,b,$POD_NAME', @service-meta-team: $POD_NAME, @service-meta-pod-uid: forged");
        inputs.node =
            std::make_shared<ClusterNode>(nodeKind, yaml("metadata: {labels: {topology.kubernetes.io/region: eu}}"));
        inputs.server.version = {1, 22};
        const Mapping mapping = mapPod(inputs);
        const QJsonValue proxy = mapping.entries.value(1).body["Service"];
        QCOMPARE(proxy["ID"], "foo-shop-sidecar-proxy");
        QCOMPARE(proxy["Proxy"]["Mode"], "transparent");
        QCOMPARE(proxy["Locality"], yaml("Region: eu"));
        QCOMPARE(proxy["TaggedAddresses"], yaml("virtual: {Address: 192.0.2.200, Port: 81}"));
        QCOMPARE(proxy["Tags"], QJsonArray({"a,b", "foo"}));
        QCOMPARE(proxy["Meta"]["team"], "foo");
        QCOMPARE(proxy["Meta"]["pod-uid"], "u1");
        QCOMPARE(mapping.warnings, QStringList());
    }

    void aPodWithSeveralNamesGetsAPortAndAProxyForEach()
    {
        const QList<Entry> entries = mapPod(v1("@connect-service: 'other,web', @connect-service-port: 'public,admin', "
                                               "@connect-service-upstreams: 'db:1'"))
                                         .entries;
        QCOMPARE(entries.value(0).body.value("Service")["Port"], 8080);
        QCOMPARE(entries.value(1).body.value("Service")["Port"], 20001);
        QCOMPARE(entries.value(1).body.value("Service")["Proxy"]["Upstreams"], QJsonValue::Undefined);
    }

    void everyCredentialStaysWithItsAddress()
    {
        QProcessEnvironment environment;
        for (const QString name :
             {"HTTP_TOKEN", "HTTP_TOKEN_FILE", "CLIENT_CERT", "CLIENT_KEY", "CACERT", "TLS_SERVER_NAME"})
            environment.insert("CONSUL_" + name, "exported");
        environment.insert("CONSUL_HTTP_SSL_VERIFY", "false");
        const Connection saved{.address = "https://saved", .keyFile = "saved"};
        const auto usesEnvironment = [&environment](const Connection &flags, const Connection &stored) {
            return !Connection::choose(flags, stored, environment).environment.isEmpty();
        };
        QVERIFY(!usesEnvironment({}, saved));
        QVERIFY(usesEnvironment({"typed"}, {}));
        QCOMPARE(Connection::choose({"typed"}, saved, environment).keyFile, "");
        QCOMPARE(Connection::choose({.keyFile = "typed"}, saved, environment).keyFile, "typed");

        environment.insert("CONSUL_HTTP_ADDR", "https://SAVED:443/");
        QVERIFY(usesEnvironment({}, saved) && usesEnvironment({}, {}) && !usesEnvironment({"typed"}, {}));
        QCOMPARE(Connection::choose({}, saved, environment).keyFile, "saved");
        environment.insert("CONSUL_HTTP_ADDR", "http://me:marker@saved");
        const QString error = errorText(Connection::choose({}, saved, environment).server());
        QVERIFY2(error.contains("neither is contacted") && !error.contains("marker"), qPrintable(error));
    }

    void consulsOwnVariablesAreReadAsItsToolsReadThem()
    {
        const QTemporaryDir folder;
        Connection connection{"consul.example:8501/"};
        connection.environment.insert("CONSUL_HTTP_SSL", "true");
        connection.environment.insert("CONSUL_HTTP_TOKEN", "inline");
        QCOMPARE(connection.url(), "https://consul.example:8501");
        QCOMPARE(connection.credentials().value().authorization, "inline");
        connection.environment.insert("CONSUL_HTTP_TOKEN_FILE",
                                      writeFile(folder.filePath("jeton é"), "\xEF\xBB\xBFin-file\r\n"));
        QCOMPARE(connection.credentials().value().authorization, "in-file");
        connection.tokenFile = folder.filePath("absent");
        VERIFY_CONTAINS(errorText(connection.credentials()), "absent");
        connection.tokenFile = "5f423562-aca1-53c3-e121-cb0eb2ea1cd3";
        QVERIFY(!connection.credentials() && !errorText(connection.credentials()).contains(connection.tokenFile));
        connection.environment.insert("CONSUL_CACERT", folder.filePath("jeton é"));
        VERIFY_CONTAINS(errorText(connection.server()), "holds no PEM certificate");
        for (const QString address :
             {"unix:///run/consul.sock", "http://me:marker@host", "host/?token=marker", "a b?marker"}) {
            const QString error = errorText(Connection{address}.server());
            QVERIFY2(error.contains("is not an address of Consul") && !error.contains("marker"), qPrintable(error));
        }
    }
};

QTEST_GUILESS_MAIN(TestMapping)
#include "tst_mapping.moc"
