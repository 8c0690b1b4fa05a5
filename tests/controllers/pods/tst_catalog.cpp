#include "tests/support/consulagent.h"
#include "tests/support/meshfixture.h"
#include "tests/support/podsconsole.h"

using namespace Pilothouse::Consul;

namespace {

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

    void aPodsWholeLifeIsMirroredAndItsNodeGoesLast()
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
        EVENTUALLY(m_consul->nodes().isEmpty());
    }

    void aNodeWithSomeoneElsesServiceStays()
    {
        m_world->addMember({});
        automate();
        m_consul->call("PUT", "catalog/register",
                       "{Node: n1-virtual, Address: 192.0.2.1, SkipNodeUpdate: true, Service: {Service: theirs}}");
        m_world->remove("foo");
        EVENTUALLY(!m_console->has("foo"));
        m_console->readConsul();
        QCOMPARE(m_consul->instances(), QStringList{"n1-virtual/theirs "});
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
        useTokenWith(R"(service_prefix "" { policy = "write" } node_prefix "" { policy = "write" })");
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
