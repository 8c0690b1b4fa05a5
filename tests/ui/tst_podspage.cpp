#include "tests/support/consulagent.h"
#include "tests/support/consulstandin.h"
#include "tests/support/deskfixture.h"
#include "tests/support/meshfixture.h"
#include "tests/support/podnetwork.h"
#include "tests/support/program.h"
#include "tests/ui/windowdriver.h"

#include <QLineEdit>
#include <QMessageBox>
#include <QTreeWidget>
#include <QTreeWidgetItemIterator>

/// The window and the built program, on a real API server and a real Consul.
class TestPodsPage : public QObject
{
    Q_OBJECT

    ControlPlane m_plane{ControlPlane::Controllers::Real};
    std::unique_ptr<QTemporaryDir> m_home;
    std::unique_ptr<MeshFixture> m_world;
    std::unique_ptr<ConsulAgent> m_consul;

    [[nodiscard]] WindowStart start() const { return {{}, m_world->home, "pods"}; }
    [[nodiscard]] QString scoped(const QString &arguments) const
    {
        return arguments + " --consul-transparent-proxy false -n " + m_world->home;
    }
    [[nodiscard]] Program::Options withConsul() const
    {
        return {{"CONSUL_HTTP_ADDR=" + m_consul->url, "CONSUL_HTTP_TOKEN=" + m_consul->token}, RLIM_INFINITY};
    }
    QString run(const QString &arguments) { return Program(*m_home, scoped(arguments), withConsul()).outcome(); }

    static void acceptNotice(const WindowDriver &ui)
    {
        QTest::mouseClick(ui.find("consulNotice")->findChild<QAbstractButton *>(), Qt::LeftButton);
        ui.click("confirm");
    }

