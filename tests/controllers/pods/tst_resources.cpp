#include "core/objects/kinds.h"
#include "tests/support/consulstandin.h"
#include "tests/support/meshfixture.h"
#include "tests/support/podsconsole.h"

using namespace Pilothouse::Consul;

namespace {

const QString withEverything = "@mesh-service-destinations: 'p.up:1234', @transparent-proxy: 'true'";
const QString movedProbes =
    "{name: web, image: i, livenessProbe: {httpGet: {path: /livez, port: 20300}}, readinessProbe: "
    "{httpGet: {path: /readyz, port: 20400}}, startupProbe: {httpGet: {path: /startupz, port: 20500}}}";

QString originalPod()
{
    const QJsonObject pod =
        yaml("spec: {containers: [{name: web, ports: [{name: http, containerPort: 2001}], livenessProbe: {httpGet: "
             "{port: http}}, readinessProbe: {httpGet: {port: 2000}}, startupProbe: {httpGet: {port: 2002}}}]}");
    return "@original-pod: '" + QJsonDocument(pod).toJson(QJsonDocument::Compact) + "'";
}

} // namespace

/// The V2 back end, on a real API server and a stand-in for Consul.
class TestResources : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    std::unique_ptr<ConsulStandIn> m_consul;
    std::unique_ptr<MeshFixture> m_world;
    Settings m_settings;
    std::unique_ptr<PodsConsole> m_console;

    void observe(const QString &user = "operator")
    {
        Connection connection{m_consul->url()};
        connection.environment.insert("CONSUL_HTTP_TOKEN", ConsulStandIn::token);
        m_console = std::make_unique<PodsConsole>(m_plane.configFor(user), connection, m_settings, m_world->home);
    }

    void automate()
    {
        observe();
        m_console->automate();
    }

    [[nodiscard]] QJsonValue stored(const QString &kind) const
    {
        return m_consul->resources.value("default/default/" + kind + "/foo");
    }

    [[nodiscard]] QString loginOf(const QString &more = {}) const
    {
        return u"token created via login: {\"pod\":\"%1/foo\"%2}"_s.arg(m_world->home, more);
    }

    void removePodAndWait()
    {
        m_consul->takeRequests();
        m_world->remove("foo");
        EVENTUALLY(!m_console->has("foo") && m_console->reconciler->isIdle());
    }

