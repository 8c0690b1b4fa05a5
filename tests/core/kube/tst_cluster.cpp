#include "core/kube/watch/cluster.h"
#include "tests/support/controlplane.h"
#include "tests/support/faultproxy.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/testclock.h"
#include "tests/support/testing.h"

namespace {

using Feed = FeedStatus::State;
const GroupKind configMap{{}, "ConfigMap"};

const QString gadgetCrd = R"(
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgetry.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Gadget, plural: gadgetry}
  versions: [{name: v3, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
)";

/// Keeps all that the server sent, to show what that was.
struct Whole : Object
{
    Whole(const GroupKind &type, const QJsonObject &whole)
        : Object(type, whole)
        , json(whole)
    {
    }
    QJsonObject json;
};

QString identityOf(const ContextConfig &config)
{
    Cluster cluster(config, Clock::system());
    const Result<> identified = finish(cluster.identify({}));
    return identified ? cluster.identity() : identified.error().text();
}

} // namespace

/// Connecting, listing and watching, against the real API server.
class TestCluster : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    QString m_namespace;

    void create(const QString &name) { m_plane.kubectl(u"-n %1 create configmap %2"_s.arg(m_namespace, name)); }

    qsizetype requests(const QString &verb)
    {
        return std::ranges::count_if(m_plane.audit(), [&verb](const AuditEntry &entry) {
            return entry.verb == verb && entry.resource == "configmaps";
        });
    }

