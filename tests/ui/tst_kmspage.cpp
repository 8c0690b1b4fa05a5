#include "tests/support/deskfixture.h"
#include "tests/support/kmsfixture.h"
#include "tests/support/podnetwork.h"
#include "tests/support/program.h"
#include "tests/ui/windowdriver.h"

#include <QMessageBox>

namespace {

QString logged;

/// As version 1 of the file was written after an approval and a route, when those held for every cluster.
const QString generalApprovals = "{\"appearance\": \"system\", \"unlocked\": [], \"version\": 1, \"options\": {"
                                 "\"kms-allow\": \"http://kms.vault.svc:8200\", "
                                 "\"kms-route\": \"kms.vault.svc:8200=127.0.0.1:%1\"}}";

} // namespace

/// The window and the built program, on a real API server.
class TestKmsPage : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    std::unique_ptr<QTemporaryDir> m_home;
    std::unique_ptr<KmsFixture> m_world;

    QString run(const QString &arguments) { return Program(*m_home, arguments + " -n " + m_world->home).outcome(); }

    /// Makes the kubeconfig reach what counts as another cluster: the same address, with another fingerprint.
    void switchCluster()
    {
        writeFile(m_home->filePath("kubeconfig"),
                  m_plane.kubeconfigFor("operator").replace("{server:", "{tls-server-name: 127.0.0.1, server:"));
    }

    static void acceptOffer(const WindowDriver &ui)
    {
        QTest::mouseClick(ui.find("kmsOffer")->findChild<QAbstractButton *>(), Qt::LeftButton);
    }

