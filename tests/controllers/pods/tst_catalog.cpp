#include "tests/support/consulagent.h"
#include "tests/support/meshfixture.h"
#include "tests/support/podsconsole.h"

using namespace Pilothouse::Consul;

namespace {

const QString writesAll = R"(service_prefix "" { policy = "write" } node_prefix "" { policy = "write" })";

QStringList pairOf(const QString &instance, const QString &status = "passing")
{
    return {instance + ' ' + status, instance + "-sidecar-proxy " + status};
}

} // namespace

/// The V1 back end, on a real Consul, with the real kube-controller-manager writing Endpoints.
class TestCatalog : public QObject
{
    Q_OBJECT

    ControlPlane m_plane{ControlPlane::Controllers::Real};
    std::unique_ptr<ConsulAgent> m_consul;
    std::unique_ptr<MeshFixture> m_world;
    Connection m_connection;
    Settings m_settings;
    std::unique_ptr<PodsConsole> m_console;

    void observe()
    {
        m_console =
            std::make_unique<PodsConsole>(m_plane.configFor("operator"), m_connection, m_settings, m_world->home);
    }

    void automate()
    {
        observe();
        m_console->automate();
    }

    void useTokenWith(const QString &rules)
    {
        const QString name = "policy-" + QString::number(qHash(rules));
        m_consul->call("PUT", "acl/policy", "{Name: " + name + ", Rules: '" + rules + "'}");
        const QJsonValue token = m_consul->call("PUT", "acl/token", "Policies: [{Name: " + name + "}]");
        m_connection.environment.insert("CONSUL_HTTP_TOKEN", token["SecretID"].toString());
    }

    /// As a consul-k8s with metrics on would have left the pod.
    void registerWithMetrics()
    {
        m_world->addMember({});
        m_settings.hasMetrics = true;
        automate();
        m_console.reset();
        m_settings.hasMetrics = false;
    }

    [[nodiscard]] QJsonValue proxy() const { return m_consul->service("n1-virtual", "foo-web-sidecar-proxy")["Proxy"]; }

private slots:
    void init()
    {
        m_world = std::make_unique<MeshFixture>(m_plane);
        m_world->addService();
        m_consul = std::make_unique<ConsulAgent>(m_plane);
        m_connection = {m_consul->url};
        m_connection.environment.insert("CONSUL_HTTP_TOKEN", m_consul->token);
        m_settings = {.allowedNamespaces = {m_world->home}, .isTransparent = false};
    }

    void cleanup()
    {
        m_console.reset();
        m_consul.reset();
        m_world->removeConsulK8s();
    }

    void aPodBecomesAServiceAndAProxyAndASecondPassChangesNothing()
    {
        m_settings.hasMetrics = true;
        m_world->addMember({.annotations = "@service-tags: a, @connect-service-upstreams: 'db:1234', "
                                           "@proxy-config-map: '{\"zero\": 0, \"nested\": {\"a\": \"b\"}}'"});
        observe();
        QCOMPARE(m_console->agreement(), "not registered");
        QCOMPARE(m_console->reconcile().outcomes.size(), 2);
        QCOMPARE(m_consul->instances(), pairOf("n1-virtual/foo-web"));
        const QJsonValue proxy = m_consul->service("n1-virtual", "foo-web-sidecar-proxy");
        QCOMPARE(
            proxy["Meta"],
            yaml("{pod-name: foo, k8s-service-name: web, managed-by: consul-k8s-endpoints-controller, synthetic-node: "
                 "'true', k8s-namespace: "
                 + m_world->home + ", pod-uid: " + m_world->uidOf("foo") + "}"));
        QCOMPARE(proxy["Port"], 20000);
        QCOMPARE(proxy["Tags"], QJsonArray{"a"});
        QCOMPARE(proxy["Proxy"]["LocalServicePort"], 8080);
        QCOMPARE(proxy["Proxy"]["Upstreams"][0]["LocalBindPort"], 1234);
        QCOMPARE(proxy["Proxy"]["Config"],
                 yaml("{zero: 0, nested: {a: b}, envoy_prometheus_bind_addr: '0.0.0.0:20200'}"));
        QCOMPARE(m_consul->call("GET", "health/checks/web")[0]["CheckID"], m_world->home + "/foo-web");

        observe();
        QCOMPARE(m_console->agreement(), "agrees");
        QCOMPARE(m_console->reconcile().outcomes.size(), 0);
        QCOMPARE(m_consul->service("n1-virtual", "foo-web-sidecar-proxy")["ModifyIndex"], proxy["ModifyIndex"]);
    }

