#include "tests/support/controlplane.h"
#include "tests/support/faultproxy.h"
#include "tests/ui/windowdriver.h"

#include <QSslSocket>

namespace {

/// A priority level of one seat, the fewest there can be. While that is taken, the server answers 429.
const QString shedViewersRequests = R"(---
{apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: shed},
 spec: {type: Limited, limited: {nominalConcurrencyShares: 0, borrowingLimitPercent: 0, limitResponse: {type: Reject}}}}
---
{apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: FlowSchema, metadata: {name: shed},
 spec: {priorityLevelConfiguration: {name: shed}, matchingPrecedence: 2, rules: [{
    subjects: [{kind: User, user: {name: viewer}}],
    resourceRules: [{verbs: ["*"], apiGroups: ["*"], resources: ["*"], namespaces: ["*"], clusterScope: true}]}]}})";

} // namespace

/// Bad days, seen from the window. After each, it shows what the server has, and has written nothing unasked.
class TestFaults : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    std::unique_ptr<QTemporaryDir> m_home;
    std::unique_ptr<FaultProxy> m_proxy;
    std::unique_ptr<WindowDriver> m_ui;
    int m_added = 0;

    void saveKubeconfig(const QByteArray &text) { writeFile(m_home->filePath("kubeconfig"), text); }
    QByteArray kubeconfigOf(const QString &user) { return m_plane.kubeconfigFor(user, m_proxy->url()); }

    QByteArray kubeconfigWith(const QByteArray &credentials)
    {
        return kubeconfigOf("operator").replace("token: " + ControlPlane::tokenOf("operator").toUtf8(), credentials);
    }

    /// With a plan that one click would send.
    WindowDriver &open()
    {
        m_ui = std::make_unique<WindowDriver>(*m_home, WindowStart{.view = "seeds"});
        m_ui->unlock();
        m_ui->clickRow("us-east");
        awaitThePlan();
        m_plane.forgetAudit();
        return *m_ui;
    }

    void awaitThePlan() { EVENTUALLY(m_ui->canClick("reconcile")); }

    /// Adds a Seed and deletes the one that was added before.
    void changeTheServer()
    {
        m_plane.kubectl(u"delete --ignore-not-found seed/added-%1"_s.arg(m_added));
        m_plane.apply(u"---\n{apiVersion: kubermatic.k8c.io/v1, kind: Seed, metadata: {name: added-%1}, "
                      "spec: {kubeconfig: {name: none}}}"_s.arg(++m_added));
    }

    void cutConnections()
    {
        m_proxy->setMode(FaultProxy::Mode::Refuse);
        m_proxy->setMode(FaultProxy::Mode::Pass);
    }

    /// Begins a request as the viewer, and never sends its body.
    void takeASeat(QObject *holder)
    {
        auto *socket = new QSslSocket(holder);
        socket->setPeerVerifyMode(QSslSocket::VerifyNone);
        socket->connectToHostEncrypted(m_plane.server().host(), m_plane.server().port());
        socket->write("POST /apis/authentication.k8s.io/v1/selfsubjectreviews HTTP/1.1\r\nHost: sandbox\r\n"
                      "Content-Type: application/json\r\nContent-Length: 2\r\nAuthorization: Bearer "
                      + ControlPlane::tokenOf("viewer").toUtf8() + "\r\n\r\n");
    }

    void verifyThatItEqualsTheServer()
    {
        const auto sorted = [](QStringList names) {
            names.sort();
            return names;
        };
        const QString names = m_plane.kubectl("get seeds --all-namespaces -o jsonpath={.items[*].metadata.name}");
        EVENTUALLY_EQUAL(sorted(m_ui->column(1)), sorted(names.split(' ')));
        EVENTUALLY_EQUAL(m_ui->text("caveat"), QString());
        QCOMPARE(m_plane.writes(), QStringList());
    }

    QByteArray newCertificate(const QString &name)
    {
        const QString command = "req -x509 -newkey ed25519 -nodes -subj /O=system:masters/CN=rotating -CA %1ca.crt "
                                "-CAkey %1ca.key -keyout %1%2.key -out %1%2.crt -addext basicConstraints=CA:FALSE";
        if (QProcess::execute("openssl", command.arg(m_plane.file("./"), name).split(' ')) != 0)
            qFatal("openssl made no certificate.");
        return u"client-certificate: %1.crt, client-key: %1.key"_s.arg(m_plane.file(name)).toUtf8();
    }