private slots:
    void initTestCase()
    {
        KmsFixture::installCrd(m_plane);
        m_plane.kubectl("create namespace hanzo");
        static const QtMessageHandler usual =
            qInstallMessageHandler([](QtMsgType type, const QMessageLogContext &context, const QString &text) {
                logged += text;
                usual(type, context, text);
            });
    }

    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        m_world = std::make_unique<KmsFixture>(m_plane);
        writeFile(m_home->filePath("kubeconfig"), m_plane.kubeconfigFor("operator"));
        m_plane.forgetAudit();
    }

    void cleanup() { m_plane.kubectl("delete kmssecrets --all --all-namespaces"); }

    void aClickAfterARotationRestartsWhatOptedInAndNoSecretIsLeftAnywhere()
    {
        const QString usesOut = "envFrom: [{secretRef: {name: out}}]";
        const QString job = "spec: {schedule: '@daily', jobTemplate: {spec: {template: {spec: {restartPolicy: Never, "
                            "containers: [{name: c, image: i, "
                            + usesOut + "}]}}}}}";
        m_plane.apply(m_world->workload("Deployment", "web", "true", usesOut)
                      + m_world->workload("Deployment", "legacy", {}, usesOut)
                      + m_world->object("batch/v1", "CronJob", "report", job));
        m_world->create("managedKubeConfigMapReferences: [{configMapName: copy, configMapNamespace: HOME}]");
        const QString allow = " --kms-allow " + m_world->kms.url() + "/api --kms-allow https://other.invalid";
        QString seen = run("reconcile kmssecrets app");
        QVERIFY2(seen.startsWith("2 ") && seen.contains("is not approved"), qPrintable(seen));
        QCOMPARE(m_world->kms.takeRequests(), QStringList());
        seen = run("reconcile kmssecrets app" + allow);
        QVERIFY2(seen.startsWith("0 "), qPrintable(seen));
        QCOMPARE(m_world->kms.takeRequests().size(), 3);

        m_world->kms.put("prod", "app/PASS", "marker-value");
        for (const QString &command : QStringList{"status kmssecrets", "plan kmssecrets --dry-run",
                                                  "plan kmssecrets -o json", "why KMSSecret/" + m_world->home + "/app"})
            seen += run(command + allow);
        VERIFY_CONTAINS(seen, "Will restart: Deployment web.");
        m_world->kms.takeRequests();

        const WindowDriver ui(*m_home, {{}, m_world->home, "kmssecrets"});
        VERIFY_CONTAINS(ui.text("why"), "Its conditions say that it is synced. There is no plan");
        QCOMPARE(m_world->kms.takeRequests(), QStringList());
        acceptOffer(ui);
        ui.click("confirm");
        EVENTUALLY(ui.text("plan").contains("It changes PASS."));
        VERIFY_CONTAINS(ui.text("plan"), "Will restart: Deployment web.");
        VERIFY_CONTAINS(ui.text("plan"), "Will keep the old value: Deployment legacy (it has not opted in) and CronJob "
                                         "report (until its next run).");
        VERIFY_CONTAINS(contentsOf(m_home->filePath("settings.json")), m_world->kms.url());
        seen += ui.text("plan");

        ui.unlock();
        m_plane.forgetAudit();
        ui.click("reconcile");
        EVENTUALLY(ui.text("why").contains("Rolling out: Deployment web (starting)") && !ui.find("cancel"));
        QCOMPARE(m_plane.writes(),
                 QStringList({"update secrets/out", "update configmaps/copy", "patch deployments/web"}));
        QCOMPARE(m_world->dataOf(), "PASS=marker-value USER=admin");
        m_plane.patch("-n " + m_world->home + " deployment/web --subresource=status",
                      "status: {observedGeneration: 9, replicas: 1, updatedReplicas: 1, readyReplicas: 1}");
        EVENTUALLY_EQUAL(ui.text("why"), "Its targets match KMS.");

        m_plane.forgetAudit();
        QTest::mouseClick(ui.find("reconcile"), Qt::LeftButton);
        VERIFY_CONTAINS(run("reconcile kmssecrets app" + allow), "nothing written");
        QCOMPARE(m_plane.writes(), QStringList());
        ui.openTab(1);
        VERIFY_CONTAINS(ui.text("status"), "NodeID-");

        seen += ui.text("status") + logged + m_plane.kubectl("get kmssecrets,events -A -o json");
        seen += everythingUnder(*m_home);
        VERIFY_CONTAINS(seen, "\"controller\":\"kmssecrets\"");
        const QByteArray mnemonic = QByteArray::fromBase64(
            m_plane.get("-n hanzo secret/app-mnemonic").value("data")["mnemonic"].toString().toLatin1());
        for (const QByteArray &secret :
             {QByteArray("marker-value"), KmsFixture::clientSecret.toUtf8(), mnemonic.first(24)})
            QVERIFY2(!seen.contains(secret) && !seen.contains(secret.toBase64()), secret);
    }

    void onlyTheSelectedRowIsCheckedUntilAllAreAskedFor()
    {
        m_world->create({}, "keys: [USER]", {}, "a");
        m_world->create("managedKubeSecretReferences: [{secretName: other, secretNamespace: HOME}]", "keys: [GONE]", {},
                        "b");
        const WindowDriver ui(*m_home, {{}, m_world->home, "kmssecrets"});
        acceptOffer(ui);
        ui.click("confirm");
        EVENTUALLY_EQUAL(ui.column(0), QStringList({"drifted", "pending"}));
        QCOMPARE(m_world->kms.takeRequests().filter("GONE"), QStringList());
        ui.click("checkAll");
        EVENTUALLY_EQUAL(ui.column(0), QStringList({"failed", "drifted"}));
        ui.clickRow("b");
        ui.openTab(1);
        VERIFY_CONTAINS(ui.text("status"), "fetching the keys");
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void anApprovalThatWasStoredForEveryClusterIsConfirmedOnceForEach()
    {
        m_world->create("hostAPI: 'http://kms.vault.svc:8200'");
        const QString stored = generalApprovals.arg(m_world->kms.port());
        const QString path = writeFile(m_home->filePath("settings.json"), stored.toUtf8());
        const WindowStart start{{}, m_world->home, "kmssecrets"};
        {
            const WindowDriver ui(*m_home, start);
            VERIFY_CONTAINS(ui.text("kmsOffer"), "is not confirmed for this cluster");
            QCOMPARE(m_world->kms.takeRequests(), QStringList());
            acceptOffer(ui);
            VERIFY_CONTAINS(ui.find<QMessageBox>()->text(), "they go to 127.0.0.1:");
            ui.click("confirm");
            EVENTUALLY_EQUAL(ui.column(0), QStringList{"drifted"});
        }
        {
            const WindowDriver ui(*m_home, start);
            EVENTUALLY_EQUAL(ui.column(0), QStringList{"drifted"});
            QCOMPARE(ui.text("kmsOffer"), "");
        }
        m_world->kms.takeRequests();
        switchCluster();
        const WindowDriver ui(*m_home, start);
        VERIFY_CONTAINS(ui.text("kmsOffer"), "is not confirmed for this cluster");
        QCOMPARE(m_world->kms.takeRequests(), QStringList());
        QCOMPARE(yaml(contentsOf(path))["options"].toObject(), yaml(stored)["options"].toObject());
    }

    void aCommandConfirmsItWhenItIsGivenOnceMore()
    {
        m_world->create("hostAPI: 'http://kms.vault.svc:8200'");
        const QString path = m_home->filePath(".config/pilothouse/settings.json");
        writeFile(path, generalApprovals.arg(m_world->kms.port()).toUtf8());
        const QString flags =
            u"--kms-allow http://kms.vault.svc:8200 --kms-route kms.vault.svc:8200=127.0.0.1:%1"_s.arg(
                m_world->kms.port());
        const QString refusal = run("reconcile kmssecrets app");
        VERIFY_OUTCOME(refusal, 2, "is not approved for this cluster");
        VERIFY_CONTAINS(QString(refusal).remove('\''), flags + " once");
        QCOMPARE(m_world->kms.takeRequests(), QStringList());

        VERIFY_OUTCOME(run("status kmssecrets --kms-allow https://other.invalid " + flags), 0, "is now stored");
        QVERIFY(!contentsOf(path).contains("other.invalid"));
        VERIFY_OUTCOME(run("reconcile kmssecrets app"), 0, "(ready");
        switchCluster();
        VERIFY_OUTCOME(run("reconcile kmssecrets app"), 2, "is not approved for this cluster");
    }

    void takingOverASecretAsksFirst()
    {
        m_plane.apply(m_world->object("v1", "Secret", "out", "stringData: {OLD: marker-old}"));
        m_world->create();
        const QString loss = "the key OLD of Secret/" + m_world->home + "/out";
        VERIFY_OUTCOME(run("reconcile kmssecrets app --kms-allow " + m_world->kms.url()), 2, loss);
        const WindowDriver ui(*m_home, {{}, m_world->home, "kmssecrets"});
        acceptOffer(ui);
        ui.click("confirm");
        EVENTUALLY(ui.text("why").contains("automatic mode leaves it"));
        ui.unlock();
        ui.click("reconcile");
        EVENTUALLY(ui.find<QMessageBox>());
        VERIFY_CONTAINS(ui.find<QMessageBox>()->text(), loss);
        QCOMPARE(m_plane.writes(), QStringList());
        ui.click("confirm");
        EVENTUALLY_EQUAL(m_world->dataOf(), "PASS=s3cret USER=admin");
    }

    void aHostInsideTheClusterIsReachedThroughAPortForwardWithOneClick()
    {
        DeskFixture vault(m_plane);
        m_plane.apply(KubeletStandIn::node("worker"));
        vault.add("v1 Service", "kms", "spec: {selector: {app: web}, ports: [{port: 8200, targetPort: http}]}");
        vault.addPod("kms-0");
        PodNetwork network(m_plane.file({}));
        network.kubelet().portMap = [this](const QString &, int) { return m_world->kms.port(); };
        const QString host = "http://kms." + vault.home + ".svc:8200";
        m_world->create("hostAPI: '" + host + "'");
        // The route keeps the name from being looked up before the click.
        const TunableValues routed{{"kms-allow", host}, {"kms-route", "kms." + vault.home + ".svc=127.0.0.1:1"}};
        VERIFY_OK(Settings::update(m_home->filePath("settings.json"), [&](Settings &settings) {
            settings.setOptionsFor(m_plane.configFor("operator"), routed);
        }));
        const WindowDriver ui(*m_home, {{}, m_world->home, "kmssecrets"});
        EVENTUALLY(ui.text("kmsOffer").contains("is inside the cluster"));
        acceptOffer(ui);
        EVENTUALLY(ui.text("plan").contains("It adds PASS and USER."));
        QVERIFY(!contentsOf(m_home->filePath("settings.json")).contains(ui.text("forwards").section(' ', -1).toUtf8()));
    }
};

QTEST_MAIN(TestKmsPage)
#include "tst_kmspage.moc"