    void aPodsWholeLifeIsMirroredAndItsNodeStays()
    {
        automate();
        m_world->addMember({.name = "bar"});
        m_world->addMember({.annotations = "@service-tags: a"});
        EVENTUALLY_EQUAL(m_consul->instances(), pairOf("n1-virtual/bar-web") + pairOf("n1-virtual/foo-web"));
        m_world->setStatus("bar", "conditions: [{type: Ready, status: 'False'}]");
        m_world->kubectl("annotate pod/foo @service-tags-");
        EVENTUALLY_EQUAL(m_consul->instances(),
                         pairOf("n1-virtual/bar-web", "critical") + pairOf("n1-virtual/foo-web"));
        EVENTUALLY(m_consul->service("n1-virtual", "foo-web")["Tags"].toArray().isEmpty());
        m_consul->call("PUT", "catalog/deregister", "{Node: n1-virtual, ServiceID: foo-web}");
        EVENTUALLY(m_consul->service("n1-virtual", "foo-web").isObject());

        m_world->remove("bar");
        EVENTUALLY_EQUAL(m_consul->instances(), pairOf("n1-virtual/foo-web"));
        QCOMPARE(m_consul->call("GET", "health/node/n1-virtual").toArray().size(), 2);
        m_world->remove("foo");
        EVENTUALLY(m_consul->instances().isEmpty());
        m_console->readConsul();
        QCOMPARE(m_consul->nodes(), QStringList{"n1-virtual"});
        QCOMPARE(m_consul->call("GET", "health/node/n1-virtual").toArray().size(), 0);
    }

    void aServiceThatTheTokenMayNotReadOutlivesTheLastPodOfItsNode()
    {
        m_world->addMember({});
        useTokenWith(writesAll + R"( service "theirs" { policy = "deny" })");
        automate();
        m_consul->call("PUT", "catalog/register",
                       "{Node: n1-virtual, Address: 192.0.2.1, SkipNodeUpdate: true, Service: {Service: theirs}}");
        m_world->remove("foo");
        EVENTUALLY(!m_console->has("foo"));
        m_console->readConsul();
        QCOMPARE(m_consul->instances(), QStringList{"n1-virtual/theirs "});
    }

    void whatAFinerRuleHidesIsUnknownAndNotMissing_data()
    {
        QTest::addColumn<QString>("rule");
        QTest::newRow("service web") << R"( service "web" { policy = "deny" })";
        QTest::newRow("node n1-virtual") << R"( node_prefix "n1" { policy = "deny" })";
    }

    void whatAFinerRuleHidesIsUnknownAndNotMissing()
    {
        QFETCH(const QString, rule);
        m_world->addMember({});
        automate();
        useTokenWith(writesAll + rule);
        automate();
        QCOMPARE(m_console->agreement(), "unknown");
        QCOMPARE(m_console->row().state, State::Blocked);
        VERIFY_CONTAINS(errorText(m_console->reconcile().result),
                        "may not read the " + QString(QTest::currentDataTag()));
        QCOMPARE(m_console->journal(), "");
    }

    void anOrphanWhoseIdPassesToAnotherPodMeanwhileStays()
    {
        const QString pod = m_world->home + "/theirs";
        m_consul->addOrphan("far-virtual", "198.51.100.1", pod);
        observe();
        const auto replace = [&] { m_consul->addOrphan("far-virtual", "198.51.100.1", pod, "new"); };
        const RunReport report = m_console->reconcileAgainst("theirs@far-virtual", replace);
        QCOMPARE(m_consul->service("far-virtual", "theirs-web")["Meta"]["pod-uid"], "new");
        VERIFY_CONTAINS(errorText(report.result), "belongs to another pod now, and stays");
    }