private slots:
    void init()
    {
        static int count = 0;
        m_namespace = u"test-%1"_s.arg(++count);
        m_plane.kubectl("create namespace " + m_namespace);
        m_plane.forgetAudit();
    }

    void signsInByTokenAndByCertificate()
    {
        QCOMPARE(identityOf(m_plane.configFor("tenant")), "tenant");
        QCOMPARE(identityOf(m_plane.adminConfig()), "sandbox-admin");
    }

    void signsInWithAnRsaKey()
    {
        const QString command =
            "req -x509 -newkey rsa:2048 -nodes -subj /CN=rsa-user -addext basicConstraints=CA:FALSE "
            "-CA %1ca.crt -CAkey %1ca.key -keyout %1rsa.key -out %1rsa.crt -quiet";
        QCOMPARE(QProcess::execute("openssl", command.arg(m_plane.file("./")).split(' ')), 0);
        ContextConfig config = m_plane.adminConfig();
        config.user.certificate = {m_plane.file("rsa.crt"), {}};
        config.user.key = {m_plane.file("rsa.key"), {}};
        QCOMPARE(identityOf(config), "rsa-user");
    }

    void keepsItsCertificateFromOneRequestToTheNext()
    {
        Cluster cluster(m_plane.adminConfig(), Clock::system());
        for (int i = 0; i < 4; ++i) {
            VERIFY_OK(finish(cluster.identify({})));
            QCOMPARE(cluster.identity(), "sandbox-admin");
        }
    }

    void impersonates()
    {
        ContextConfig config = m_plane.configFor("operator");
        config.user.impersonation = {"deputy", "42", {"crew"}, {{"example.com/team", {"blue"}}}};
        Client client(config, Clock::system());
        const QJsonValue user =
            finish(client.selfReview("authentication.k8s.io", "Review", {}, {})).value().value("status")["userInfo"];
        QCOMPARE(user.toObject(), yaml("{username: deputy, uid: '42', groups: [crew, 'system:authenticated'], extra: "
                                       "{example.com/team: [blue]}}"));
    }

    void verifiesTheServerUnderTheNameThatItIsGiven()
    {
        ContextConfig config = m_plane.configFor("tenant");
        config.cluster.tlsServerName = "kubernetes";
        QCOMPARE(identityOf(config), "tenant");
        config.cluster.tlsServerName = "another";
        VERIFY_CONTAINS(identityOf(config), "is not trusted");
    }

    void refusesAServerThatAnotherAuthoritySigned()
    {
        ContextConfig config = m_plane.configFor("tenant");
        config.cluster.authority = ScriptedServer().config().cluster.authority;
        VERIFY_CONTAINS(identityOf(config), "is not trusted");
        config.cluster.authority = {};
        config.cluster.skipTlsVerify = true;
        QCOMPARE(identityOf(config), "tenant");
    }

    void goesThroughItsProxyAndNeverAroundIt()
    {
        FaultProxy proxy(m_plane.server());
        ContextConfig config = m_plane.configFor("tenant");
        config.cluster.proxyUrl = u"http://127.0.0.1:%1"_s.arg(proxy.serverPort());
        QCOMPARE(identityOf(config), "tenant");
        QCOMPARE(proxy.connectionCount(), 1);
        proxy.close();
        VERIFY_CONTAINS(identityOf(config), "through the proxy");
    }

    void takesOverRenewedCredentialsOnlyForTheSameUser()
    {
        Cluster cluster(m_plane.configFor("tenant"), Clock::system());
        VERIFY_OK(finish(cluster.identify({})));
        ContextConfig renewed = m_plane.configFor("tenant");
        renewed.user.tokenFile = writeFile(m_plane.file("renewed"), std::exchange(renewed.user.token, {}).toUtf8());
        QVERIFY(finish(cluster.adopt(renewed, {})));
        QVERIFY(!finish(cluster.adopt(m_plane.configFor("operator"), {})));
        QVERIFY(!finish(cluster.adopt(m_plane.configFor("tenant", QUrl("https://127.0.0.1:1")), {})));
    }

    void listsWholeOrInPagesAndThenFollowsChanges()
    {
        // Highly compressible, which Qt would by default take for an attack.
        const QString item =
            "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: c%1, namespace: %2}, data: {k: %3}}\n";
        QString manifests;
        for (int i = 0; i < 1520; ++i)
            manifests += item.arg(QString::number(i), m_namespace, QString(i < 15 ? 900'000 : 1, 'a'));
        m_plane.kubectl("create --validate=false -f -", manifests);

        Cluster cluster(m_plane.configFor("operator"), Clock::system());
        const Store<Object> store = cluster.watch<Object>({configMap, m_namespace});
        EVENTUALLY(store.status().isLive());
        QCOMPARE(store.all().size(), 1520);
        QCOMPARE(requests("list"), 2); // Of 250, and of all.

        // With a selector, the server does not tell how many remain.
        const Query selective{.type = configMap, .namespaceName = m_namespace, .fieldSelector = "metadata.name!=c0"};
        QCOMPARE(finish(cluster.list<Object>(selective, {})).value().size(), 1519);
        QCOMPARE(requests("list"), 2 + 3); // Of 250, 1,000 and 269.

        create("later");
        m_plane.kubectl("-n " + m_namespace + " delete configmap c0");
        EVENTUALLY(store.find({configMap, m_namespace, "later"}) && !store.find({configMap, m_namespace, "c0"}));
    }

    void aWatchIsSharedAndEndsWithItsLastShare()
    {
        Cluster cluster(m_plane.configFor("operator"), Clock::system());
        Store<Object> first = cluster.watch<Object>({configMap, m_namespace});
        Store<Object> second = cluster.watch<Object>({configMap, m_namespace});
        EVENTUALLY(second.status().isLive());
        QCOMPARE(requests("list"), 1);
        first = {};
        create("seen");
        EVENTUALLY_EQUAL(second.all().size(), 1);
        second = {};
        QCOMPARE(cluster.stores().size(), 0);
    }

    void twentyWatchesRunSideBySide()
    {
        Cluster cluster(m_plane.configFor("operator"), Clock::system());
        QList<Store<Object>> stores;
        for (int i = 0; i < 20; ++i)
            stores.append(cluster.watch<Object>({configMap, m_namespace, u"!unused-%1"_s.arg(i)}));
        EVENTUALLY(std::ranges::all_of(stores, [](const auto &store) { return store.status().isLive(); }));
        create("shared");
        EVENTUALLY(std::ranges::all_of(stores, [](const auto &store) { return store.all().size() == 1; }));
        QCOMPARE(requests("list"), 20);
    }

    void aMetadataWatchGetsNoValues()
    {
        m_plane.kubectl("-n " + m_namespace + " create secret generic before --from-literal k=v");
        Cluster cluster(m_plane.configFor("operator"), Clock::system());
        const Store<Whole> store =
            cluster.watch<Whole>({.type = {{}, "Secret"}, .namespaceName = m_namespace, .metadataOnly = true});
        EVENTUALLY(store.status().isLive());
        m_plane.kubectl("-n " + m_namespace + " create secret generic after --from-literal k=v");
        EVENTUALLY_EQUAL(store.all().size(), 2);
        for (const auto &secret : store.all())
            QVERIFY(!secret->json.contains("data"));
    }

    void aBrokenWatchIsStaleAndResumesWithoutListing()
    {
        FaultProxy proxy(m_plane.server());
        Cluster cluster(m_plane.configFor("operator", proxy.url()), Clock::system());
        const Store<Object> store = cluster.watch<Object>({configMap, m_namespace});
        create("first");
        EVENTUALLY_EQUAL(store.all().size(), 1);

        proxy.setMode(FaultProxy::Mode::Refuse);
        EVENTUALLY_EQUAL(store.status().state, Feed::Stale);
        QCOMPARE(store.all().size(), 1);
        create("missed");
        proxy.setMode(FaultProxy::Mode::Pass);
        EVENTUALLY(store.status().isLive() && store.all().size() == 2);
        QCOMPARE(requests("list"), 1);
    }

    void aSilentConnectionIsStaleWithinFortyFiveSeconds()
    {
        TestClock clock;
        FaultProxy proxy(m_plane.server());
        Cluster cluster(m_plane.configFor("operator", proxy.url()), clock);
        const Store<Object> store = cluster.watch<Object>({configMap, m_namespace});
        EVENTUALLY(store.status().isLive());
        create("by-watch");
        EVENTUALLY_EQUAL(store.all().size(), 1);

        proxy.setMode(FaultProxy::Mode::BlackHole);
        create("missed");
        clock.advance(45s);
        EVENTUALLY_EQUAL(store.status().state, Feed::Stale);
        proxy.setMode(FaultProxy::Mode::Pass);
        clock.advance(2s);
        EVENTUALLY(store.status().isLive() && store.all().size() == 2);
    }

    void wakingFromSleepMakesNewConnections()
    {
        TestClock clock;
        FaultProxy proxy(m_plane.server());
        Cluster cluster(m_plane.configFor("operator", proxy.url()), clock);
        const Store<Object> store = cluster.watch<Object>({configMap, m_namespace});
        EVENTUALLY(store.status().isLive());
        create("by-watch");
        EVENTUALLY_EQUAL(store.all().size(), 1);

        // As after a real sleep, the old connections look open, and what was sent down them is lost.
        proxy.setMode(FaultProxy::Mode::BlackHole);
        create("while-asleep");
        EVENTUALLY(proxy.swallowedBytes() > 0);
        proxy.setMode(FaultProxy::Mode::Pass);
        const int connections = proxy.connectionCount();
        clock.suspendFor(8h);
        clock.advance(2s);
        EVENTUALLY(proxy.connectionCount() > connections && store.status().isLive());
        EVENTUALLY_EQUAL(store.all().size(), 2);
    }

    void aKindComesAliveWithItsCrdAndGoesWithIt()
    {
        Cluster cluster(m_plane.configFor("operator"), Clock::system());
        const Store<Object> store = cluster.watch<Object>({{"example.com", "Gadget"}});
        EVENTUALLY_EQUAL(store.status().state, Feed::NotInstalled);
        m_plane.apply(gadgetCrd);
        EVENTUALLY(store.status().isLive());
        m_plane.apply("apiVersion: example.com/v3\nkind: Gadget\nmetadata: {name: g}");
        EVENTUALLY_EQUAL(store.all().size(), 1);
        m_plane.kubectl("delete crd gadgetry.example.com");
        EVENTUALLY_EQUAL(store.status().state, Feed::NotInstalled);
        QCOMPARE(store.all().size(), 0);
    }

    void withoutClusterWideRightsItWatchesTheNamespacesThatItMay()
    {
        create("mine");
        m_plane.grant("tenant", "list,watch", "configmaps", m_namespace);
        Cluster cluster(m_plane.configFor("tenant"), Clock::system());
        const Store<Object> store = cluster.watch<Object>({configMap});
        EVENTUALLY_EQUAL(store.status().state, Feed::Forbidden);

        cluster.addKnownNamespace("not/a/name");
        cluster.addKnownNamespace(m_namespace);
        EVENTUALLY(store.status().isLive());
        QCOMPARE(store.status().limitedTo, QStringList{m_namespace});
        QCOMPARE(store.all().size(), 1);
        QVERIFY(!store.status().provesAbsenceIn("default"));
        QCOMPARE(finish(cluster.allows("list", {configMap, m_namespace, {}}, {}, {})), true);
        QCOMPARE(finish(cluster.allows("patch", {configMap, m_namespace, "mine"}, {}, {})), false);
    }

    void withoutTheRightToWatchItPolls()
    {
        TestClock clock;
        m_plane.grant("viewer", "list", "configmaps", m_namespace);
        Cluster cluster(m_plane.configFor("viewer"), clock);
        const Store<Object> store = cluster.watch<Object>({configMap, m_namespace});
        EVENTUALLY(store.status().whyPolled == "You may not watch" && clock.hasTimerIn(10s));
        create("polled");
        clock.advance(10s);
        EVENTUALLY(store.all().size() == 1 && store.status().isLive() && store.status().isPolled());
    }

    void watchesBeyondTheConnectionsArePolledUntilThereIsRoom()
    {
        TestClock clock;
        Cluster cluster(m_plane.adminConfig(), clock);
        QList<Store<Object>> others;
        for (int number = 0; number < 231; ++number)
            others.append(cluster.watch<Object>({configMap, u"project-%1"_s.arg(number)}));
        EVENTUALLY(std::ranges::all_of(others, [](const auto &other) { return other.status().isLive(); }));

        const Store<Object> store = cluster.watch<Object>({configMap, m_namespace});
        EVENTUALLY(store.status().whyPolled == "Too many watches are open" && clock.hasTimerIn(10s));
        create("polled");
        clock.advance(10s);
        EVENTUALLY(store.all().size() == 1 && clock.hasTimerIn(10s));

        others.removeLast();
        clock.advance(10s);
        EVENTUALLY(store.status().isLive() && !store.status().isPolled());
        create("watched");
        EVENTUALLY_EQUAL(store.all().size(), 2);
    }
};

QTEST_GUILESS_MAIN(TestCluster)
#include "tst_cluster.moc"