    static QString comparison(const WindowDriver &ui)
    {
        QString text;
        auto *tree = ui.find<QTreeWidget>("comparison");
        if (!tree)
            return text;
        for (QTreeWidgetItemIterator item(tree); *item; ++item)
            text +=
                QStringList{(*item)->text(0), (*item)->text(1), (*item)->text(2), (*item)->text(3)}.join('|') + '\n';
        return text;
    }

private slots:
    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        m_world = std::make_unique<MeshFixture>(m_plane);
        m_consul = std::make_unique<ConsulAgent>(m_plane);
        writeFile(m_home->filePath("kubeconfig"), m_plane.kubeconfigFor("operator"));
        writeFile(m_home->filePath("settings.json"), R"({"options": {"consul-transparent-proxy": "false"}})");
        qputenv("CONSUL_HTTP_ADDR", m_consul->url.toUtf8());
        qputenv("CONSUL_HTTP_TOKEN", m_consul->token.toUtf8());
        m_world->addService();
        m_world->addMember({.annotations = "@connect-service-upstreams: 'db:1234'"});
    }

    void cleanup()
    {
        m_consul.reset();
        m_world->removeConsulK8s();
    }

    void aConsulInsideTheClusterIsReachedThroughAPortForwardWithOneClick()
    {
        qunsetenv("CONSUL_HTTP_ADDR");
        DeskFixture servers(m_plane);
        m_plane.apply(KubeletStandIn::node("worker"));
        servers.add("v1 Service", "consul-server", "spec: {selector: {app: consul}, ports: [{name: http, port: 8500}]}",
                    "labels: {app: consul, component: server}");
        servers.add("v1 Pod", "server-0", "spec: {nodeName: worker, containers: [{name: app, image: consul}]}",
                    "labels: {app: consul}");
        servers.setRestarts("server-0", 0);
        PodNetwork network(m_plane.file({}));
        network.kubelet().portMap = [this](const QString &, int) {
            return static_cast<quint16>(QUrl(m_consul->url).port());
        };

        const WindowDriver ui(*m_home, start());
        ui.click("consulForward");
        EVENTUALLY(ui.text("consul").contains("V1 catalog"));
        ui.click("consulLock");
        ui.click("confirm");
        ui.click("reconcile");
        EVENTUALLY_EQUAL(ui.text("state"), "ready");
        QCOMPARE(m_consul->instances().size(), 2);
        m_plane.kubectl("delete service/consul-server -n " + servers.home);
    }

    void aTokenGoesOnlyToTheAddressThatItCameWith()
    {
        ConsulStandIn other;
        const auto save = [this](const QString &options) {
            writeFile(m_home->filePath(".config/pilothouse/settings.json"), "{options: {" + options.toUtf8() + "}}");
        };
        const auto runWith = [this](const QString &variable) {
            return Program(*m_home, scoped("status pods"), {{variable}, RLIM_INFINITY}).outcome();
        };
        save("consul-addr: '" + other.url() + "'");
        for (const QString command : {"status pods", "reconcile pods --all", "run pods"})
            VERIFY_OUTCOME(run(command), 2, "and CONSUL_HTTP_ADDR the one at " + m_consul->url);
        QCOMPARE(other.takeRequests(), QStringList());
        VERIFY_OUTCOME(runWith("CONSUL_HTTP_TOKEN=" + m_consul->token), 1,
                       "The environment's credentials are not used");
        VERIFY_OUTCOME(run("status pods --consul-addr " + other.url()), 1,
                       "The environment's credentials are not used");
        VERIFY_OUTCOME(run("status pods --consul-addr " + m_consul->url), 0, "not registered");

        const QString tokenFile = "consul-token-file: '" + m_plane.file("consul-token") + "'";
        save(tokenFile);
        VERIFY_OUTCOME(runWith("CONSUL_HTTP_ADDR=" + other.url()), 1, "The saved credentials are not used");
        save(tokenFile + ", consul-addr: '" + m_consul->url + "'");
        VERIFY_OUTCOME(runWith("CONSUL_HTTP_TOKEN=another"), 0, "not registered");
        VERIFY_OUTCOME(run("status pods --consul-addr " + other.url()), 1, "The saved credentials are not used");
        QVERIFY(!other.received.isEmpty());
        for (const HttpStandIn::Request &request : std::as_const(other.received))
            QCOMPARE(request.headers.value("x-consul-token"), "");
    }

    void theWindowRefusesASavedAddressThatTheEnvironmentContradicts()
    {
        ConsulStandIn other;
        const WindowDriver ui(*m_home, start());
        ui.click("settings");
        QTest::keyClicks(ui.find("consul-addr"), other.url());
        ui.click("confirm");
        EVENTUALLY(ui.text("consulNotice").contains("so neither is contacted"));
        EVENTUALLY_EQUAL(ui.column(3), QStringList{"unknown"});
        QCOMPARE(other.takeRequests(), QStringList());
    }

    void aClickAsksUntilTheInjectorsSettingsCanBeReadAndAFlagBeatsThem()
    {
        VERIFY_OUTCOME(run("reconcile pods foo --consul-metrics true"), 0, "(ready, 2 writes)");
        m_world->runConsulK8s({"-default-enable-metrics=$METRICS"});
        VERIFY_OUTCOME(run("reconcile pods foo"), 2, "the present metrics setting of");
        const WindowDriver ui(*m_home, start());
        acceptNotice(ui);
        EVENTUALLY_EQUAL(ui.column(3), QStringList{"differs"});
        VERIFY_CONTAINS(ui.text("consulNotice"), "consul-k8s's settings are not known");
        ui.click("consulLock");
        ui.click("confirm");
        ui.click("reconcile");
        EVENTUALLY(ui.find<QMessageBox>());
        VERIFY_CONTAINS(ui.find<QMessageBox>()->text(), "So this goes by Pilothouse's settings");
        QTest::keyClick(ui.find<QMessageBox>(), Qt::Key_Escape);

        m_world->runConsulK8s({"-default-enable-metrics=true"});
        EVENTUALLY_EQUAL(ui.column(3), QStringList{"agrees"});
        VERIFY_CONTAINS(ui.text("consul"), "settings from consul/mesh-consul-connect-injector");
        EVENTUALLY(comparison(ui).contains("consul-k8s's setting for metrics"));
        VERIFY_OUTCOME(run("plan pods --exit-code --consul-metrics false"), 1, "envoy_prometheus_bind_addr");
    }

    void aConsulIsNotContactedUntilItIsTiedToTheContext()
    {
        ConsulStandIn listener;
        qputenv("CONSUL_HTTP_ADDR", listener.url().toUtf8());
        qputenv("CONSUL_HTTP_TOKEN", ConsulStandIn::token.toUtf8());
        {
            const WindowDriver ui(*m_home, start());
            VERIFY_CONTAINS(ui.text("why"), "This is the mapping that it would get");
            VERIFY_CONTAINS(comparison(ui), "Service.Proxy.Upstreams.0.DestinationName|db||the annotation "
                                            "consul.hashicorp.com/connect-service-upstreams: \"db:1234\"");
            QCOMPARE(listener.takeRequests(), QStringList());
            acceptNotice(ui);
            EVENTUALLY(ui.text("consul").contains("V2 resources") && ui.text("why").contains("this Consul speaks V2"));
        }
        VERIFY_CONTAINS(WindowDriver(*m_home, start()).text("consul"), "Consul 1.18.2");
        writeFile(m_home->filePath("kubeconfig"), m_plane.kubeconfigFor("operator").replace("test", "other"));
        VERIFY_CONTAINS(WindowDriver(*m_home, start()).text("consulNotice"), "until you say that it serves other");
        QVERIFY(!everythingUnder(*m_home).contains(ConsulStandIn::token));
    }

    void manyRowsAreReconciledAsOnePlanBehindConsulsOwnLock()
    {
        m_world->addMember({.name = "bar"});
        m_consul->addOrphan("n1-virtual", "192.0.2.1", m_world->home + "/gone");
        m_consul->addOrphan("far-virtual", "198.51.100.1", m_world->home + "/theirs");
        const WindowDriver ui(*m_home, start());
        acceptNotice(ui);
        EVENTUALLY_EQUAL(ui.column(3), QStringList({"not registered", "not registered", "orphan", "orphan"}));
        ui.unlock();
        ui.clickRow("bar");
        QTest::keyClick(ui.table(), Qt::Key_A, Qt::ControlModifier);
        QCOMPARE(ui.text("why"),
                 "One plan for 3 of them: 4 to create and 1 to delete. It leaves out 1; select one alone to see why.");
        VERIFY_CONTAINS(ui.text("hint"), "The Consul catalog is locked");
        QVERIFY(!ui.canClick("reconcile"));

        ui.click("consulLock");
        ui.click("confirm");
        m_plane.forgetAudit();
        ui.click("reconcile");
        ui.click("confirm");
        EVENTUALLY_EQUAL(ui.text("outcome"), "3 of 3 done.");
        QCOMPARE(m_consul->instances().size(), 5);
        QCOMPARE(m_consul->instances().first(), "far-virtual/theirs-web ");
        QCOMPARE(m_plane.writes(), QStringList());
        VERIFY_CONTAINS(everythingUnder(*m_home), "\"server\":\"" + m_consul->url);
        QVERIFY(!everythingUnder(*m_home).contains(m_consul->token));
        ui.click("lock");
        QCOMPARE(ui.text("consulLock"), "Consul locked");
    }

    void aDifferenceIsShownSideBySideAndAnOutageIsSaid()
    {
        VERIFY_OUTCOME(run("reconcile pods foo"), 0, "(ready, 2 writes)");
        const WindowDriver ui(*m_home, start());
        ui.click("settings");
        QTest::keyClicks(ui.find("consul-addr"), m_consul->url);
        QTest::keyClick(ui.find("consul-metrics"), Qt::Key_Space);
        ui.click("confirm");
        m_world->kubectl("annotate --overwrite pod/foo @connect-service-upstreams=db:5432");
        EVENTUALLY(comparison(ui).contains("Service.Proxy.Upstreams.0.LocalBindPort|5432|≠ 1234|the annotation"));
        VERIFY_CONTAINS(comparison(ui),
                        "|0.0.0.0:20200|≠ |the setting consul-metrics, and the setting consul-scrape-port");
        m_consul->stop();
        EVENTUALLY(ui.text("consulNotice").contains("cannot be read. Cannot reach"));
        EVENTUALLY_EQUAL(ui.column(3), QStringList{"unknown"});
        VERIFY_OUTCOME(run("reconcile pods --all --yes"), 2, "cannot be read");
    }

    void theCommandsPlanReconcileAndRun()
    {
        VERIFY_OUTCOME(Program(*m_home, scoped("status pods")).outcome(), 0, "db:1234");
        VERIFY_OUTCOME(Program(*m_home, scoped("reconcile pods foo")).outcome(), 2, "No Consul is configured");
        VERIFY_OUTCOME(run("status pods --consul-api v2"), 1, "404");
        VERIFY_OUTCOME(run("plan pods --exit-code"), 1, "create ServiceInstance/n1-virtual/foo-web-sidecar-proxy");
        m_consul->addOrphan("far-virtual", "198.51.100.1", m_world->home + "/theirs");
        VERIFY_OUTCOME(run("reconcile pods --all --yes"), 0, "theirs@far-virtual: passed over");
        VERIFY_OUTCOME(run("reconcile pods theirs@far-virtual"), 2, "Confirm it with --yes");
        VERIFY_OUTCOME(run("reconcile pods theirs@far-virtual --yes"), 0, "1 write");
        VERIFY_OUTCOME(Program(*m_home, "reconcile pods far-virtual --yes", withConsul()).outcome(), 2,
                       "was not found");
        QCOMPARE(m_consul->nodes(), QStringList({"far-virtual", "n1-virtual"}));

        Program console(*m_home, scoped("run pods"), withConsul());
        m_world->addMember({.name = "bar"});
        m_world->remove("foo");
        EVENTUALLY_EQUAL(m_consul->instances(),
                         QStringList({"n1-virtual/bar-web passing", "n1-virtual/bar-web-sidecar-proxy passing"}));
        console.terminate();
        VERIFY_OUTCOME(console.outcome(), 0, "delete ServiceInstance/n1-virtual/foo-web");
    }

    void theFirstRowsOfALongListAreShownAndSayThatMoreAreComing()
    {
        QString pods;
        for (int number = 0; number < 300; ++number) {
            pods += u"---\n{apiVersion: v1, kind: Pod, metadata: {name: many-%1}, "
                    "spec: {containers: [{name: app, image: app}]}}\n"_s.arg(number);
        }
        m_plane.kubectl("create --validate=false -f - -n " + m_world->home, pods);
        const WindowDriver ui(*m_home, {.view = "activity"});
        QString whileLoading;
        const QObject listener;
        const Reconciler *reconciler = ui.window.session()->reconciler("pods");
        const auto look = [&] {
            if (reconciler->controller().status().isLoading() && ui.table() && !ui.column(0).isEmpty())
                whileLoading = QStringList{ui.column(0).first(), ui.text("connection"), ui.text("mode")}.join('|');
        };
        connect(reconciler, &Reconciler::statusChanged, &listener, look, Qt::QueuedConnection);
        ui.openPage("Pod workloads");
        EVENTUALLY(ui.text("mode").endsWith("rows in all") && ui.window.isSettled());
        QCOMPARE(whileLoading, "pending|◌ Loading|Observing  ·  250 rows so far");
        QVERIFY(ui.column(1).contains("many-99"));
    }
};

QTEST_MAIN(TestPodsPage)
#include "tst_podspage.moc"