    void consulItselfRefusesToRemoveAnInstanceThatChangesAtTheLastMoment()
    {
        m_world->addMember({});
        automate();
        const QString pod = m_world->home + "/gone";
        m_console->reconciler->setAutomatic({});
        m_consul->addOrphan("n1-virtual", "192.0.2.1", pod);
        m_console->readConsul();
        // The guard is asked just before each request that writes, and weights are not among what is compared.
        int weight = 1;
        m_console->reconciler->setAutomatic([&](const ObjectId &) {
            m_consul->addOrphan("n1-virtual", "192.0.2.1", pod, "gone", u"Weights: {Passing: %1}"_s.arg(++weight));
            return Result<>();
        });
        EVENTUALLY(m_console->journal().contains("gone-web\\\" on node \\\"n1-virtual\\\", index is stale"));
        m_console->automate();
        EVENTUALLY_EQUAL(m_consul->instances(), pairOf("n1-virtual/foo-web"));
    }

    void whatAnotherClusterRegistersMeanwhileIsNotOverwritten()
    {
        m_world->addMember({});
        observe();
        const auto rival = [this] { m_consul->addOrphan("n1-virtual", "198.51.100.1", m_world->home + "/foo"); };
        m_console->reconcileAgainst("foo", rival);
        QCOMPARE(m_consul->instances(), QStringList{"n1-virtual/foo-web "});
        VERIFY_CONTAINS(m_console->row().message, "belongs to the pod " + m_world->home + "/foo@n1-virtual");
    }

    void anUpdateKeepsTheProxyAProxyAndUpstreamsKeepTheirOptions()
    {
        m_world->addMember({});
        automate();
        m_world->kubectl("annotate pod/foo @connect-service-upstreams="
                         "db.svc:1234:local_bind_address=127.0.0.2&mesh_gateway_mode=local&dc=dc2");
        EVENTUALLY(proxy()["Upstreams"].isArray());
        QCOMPARE(proxy()["Upstreams"][0],
                 yaml("{DestinationType: service, DestinationName: db, Datacenter: dc2, "
                      "LocalBindAddress: 127.0.0.2, LocalBindPort: 1234, MeshGateway: {Mode: local}, Config: null}"));
        QCOMPARE(m_consul->service("n1-virtual", "foo-web-sidecar-proxy")["Kind"], "connect-proxy");
        observe();
        QCOMPARE(m_console->agreement(), "agrees");
    }

    void anOrphansTokenGoesWithItByItsUidWithNoSetting()
    {
        m_consul->trustCluster();
        m_world->addMember({});
        const QString home = m_world->home;
        m_consul->addOrphan("n1-virtual", "192.0.2.1", home + "/ours", "u1");
        m_consul->addOrphan("far-virtual", "198.51.100.1", home + "/lost", "u2");
        const QString ours = m_consul->logIn(home + "/ours", "u1");
        const QString lost = m_consul->logIn(home + "/lost", "u2");
        const QStringList kept{m_consul->logIn(home + "/ours", "elsewhere"), m_consul->logIn(home + "/ours", {}),
                               m_consul->logIn(home + "/foo", "elsewhere")};
        const QString living = m_consul->logIn(home + "/foo", m_world->uidOf("foo"));
        automate();
        QVERIFY(!m_consul->hasToken(ours) && m_consul->hasToken(lost) && m_consul->hasToken(living));
        VERIFY_OK(m_console->reconcile("lost@far-virtual").result);
        QVERIFY(!m_consul->hasToken(lost));
        m_world->remove("foo");
        EVENTUALLY(!m_consul->hasToken(living));
        m_console->readConsul();
        for (const QString &token : kept)
            QVERIFY(m_consul->hasToken(token));
    }