private slots:
    void initTestCase() { m_plane.loadSample(); }

    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        m_proxy = std::make_unique<FaultProxy>(m_plane.server());
        saveKubeconfig(kubeconfigOf("operator"));
        changeTheServer();
        m_plane.patch("-n kubermatic seed/us-east --subresource=status", "status: {phase: Invalid}");
    }

    void cleanup() { m_ui.reset(); }

    void afterARestartOfTheServerAWatchThatIsTooOldListsAgain()
    {
        const WindowDriver &ui = open();
        m_proxy->setMode(FaultProxy::Mode::Refuse);
        EVENTUALLY(ui.text("caveat").startsWith("Stale") && !ui.canClick("reconcile"));
        changeTheServer();
        m_plane.restartApiServer();
        m_proxy->setMode(FaultProxy::Mode::Pass);
        verifyThatItEqualsTheServer();
        const auto listsSeeds = [](const AuditEntry &entry) {
            return entry.verb == "list" && entry.resource == "seeds";
        };
        QVERIFY(std::ranges::any_of(m_plane.audit(), listsSeeds));
    }

    void aBlackHoleIsMarkedStaleAndThenRecoveredFrom()
    {
        const WindowDriver &ui = open();
        m_proxy->setMode(FaultProxy::Mode::BlackHole);
        changeTheServer();
        EVENTUALLY(ui.text("caveat").startsWith("Stale") && !ui.canClick("reconcile"));
        m_proxy->setMode(FaultProxy::Mode::Pass);
        verifyThatItEqualsTheServer();
    }

    void aServerThatShedsOurRequestsIsAskedAgainWhenItSays()
    {
        m_plane.grant("viewer", "'*'", "'*'");
        saveKubeconfig(kubeconfigOf("viewer"));
        open();
        m_plane.apply(shedViewersRequests);
        const auto wasShed = [](const AuditEntry &entry) { return entry.code == 429 && entry.resource == "seeds"; };
        QObject holder;
        const auto provokeShedding = [&] {
            takeASeat(&holder);
            cutConnections();
            return QTest::qWaitFor([&] { return std::ranges::any_of(m_plane.audit(), wasShed); });
        };
        // The server takes a moment to follow its new rules.
        EVENTUALLY(provokeShedding());
        changeTheServer();
        m_plane.kubectl("delete flowschema/shed");
        verifyThatItEqualsTheServer();
    }

    void aWriteWhoseReplyIsLostIsNotSentAgain()
    {
        const WindowDriver &ui = open();
        // A write is journalled just before it is sent.
        const QObject listener;
        connect(
            &ui.journal(), &Journal::recorded, &listener, [this] { m_proxy->setMode(FaultProxy::Mode::LoseNextReply); },
            Qt::SingleShotConnection);
        ui.click("reconcile");
        EVENTUALLY(m_proxy->swallowedBytes() > 0);
        // It reads the Seed again, and finds its write stored.
        EVENTUALLY(ui.text("outcome").startsWith("Done"));
        QCOMPARE(m_plane.writes(), {"patch seeds/us-east"});
        m_plane.forgetAudit();
        verifyThatItEqualsTheServer();
    }

    void ofTwoConsolesInAutomaticModeOnlyOneWrites()
    {
        const QTemporaryDir otherHome;
        writeFile(otherHome.filePath("kubeconfig"), m_plane.kubeconfigFor("operator"));
        const WindowDriver &first = open();
        first.click("automatic");
        first.click("confirm");
        EVENTUALLY(first.text("mode").contains("this console is in charge"));
        WindowDriver second(otherHome, {.view = "seeds"});
        second.unlock();
        second.click("automatic");
        second.click("confirm");

        const QString seed = "-n kubermatic seed/us-east";
        EVENTUALLY(m_plane.get(seed).value("status")["phase"] != "Invalid");
        m_plane.patch(seed + " --subresource=status", "status: {phase: Invalid}");
        EVENTUALLY(m_plane.get(seed).value("status")["phase"] != "Invalid");
        EVENTUALLY_EQUAL(second.column(1), first.column(1));
        QCOMPARE(contentsOf(otherHome.filePath("journal.jsonl")), QByteArray());

        m_ui->window.close();
        EVENTUALLY(second.text("mode").contains("this console is in charge"));
        second.window.close();
        EVENTUALLY(!second.window.isVisible());
    }

    void aTokenThatEndsInMidWatchGivesWayToTheNextInItsFile()
    {
        m_plane.kubectl("create serviceaccount console");
        m_plane.grant("system:serviceaccount:default:console", "'*'", "'*'");
        const auto issue = [this](const QString &anchor) {
            m_plane.kubectl("create secret generic " + anchor);
            return m_plane.kubectl("create token console --bound-object-kind=Secret --bound-object-name=" + anchor);
        };
        const QString file = writeFile(m_home->filePath("token"), issue("first"));
        saveKubeconfig(kubeconfigWith("tokenFile: " + file.toUtf8()));
        open();
        writeFile(file, issue("second"));
        m_plane.kubectl("delete secret/first");
        // The server remembers good tokens for a while, but not across this.
        m_plane.restartApiServer();
        changeTheServer();
        verifyThatItEqualsTheServer();
        QCOMPARE(m_ui->text("lock"), "Unlocked");
    }

    void aCertificateThatRotatesInMidWatchIsTakenOver()
    {
        saveKubeconfig(kubeconfigWith(newCertificate("old")));
        WindowDriver &ui = open();
        saveKubeconfig(kubeconfigWith(newCertificate("new")));
        EVENTUALLY(ui.window.session()->cluster().config().user.key.file.endsWith("new.key"));
        changeTheServer();
        verifyThatItEqualsTheServer();
        QCOMPARE(ui.text("lock"), "Unlocked");
    }

    void rightsThatAreRevokedShowAsForbiddenUntilTheyAreBack()
    {
        m_plane.grant("tenant", "'*'", "'*'");
        saveKubeconfig(kubeconfigOf("tenant"));
        const WindowDriver &ui = open();
        m_plane.kubectl("delete clusterrolebindings -l granted=by-test");
        cutConnections();
        EVENTUALLY_EQUAL(ui.text("noticeTitle"), "Forbidden");
        QVERIFY(!ui.canClick("reconcile"));
        changeTheServer();
        m_plane.grant("tenant", "'*'", "'*'");
        verifyThatItEqualsTheServer();
    }

    void withAFullDiskUnderTheJournalAClickWritesNothing()
    {
        QVERIFY(QFile::link("/dev/full", m_home->filePath("journal.jsonl")));
        const WindowDriver &ui = open();
        ui.click("reconcile");
        EVENTUALLY(ui.text("outcome").contains("No space left"));
        verifyThatItEqualsTheServer();
    }

    void leavingInMidPlanWritesToNeitherCluster_data()
    {
        QTest::addColumn<bool>("closes");
        QTest::newRow("another context") << false;
        QTest::newRow("closing the window") << true;
    }

    void leavingInMidPlanWritesToNeitherCluster()
    {
        QFETCH(const bool, closes);
        // Both are one server, so that the plan would fit the other too.
        const QString other = "clusters: [{name: other, cluster: {server: '%1', insecure-skip-tls-verify: true}}, ";
        saveKubeconfig(kubeconfigOf("operator")
                           .replace("contexts: [", "contexts: [{name: other, context: {cluster: other, user: test}}, ")
                           .replace("clusters: [", other.arg(m_plane.server().toString()).toUtf8()));
        WindowDriver &ui = open();
        m_proxy->setMode(FaultProxy::Mode::BlackHole);
        ui.click("reconcile");
        EVENTUALLY(ui.find("cancel"));
        if (closes) {
            ui.window.close();
            EVENTUALLY(!ui.window.isVisible());
            m_ui.reset();
            QCOMPARE(m_plane.writes(), QStringList());
            return;
        }
        ui.go("other context", "other");
        EVENTUALLY(ui.window.session() && ui.window.session()->cluster().config().name == "other");
        m_proxy->setMode(FaultProxy::Mode::Pass);
        verifyThatItEqualsTheServer();
        QCOMPARE(ui.text("lock"), "Locked");
    }

    void aDeletedCrdTakesItsRowsAndItsPlanAlong()
    {
        const WindowDriver &ui = open();
        m_plane.kubectl("delete crd/seeds.kubermatic.k8c.io");
        EVENTUALLY_EQUAL(ui.text("noticeTitle"), "Not installed");
        QVERIFY(!ui.canClick("reconcile"));
        m_plane.installKubermaticCrds();
        changeTheServer();
        verifyThatItEqualsTheServer();
    }
};

QTEST_MAIN(TestFaults)
#include "tst_faults.moc"