private slots:
    void init()
    {
        m_consul = std::make_unique<ConsulStandIn>();
        m_world = std::make_unique<MeshFixture>(m_plane);
        m_settings = {.allowedNamespaces = {m_world->home}, .isTransparent = false, .overwritesProbes = false};
        m_plane.forgetAudit();
    }

    void cleanup() { m_console.reset(); }

    void aStockServerThatListsWorkloadsIsV1()
    {
        m_consul->hasV2Catalog = false;
        observe();
        VERIFY_OK(m_console->controller->mayReconcile());
        QVERIFY(valueOf(m_console->controller->catalog()->server()).api == Api::V1);
    }

    void anOutageOfTheV1CatalogIsNotTakenForV2()
    {
        m_consul->hasV2Catalog = false;
        m_consul->fault = [](const HttpStandIn::Request &request) {
            return request.target.startsWith("/v1/catalog")
                       ? std::optional(HttpStandIn::answer(500, "No cluster leader"))
                       : std::nullopt;
        };
        observe();
        VERIFY_CONTAINS(errorText(m_console->controller->mayReconcile()), "No cluster leader");
    }

    void aResourceThatChangesAtTheLastMomentIsNeitherOverwrittenNorRemoved_data()
    {
        QTest::addColumn<QByteArray>("method");
        QTest::newRow("overwritten") << QByteArray("PUT");
        QTest::newRow("removed") << QByteArray("DELETE");
    }

    void aResourceThatChangesAtTheLastMomentIsNeitherOverwrittenNorRemoved()
    {
        QFETCH(const QByteArray, method);
        m_world->add({});
        automate();
        const QJsonObject theirs{{"managed-by", "someone"}};
        m_consul->fault = [&](const HttpStandIn::Request &request) {
            if (request.method == method) {
                QJsonObject &workload = m_consul->resources["default/default/workload/foo"];
                workload["metadata"] = theirs;
                workload["version"] = "theirs";
            }
            return std::nullopt;
        };
        if (method == "PUT")
            m_world->setStatus("foo", "podIP: 10.0.0.2, podIPs: [{ip: 10.0.0.2}]");
        else
            m_world->remove("foo");
        EVENTUALLY(m_console->journal().contains("CAS operation failed"));
        m_console->readConsul();
        QCOMPARE(stored("workload")["metadata"], theirs);
    }

    void noTokenThatConsulQuotesOrListsIsShownOrJournalled()
    {
        m_world->add({});
        m_consul->addToken("spent", loginOf(",\"pod-uid\":\"" + m_world->uidOf("foo") + '"'));
        automate();
        m_consul->fault = [](const HttpStandIn::Request &request) {
            const QByteArray quote = "quoted " + request.headers.value("x-consul-token");
            return request.method == "DELETE" ? std::optional(HttpStandIn::answer(500, quote)) : std::nullopt;
        };
        m_world->remove("foo");
        EVENTUALLY(m_console->row().message.contains("quoted ***") && m_console->journal().contains("ACLToken/spent"));
        QString seen = m_console->row().message + m_console->journal();
        for (const Held &held : m_console->controller->explain(m_console->id()).held)
            seen += QJsonDocument(held.body).toJson();
        QVERIFY2(!seen.contains("marker"), qPrintable(seen));
    }

    void injectorsThatDisagreeOrAreNotRunningAreNotFollowed()
    {
        m_world->add({.annotations = "@transparent-proxy-overwrite-probes: 'false'"});
        automate();
        m_settings.isTransparent = true;
        const auto setReady = [this](const QString &name, int count) {
            m_plane.patch("-n " + m_world->home + " --subresource=status deployment/" + name,
                          u"status: {replicas: 1, readyReplicas: %1}"_s.arg(count));
        };
        m_world->addInjector(m_world->home + "/one", {"-default-enable-transparent-proxy=false"});
        m_world->addInjector(m_world->home + "/two", {});
        setReady("one", 1);
        setReady("two", 1);
        automate();
        QCOMPARE(m_console->row().plan.deletionTexts(), {"the present proxy mode of ProxyConfiguration/default/foo"});
        VERIFY_CONTAINS(m_console->row().plan.remarks.join(' '), "/two disagree");
        m_console->reconciler->setAutomatic({});
        m_world->kubectl("delete deployment/two");
        EVENTUALLY_EQUAL(m_console->agreement(), "agrees");
        QCOMPARE(m_console->controller->counterpart(), Presence::Alive);
        setReady("one", 0);
        EVENTUALLY(m_console->row().plan.remarks.join(' ').contains("/one is not running"));
        m_world->kubectl("delete deployment/one");
    }

    void aPodBecomesAWorkloadThatOwnsAHealthStatusAndNothingIsWrittenTwice()
    {
        m_world->add({});
        automate();
        QCOMPARE(m_consul->takeWrites(), QStringList({"PUT workload/foo", "PUT healthstatus/foo"}));
        QCOMPARE(stored("workload")["data"],
                 yaml("{addresses: [{host: 10.0.0.1, ports: [public, admin, mesh]}], identity: foo, ports: "
                      "{public: {port: 80}, admin: {port: 8080}, mesh: {port: 20000, protocol: PROTOCOL_MESH}}}"));
        QCOMPARE(stored("workload")["metadata"],
                 yaml("{managed-by: consul-k8s-pod-controller, k8s-namespace: " + m_world->home + "}"));
        QCOMPARE(stored("healthstatus")["data"],
                 yaml("{type: kubernetes-readiness, status: HEALTH_PASSING, description: "
                      "Kubernetes Readiness Check, output: Kubernetes health checks passing}"));
        QCOMPARE(stored("healthstatus")["owner"], stored("workload")["id"]);
        automate();
        QCOMPARE(m_console->row().state, State::Ready);
        QCOMPARE(m_consul->takeWrites() + m_plane.writes(), QStringList());
    }

    void changesToAPodAreMirrored()
    {
        automate();
        m_world->add({.annotations = "@mesh-service-destinations: 'p.port.up.svc:1234'"});
        EVENTUALLY_EQUAL(m_console->row().state, State::Ready);
        QCOMPARE(stored("destinations")["data"],
                 yaml("{workloads: {names: [foo]}, destinations: [{destinationPort: p, ipPort: {ip: 127.0.0.1, port: "
                      "1234}, destinationRef: "
                      "{name: up, type: {group: catalog, groupVersion: v2beta1, kind: Service}, tenancy: {partition: "
                      "default, namespace: default}}}]}"));
        m_consul->takeRequests();
        m_world->setStatus("foo", "conditions: [{type: Ready, status: 'False'}]");
        EVENTUALLY_EQUAL(stored("healthstatus")["data"]["status"], "HEALTH_CRITICAL");
        m_world->kubectl("annotate --overwrite pod/foo @mesh-service-destinations=q.other:1");
        EVENTUALLY_EQUAL(stored("destinations")["data"]["destinations"][0]["destinationPort"], "q");
        m_world->kubectl("annotate pod/foo @mesh-service-destinations-");
        EVENTUALLY(stored("destinations")["id"].isUndefined());
        m_plane.kubectl("label namespace " + m_world->home + " consul.hashicorp.com/transparent-proxy=true");
        EVENTUALLY(stored("proxyconfiguration")["id"].isObject());
        QCOMPARE(m_consul->takeWrites(), QStringList({"PUT healthstatus/foo", "PUT destinations/foo",
                                                      "DELETE destinations/foo", "PUT proxyconfiguration/foo"}));
    }

    void aWorkloadIsReplacedWhole()
    {
        m_world->add({});
        automate();
        m_console.reset();
        m_world->remove("foo");
        m_world->add({.containers = "{name: web, image: i, ports: [{name: public, containerPort: 80}]}"});
        automate();
        QCOMPARE(stored("workload")["data"]["ports"].toObject().keys(), QStringList({"mesh", "public"}));
    }

    void aPodThatIsNotInjectedOrHasNoAddressCostsNoWrite()
    {
        m_world->add({.name = "plain", .mark = "a: b"});
        m_world->add({.status = ""});
        automate();
        QCOMPARE(m_console->row("plain").state, State::Skipped);
        QCOMPARE(m_console->row().state, State::Pending);
        QCOMPARE(m_consul->takeWrites(), QStringList());
        m_world->setStatus("foo", "podIP: 10.0.0.1, conditions: [{type: Ready, status: 'True'}]");
        EVENTUALLY_EQUAL(m_console->row().state, State::Ready);
    }

    void theSystemsNamespacesAreLeftAloneEvenWhenAllAreAllowed()
    {
        m_plane.kubectl("-n kube-system create serviceaccount foo");
        m_world->home = "kube-system";
        m_world->add({.name = "system"});
        m_settings.allowedNamespaces = {"*"};
        automate();
        QCOMPARE(m_console->row("system").state, State::Skipped);
        QCOMPARE(m_consul->takeRequests().filter("system"), QStringList());
    }

    void settingsOrAnnotationsConfigureTheProxy_data()
    {
        QTest::addColumn<bool>("bySettings");
        QTest::newRow("settings") << true;
        QTest::newRow("annotations") << false;
    }

    void settingsOrAnnotationsConfigureTheProxy()
    {
        QFETCH(const bool, bySettings);
        const QString own =
            ", @transparent-proxy: 'true', @transparent-proxy-overwrite-probes: 'true', @enable-metrics: 'true', "
            "@prometheus-scrape-port: '21234'";
        if (bySettings)
            m_settings = {.allowedNamespaces = {m_world->home},
                          .hasMetrics = true,
                          .scrapePort = 1234,
                          .hasTelemetryCollector = true};
        m_world->add({.annotations = originalPod() + (bySettings ? "" : own), .containers = movedProbes});
        automate();
        const QJsonValue data = stored("proxyconfiguration")["data"];
        QCOMPARE(data["dynamicConfig"], yaml("{mode: PROXY_MODE_TRANSPARENT, transparentProxy: {outboundListenerPort: "
                                             "15001}, exposeConfig: {exposePaths: ["
                                             "{listenerPort: 20300, path: /livez, localPathPort: 2001}, {listenerPort: "
                                             "20400, path: /readyz, localPathPort: 2000}, "
                                             "{listenerPort: 20500, path: /startupz, localPathPort: 2002}]}}"));
        QCOMPARE(data["bootstrapConfig"],
                 yaml(bySettings
                          ? "{prometheusBindAddr: '0.0.0.0:1234', telemetryCollectorBindSocketDir: /consul/mesh-inject}"
                          : "{prometheusBindAddr: '0.0.0.0:21234'}"));
        observe();
        QCOMPARE(m_console->agreement(), "agrees");
    }

    void aBadAnnotationKeepsWhatConsulHasAndSparesTheRest()
    {
        m_world->add({.annotations = withEverything});
        automate();
        QCOMPARE(m_consul->takeWrites(), QStringList({"PUT proxyconfiguration/foo", "PUT workload/foo",
                                                      "PUT destinations/foo", "PUT healthstatus/foo"}));
        m_world->kubectl("annotate --overwrite pod/foo @mesh-service-destinations=p.up @transparent-proxy=maybe");
        m_world->setStatus("foo", "conditions: []");
        EVENTUALLY_EQUAL(stored("healthstatus")["data"]["status"], "HEALTH_CRITICAL");
        QCOMPARE(m_consul->takeWrites(), QStringList{"PUT healthstatus/foo"});
        QCOMPARE(m_console->row().state, State::Failed);
        VERIFY_CONTAINS(m_console->row().message, "is \"maybe\"; expected true or false");
        VERIFY_CONTAINS(m_console->row().message, "is \"p.up\"; expected PORT");
    }

    void mirroringBeatsTheDestinationNamespace()
    {
        m_world->add({.annotations = withEverything});
        m_settings.hasNamespaces = true;
        m_settings.destinationNamespace = "dest";
        m_settings.partition = "p1";
        m_settings.mirroringPrefix = "k8s-";
        m_consul->tenancies = {"p1/dest", "p1/k8s-" + m_world->home};
        m_consul->version = "1.17.3";
        for (const bool mirrors : {false, true}) {
            m_settings.mirrorsNamespaces = mirrors;
            automate();
            QCOMPARE(QStringList(m_consul->resources.keys()).filter(m_consul->tenancies[mirrors] + '/').size(), 4);
            observe();
            QCOMPARE(m_console->agreement(), "agrees");
        }
        QCOMPARE(m_consul->resources.size(), 8);
        QCOMPARE(m_consul->takeRequests().filter("PUT").filter("peer_name=local").size(), 8);
    }

    void aMissingConsulNamespaceIsWaitedFor()
    {
        m_world->add({.annotations = withEverything});
        m_settings.hasNamespaces = true;
        m_settings.destinationNamespace = "dest";
        automate();
        EVENTUALLY(m_console->row().state == State::Pending
                   && m_console->row().message.contains("namespace not found"));
        QCOMPARE(m_consul->takeWrites().filter(QRegularExpression("workload|destinations|health")), QStringList());
        m_consul->tenancies.append("default/dest");
        EVENTUALLY_EQUAL(m_console->row().state, State::Ready);
    }

    void aDeletedPodLosesItsResourcesInOrderAndOnlyItsOwnTokens()
    {
        m_settings.authMethod = "k8s";
        m_consul->addToken("a-bad", "token created via login: {\"pod\":}");
        m_consul->addToken("b-bare", "token created via login");
        m_consul->addToken("c-other", "token created via login: {\"pod\":\"other/foo\"}");
        m_consul->addToken("d-ours", loginOf(",\"component\":\"x\""));
        m_world->add({.annotations = withEverything});
        automate();
        QCOMPARE(m_consul->tokens.size(), 4);
        removePodAndWait();
        QCOMPARE(m_consul->takeWrites(), QStringList({"DELETE workload/foo", "DELETE destinations/foo",
                                                      "DELETE proxyconfiguration/foo", "DELETE token/d-ours"}));
        EVENTUALLY(m_consul->resources.isEmpty());
    }

    void deletingWhatHasAlreadyGoneSucceeds()
    {
        m_settings.authMethod = "k8s";
        m_consul->addToken("ours", loginOf());
        m_world->add({});
        automate();
        const QSignalSpy runs(m_console->reconciler, &Reconciler::appliedAutomatically);
        m_consul->fault = [this](const HttpStandIn::Request &request) {
            if (request.method == "DELETE") {
                m_consul->resources.clear();
                m_consul->tokens.clear();
                m_consul->tenancies.clear();
            }
            return std::nullopt;
        };
        removePodAndWait();
        QCOMPARE(m_consul->takeWrites(), QStringList({"DELETE workload/foo", "DELETE token/ours"}));
        VERIFY_OK(runs.last().last().value<RunReport>().result);
    }

    void anOrphanOfUnknownOriginIsRemovedOnlyWhenPicked()
    {
        m_world->add({});
        automate();
        m_console.reset();
        m_world->remove("foo");
        m_consul->takeRequests();
        automate();
        QCOMPARE(m_console->agreement(), "orphan");
        QCOMPARE(m_consul->takeWrites(), QStringList());
        VERIFY_OK(m_console->reconcile().result);
        EVENTUALLY(m_consul->resources.isEmpty());
    }

    void twoPodsOfOneNameNeverOverwriteEachOther()
    {
        m_world->add({});
        const MeshFixture second(m_plane);
        second.add({.status = "podIP: 10.0.0.2"});
        m_settings.allowedNamespaces.append(second.home);
        automate();
        const auto stateOf = [this](const QString &home) {
            return m_console->reconciler->rows().value({podKind, home, "foo"}).state;
        };
        const bool firstWon = stateOf(m_world->home) == State::Ready;
        QCOMPARE(stateOf(firstWon ? second.home : m_world->home), State::Failed);
        QCOMPARE(m_consul->takeWrites().size(), 2);
        (firstWon ? *m_world : second).remove("foo");
        EVENTUALLY_EQUAL(stored("workload")["data"]["addresses"][0]["host"], firstWon ? "10.0.0.2" : "10.0.0.1");
    }

    void aFailedReadIsNeverTakenForAnEmptyCatalog_data()
    {
        QTest::addColumn<QByteArray>("answer");
        QTest::newRow("Permission denied")
            << HttpStandIn::answer(403, "Permission denied for " + ConsulStandIn::token.toUtf8());
        QTest::newRow("No cluster leader") << HttpStandIn::answer(500, "No cluster leader");
        QTest::newRow("not JSON") << HttpStandIn::answer(200, "<html>");
        QTest::newRow("hides part") << HttpStandIn::answer(200, "{}", "X-Consul-Results-Filtered-By-ACLs: true\r\n");
        QTest::newRow("Cannot reach") << HttpStandIn::answer(200, "{\"resources\": []}").chopped(3);
    }

    void aFailedReadIsNeverTakenForAnEmptyCatalog()
    {
        QFETCH(const QByteArray, answer);
        m_world->add({});
        automate();
        m_consul->fault = [answer](const HttpStandIn::Request &request) {
            return request.target.contains("healthstatus") ? std::optional(answer) : std::nullopt;
        };
        m_console->readConsul();
        const QString said = m_console->reconciler->rows().value(consulRow).message;
        VERIFY_CONTAINS(said, QString(QTest::currentDataTag()));
        QVERIFY(!said.contains(ConsulStandIn::token));
        QCOMPARE(m_console->row().state, State::Blocked);
        QCOMPARE(m_console->agreement(), "unknown");
        removePodAndWait();
        QCOMPARE(m_consul->takeWrites(), QStringList());
        m_consul->fault = {};
        m_console->readConsul();
        QCOMPARE(m_consul->takeWrites(), QStringList{"DELETE workload/foo"});
    }

    void consulIsReadInBulkAndGettingNodesAndNamespacesIsEnough()
    {
        m_plane.grant("tenant", "get,list,watch", "pods");
        m_plane.grant("tenant", "get", "nodes,namespaces");
        m_plane.apply(
            "---\n{apiVersion: v1, kind: Node, metadata: {name: n9, labels: {topology.kubernetes.io/region: eu}}}");
        for (const QString name : {"foo", "bar", "baz"})
            m_world->add({.name = name, .node = "n9"});
        observe("tenant");
        QCOMPARE(m_consul->takeRequests().filter(QRegularExpression("foo|bar|baz")), QStringList());
        VERIFY_OK(m_console->reconcile().result);
        QCOMPARE(stored("workload")["data"]["locality"], yaml("region: eu"));

        // Someone who may not read the node has no reason to take its locality away.
        m_plane.grant("viewer", "get,list,watch", "pods,namespaces");
        observe("viewer");
        QCOMPARE(m_console->agreement(), "agrees");
    }
};

QTEST_GUILESS_MAIN(TestResources)
#include "tst_resources.moc"