    void aTokenWithNoRightsToAclsOrToWriteIsToldSo()
    {
        m_consul->addOrphan("far-virtual", "198.51.100.1", m_world->home + "/lost");
        useTokenWith(R"(service_prefix "" { policy = "read" } node_prefix "" { policy = "read" })");
        observe();
        VERIFY_CONTAINS(m_console->row("lost@far-virtual").plan.remarks.join(' '), "ACL tokens cannot be listed");
        const RunReport report = m_console->reconcile("lost@far-virtual");
        QVERIFY(failedWith(report.result, Error::Kind::Forbidden));
        QCOMPARE(report.outcomes.size(), 1);
    }

    void theInjectorsSettingsAreUsedInPlaceOfOurDefaults()
    {
        registerWithMetrics();
        m_settings = {};
        m_world->runConsulK8s({"-default-enable-transparent-proxy=false", "-default-enable-metrics=true",
                               "-allow-k8s-namespace=" + m_world->home});
        observe();
        QCOMPARE(m_console->controller->counterpart(), Presence::Alive);
        QCOMPARE(m_console->agreement(), "agrees");
        m_world->runConsulK8s({"-default-enable-transparent-proxy=false", "-default-enable-metrics",
                               "-default-prometheus-scrape-port 21000"});
        EVENTUALLY(m_console->agreement() == "differs" && m_console->reconciler->isSettled());
        QVERIFY(!m_console->row().plan.hasLoss());
        VERIFY_OK(m_console->reconcile().result);
        QCOMPARE(proxy()["Config"]["envoy_prometheus_bind_addr"], "0.0.0.0:21000");
    }

    void whileItsSettingsAreUnknownChangingWhatTheyDecideIsADeletion()
    {
        registerWithMetrics();
        m_world->runConsulK8s({"-default-enable-metrics=$METRICS"});
        automate();
        QCOMPARE(m_console->row().plan.deletionTexts(),
                 {"the present metrics setting of ServiceInstance/n1-virtual/foo-web-sidecar-proxy"});
        VERIFY_CONTAINS(m_console->row().plan.remarks.join(' '), "-default-enable-metrics has no plain value");
        QCOMPARE(proxy()["Config"]["envoy_prometheus_bind_addr"], "0.0.0.0:20200");

        m_world->kubectl("annotate pod/foo @enable-metrics=true @connect-service-upstreams=db:1234");
        EVENTUALLY(proxy()["Upstreams"].isArray());
    }

    void aNamespaceThatMayNotBeReadTakesNothingFromTheService()
    {
        m_settings = {.allowedNamespaces = {m_world->home}, .overwritesProbes = false};
        m_world->addMember({});
        automate();
        m_plane.grant("tenant", "get,list,watch", "pods,services,endpoints");
        m_console = std::make_unique<PodsConsole>(m_plane.configFor("tenant"), m_connection, m_settings, m_world->home);
        VERIFY_CONTAINS(m_console->row().message, "forbidden");
        QCOMPARE(m_console->reconcile().outcomes.size(), 0);
        QCOMPARE(m_consul->service("n1-virtual", "foo-web")["TaggedAddresses"]["virtual"]["Port"], 81);
    }

    void whatAnOldServerLacksIsLeftOutWithAWarning()
    {
        m_plane.apply(
            "---\n{apiVersion: v1, kind: Node, metadata: {name: n3, labels: {topology.kubernetes.io/region: eu}}}");
        m_settings.isTransparent = true;
        const QString probes = "\"livenessProbe\": {\"httpGet\": {\"path\": \"/z\", \"port\": %1}}, "
                               "\"readinessProbe\": {\"httpGet\": {\"path\": \"/z\", \"port\": %2}}";
        m_world->addMember({.annotations = "@original-pod: '{\"spec\": {\"containers\": [{\"name\": \"web\", "
                                           + probes.arg(80).arg(80) + "}]}}'",
                            .containers = "{name: web, image: i, " + probes.arg(20300).arg(20400) + "}",
                            .node = "n3"});
        // It may not read the agent, so the version has to come from the catalog.
        useTokenWith(writesAll);
        automate();
        QCOMPARE(m_consul->instances(), pairOf("n3-virtual/foo-web"));
        const QJsonValue proxy = m_consul->service("n3-virtual", "foo-web-sidecar-proxy");
        QCOMPARE(proxy["TaggedAddresses"]["virtual"]["Port"], 81);
        QCOMPARE(proxy["Proxy"]["Expose"]["Paths"].toArray().size(), 1);
        observe();
        QCOMPARE(m_console->row().state, State::Ready);
        VERIFY_CONTAINS(m_console->row().message, "Consul 1.7.3 has no transparent proxy");
        VERIFY_CONTAINS(m_console->row().message, "has no locality");
    }

    void aBadAnnotationSparesTheService()
    {
        m_world->addMember({.annotations = "@connect-service-upstreams: db=1, @service-meta-a.b: c"});
        automate();
        QCOMPARE(m_consul->instances(), QStringList{"n1-virtual/foo-web passing"});
        QCOMPARE(m_console->agreement(), "incomplete");
        VERIFY_CONTAINS(m_console->row().message, "is \"db=1\"; expected SERVICE:LOCAL-PORT");
        VERIFY_CONTAINS(m_console->row().message, "service-meta-a.b is \"c\"; expected a key with no dot");
    }

    void aProxyThatABadAnnotationLeavesInPlaceStillFollowsReadiness()
    {
        m_world->addMember({});
        automate();
        m_world->kubectl("annotate pod/foo @connect-service-upstreams=db=1");
        EVENTUALLY_EQUAL(m_console->agreement(), "incomplete");
        m_world->setStatus("foo", "conditions: [{type: Ready, status: 'False'}]");
        EVENTUALLY_EQUAL(m_consul->instances(), pairOf("n1-virtual/foo-web", "critical"));
    }

    void aNamesakeInAnotherClusterKeepsItsInstanceAndItsToken()
    {
        m_consul->trustCluster();
        m_settings.authMethod = "k8s";
        m_world->addMember({});
        m_consul->addOrphan("n1-virtual", "198.51.100.1", m_world->home + "/foo");
        const QString theirs = m_consul->logIn(m_world->home + "/foo", "gone");
        automate();
        VERIFY_CONTAINS(m_console->row().message, "belongs to the pod " + m_world->home + "/foo@n1-virtual");
        QCOMPARE(m_consul->service("n1-virtual", "foo-web")["Meta"]["pod-uid"], "gone");

        m_consul->call("PUT", "catalog/deregister", "{Node: n1-virtual}");
        EVENTUALLY_EQUAL(m_consul->instances(), pairOf("n1-virtual/foo-web"));
        m_console->readConsul();
        QVERIFY(m_consul->hasToken(theirs));
    }

    void aTerminatingPodIsCriticalAndKeepsItsTokenUntilItHasGone()
    {
        m_consul->trustCluster();
        m_settings.authMethod = "k8s";
        m_world->addMember({});
        const QString token = m_consul->logIn(m_world->home + "/foo", m_world->uidOf("foo"));
        automate();
        m_world->kubectl("delete --wait=false pod/foo");
        EVENTUALLY_EQUAL(m_consul->instances(), pairOf("n1-virtual/foo-web", "critical"));
        VERIFY_CONTAINS(m_consul->call("GET", "health/checks/web")[0]["Output"].toString(), "is terminating");
        QVERIFY(m_consul->hasToken(token));
        m_world->remove("foo");
        EVENTUALLY(!m_consul->hasToken(token) && m_consul->instances().isEmpty());
    }

    void aReplacedPodKeepsItsNewToken_data()
    {
        QTest::addColumn<bool>("isWatching");
        QTest::newRow("while the console is open") << true;
        QTest::newRow("while it is closed") << false;
    }

    void aReplacedPodKeepsItsNewToken()
    {
        QFETCH(const bool, isWatching);
        m_consul->trustCluster();
        m_settings.authMethod = "k8s";
        m_plane.apply("---\n{apiVersion: v1, kind: Node, metadata: {name: n1}}");
        m_world->addMember({.name = "web-0"});
        const QString pod = m_world->home + "/web-0";
        const QString old = m_consul->logIn(pod, m_world->uidOf("web-0"));
        automate();
        if (!isWatching)
            m_console.reset();

        // The event loop does not turn meanwhile, so a console that is open hears of the new token first.
        m_world->remove("web-0");
        m_world->add({.name = "web-0", .node = "n2", .mark = MeshFixture::v1Mark});
        const QString sidecars = m_consul->logIn(pod, m_world->uidOf("web-0"));
        const QString initContainers = m_consul->logIn(pod, {});
        if (!isWatching)
            automate();
        EVENTUALLY(m_consul->instances() == pairOf("n2-virtual/web-0-web") && !m_consul->hasToken(old));
        m_console->readConsul();
        QVERIFY(m_consul->hasToken(sidecars) && m_consul->hasToken(initContainers));
    }

    void onlyOrphansOnThisClustersNodesGoUnasked()
    {
        m_world->addMember({.node = "n5"});
        m_world->addMember({.name = "bar", .node = "n6"});
        m_consul->addOrphan("n5-virtual", "192.0.2.5", m_world->home + "/ours");
        m_consul->addOrphan("far-virtual", "198.51.100.1", m_world->home + "/foo");
        m_consul->addOrphan("n6-virtual", "198.51.100.6", m_world->home + "/twin");
        automate();
        m_console->readConsul();
        QCOMPARE(m_consul->instances(), QStringList{"far-virtual/foo-web "} + pairOf("n5-virtual/foo-web")
                                            + pairOf("n6-virtual/bar-web") + QStringList{"n6-virtual/twin-web "});
        QCOMPARE(m_console->agreement("twin@n6-virtual"), "orphan");
        VERIFY_OK(m_console->reconcile("foo@far-virtual").result);
        QCOMPARE(m_consul->instances().filter("foo-web"), pairOf("n5-virtual/foo-web"));
    }

    void aTokenThatSeesNothingIsNotToldThatNothingIsRegistered()
    {
        m_world->addMember({});
        automate();
        for (const QString rules :
             {R"(node_prefix "" { policy = "write" })", R"(service_prefix "" { policy = "write" })"}) {
            useTokenWith(rules);
            automate();
            QCOMPARE(m_console->agreement(), "unknown");
            VERIFY_CONTAINS(errorText(m_console->reconcile().result), "may not read every service and node");
        }
        QCOMPARE(m_consul->instances(), pairOf("n1-virtual/foo-web"));
    }

    void aRefusedWriteIsShownAndAConsulThatStopsIsSaidToBeDown()
    {
        m_world->addMember({});
        useTokenWith(R"(service_prefix "" { policy = "read" } node_prefix "" { policy = "read" })");
        automate();
        QCOMPARE(m_console->row().state, State::Failed);
        VERIFY_CONTAINS(m_console->row().message, "Permission denied");
        m_consul->stop();
        EVENTUALLY_EQUAL(m_console->agreement(), "unknown");
        QCOMPARE(Graph(m_console->reconciler->nodes()).firstCauses(), QList{consulRow});
    }

    void tlsFollowsConsulsVariables()
    {
        m_connection.address = m_consul->secureUrl;
        const auto trouble = [this] {
            observe();
            return errorText(m_console->controller->mayReconcile());
        };
        m_connection.environment.insert("CONSUL_CLIENT_CERT", m_plane.file("admin.crt"));
        m_connection.environment.insert("CONSUL_CLIENT_KEY", m_plane.file("admin.key"));
        VERIFY_CONTAINS(trouble(), "is not trusted");
        m_connection.environment.insert("CONSUL_CACERT", m_plane.file("ca.crt"));
        QCOMPARE(trouble(), "");
        m_connection.environment.insert("CONSUL_TLS_SERVER_NAME", "other.example");
        VERIFY_CONTAINS(trouble(), "is not trusted");
    }
};

QTEST_GUILESS_MAIN(TestCatalog)
#include "tst_catalog.moc"
