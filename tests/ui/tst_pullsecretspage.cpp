#include "tests/support/program.h"
#include "tests/support/pullfixture.h"
#include "tests/ui/windowdriver.h"

#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>

/// The window, with the real kube-controller-manager.
class TestPullSecretsPage : public QObject
{
    Q_OBJECT

    ControlPlane m_plane{ControlPlane::Controllers::Real};
    std::unique_ptr<QTemporaryDir> m_home;
    std::unique_ptr<PullFixture> m_world;

    QString run(const QString &arguments) { return Program(*m_home, arguments + " -n " + m_world->home).outcome(); }
    [[nodiscard]] WindowStart start() const { return {{}, m_world->home, "dockercfg"}; }
    static QString chain(const WindowDriver &ui)
    {
        return ui.find("chain") ? ui.find("chain")->accessibleDescription() : "";
    }

    void moveRegistryTo(int port)
    {
        m_plane.kubectl("delete --ignore-not-found service/docker-registry");
        m_plane.kubectl(u"create service clusterip docker-registry --clusterip=10.96.0.50 --tcp=%1"_s.arg(port));
    }

private slots:
    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        m_world = std::make_unique<PullFixture>(m_plane);
        writeFile(m_home->filePath("kubeconfig"), m_plane.kubeconfigFor("operator"));
        moveRegistryTo(5000);
        m_world->add("ServiceAccount", "app");
        EVENTUALLY(!m_world->uidOf("sa/default").isEmpty());
        m_plane.forgetAudit();
    }

    void oneClickMakesAPullSecretAndRotateNamesThePodsLeftBehind()
    {
        const WindowDriver ui(*m_home, start());
        VERIFY_CONTAINS(ui.text("registries"), "default/docker-registry (10.96.0.50, port 5000)");
        ui.clickRow("app");
        VERIFY_CONTAINS(chain(ui), "Token: none (broken: Missing)");
        VERIFY_CONTAINS(ui.text("plan"), "then create Secret/" + m_world->home + "/app-dockercfg-");
        QVERIFY(!ui.canClick("reconcile") && m_plane.writes().isEmpty());
        ui.unlock();
        ui.click("reconcile");
        EVENTUALLY(ui.text("outcome").startsWith("Done."));
        QCOMPARE(m_world->unsoundAccounts(), QStringList());

        const QString old = PullFixture::nameOf(m_world->secrets("dockercfg").value(0));
        m_world->add("Pod", "web", "spec: {serviceAccountName: app, containers: [{name: c, image: i}]}");
        EVENTUALLY(chain(ui).endsWith("Pull Secret: " + old + "\nPods: web"));
        ui.click("rotate");
        EVENTUALLY(ui.find<QMessageBox>());
        VERIFY_CONTAINS(ui.find<QMessageBox>()->text(),
                        "1 pod will still refer to " + old + ", and cannot pull with it until replaced: web.");
        ui.click("confirm");
        EVENTUALLY(m_world->uidOf("secret/" + old).isEmpty() && ui.text("outcome").startsWith("Done."));
        QCOMPARE(m_world->unsoundAccounts(), QStringList());
    }

    void oneReviewedPlanFollowsTheRegistryToItsNewAddress()
    {
        VERIFY_OUTCOME(run("reconcile dockercfg --all"), 0, "(ready");
        const WindowDriver ui(*m_home, start());
        ui.unlock();
        QVERIFY(!ui.find("offer"));
        moveRegistryTo(6000);
        EVENTUALLY(ui.text("offer").contains("2 accounts") && ui.text("why").contains(":6000"));
        QTest::mouseClick(ui.find("offer")->findChild<QAbstractButton *>(), Qt::LeftButton);
        EVENTUALLY(ui.text("plan").count("lacks 10.96.0.50:6000") == 2);
        QCOMPARE(ui.text("why"), "One plan for 2 of them: 2 to update.");
        const QString token = PullFixture::dataOf(m_world->secrets("service-account-token").value(0), "token");
        QVERIFY(ui.text("plan").contains("***") && !ui.text("plan").contains(token.last(30)));

        m_plane.forgetAudit();
        ui.click("reconcile");
        EVENTUALLY(ui.find<QMessageBox>());
        VERIFY_CONTAINS(ui.find<QMessageBox>()->text(), "the URLs 10.96.0.50:5000, ");
        ui.click("confirm");
        EVENTUALLY_EQUAL(ui.text("outcome"), "2 of 2 done.");
        QCOMPARE(m_plane.writes().size(), 2);
        EVENTUALLY(ui.column(0) == QStringList(2, "ready") && !ui.find("offer"));
        ui.clickRow("app");
        QCOMPARE(ui.text("name"), "app");
    }

    void aFailingPodLeadsToTheAccountThatWouldHelp()
    {
        m_world->addFailingPod("web", "serviceAccountName: app", "10.96.0.50:5000/a/b", "401 Unauthorized");
        VERIFY_OUTCOME(run("status dockercfg --failing-pulls"), 1, "Reconcile app");
        const WindowDriver ui(*m_home, start());
        QCOMPARE(ui.text("showFailing pulls"), "Failing pulls (1)");
        ui.click("showFailing pulls");
        QCOMPARE(ui.column(4), QStringList{"10.96.0.50:5000"});
        ui.clickRow("web");
        VERIFY_CONTAINS(ui.text("why"), "Reconcile app, and then replace the pod.");
        QVERIFY(!ui.find("reconcile"));
        ui.click("goToCause");
        QCOMPARE(ui.text("name"), "app");
        QCOMPARE(ui.column(1), QStringList({"app", "default"}));
    }

    void aPodThatWasMadeTooEarlyHasAWayToReplaceIt()
    {
        m_world->addFailingPod("web", "serviceAccountName: app", "10.96.0.50:5000/a/b", "401 Unauthorized");
        VERIFY_OUTCOME(run("reconcile dockercfg --all"), 0, "");
        const WindowDriver ui(*m_home, start());
        ui.click("showFailing pulls");
        ui.clickRow("web");
        EVENTUALLY(ui.text("plan").contains("Replace the pod…"));
        ui.clickLink("plan", "Replace the pod…");
        EVENTUALLY(ui.text("verdict").contains("Nothing owns this pod, so nothing would make another."));
    }

    void aRegistryFromTheSettingsHoldsForThisContextOnly()
    {
        const WindowDriver ui(*m_home, start());
        ui.click("settings");
        QTest::keyClicks(ui.find("registry-url"), "reg.example not\"one");
        ui.click("confirm");
        VERIFY_CONTAINS(ui.text("settingsFault"), "\"not\"one\" is not a valid HOST");
        ui.find<QLineEdit>("registry-url")->setText("reg.example");
        ui.click("confirm");
        EVENTUALLY(ui.text("registries").contains("reg.example"));
        writeFile(m_home->filePath(".config/pilothouse/settings.json"), contentsOf(m_home->filePath("settings.json")));
        VERIFY_OUTCOME(run("plan dockercfg app"), 0, "reg.example");
        writeFile(m_home->filePath("kubeconfig"), m_plane.kubeconfigFor("operator").replace("test", "other"));
        QVERIFY(!run("plan dockercfg app").contains("reg.example"));
    }

    void automaticModeAsksForItsNamespaces()
    {
        const WindowDriver ui(*m_home, {{}, {}, "dockercfg"});
        ui.unlock();
        ui.click("automatic");
        EVENTUALLY(ui.find("entries"));
        QVERIFY(!ui.canClick("confirm"));
        auto *list = ui.find<QListWidget>("entries");
        list->setCurrentItem(list->findItems(m_world->home, Qt::MatchExactly).value(0));
        QTest::keyClick(list, Qt::Key_Space);
        ui.click("confirm");
        EVENTUALLY(ui.text("automaticPlan").contains(m_world->home));
        ui.click("confirm");
        EVENTUALLY_EQUAL(m_world->unsoundAccounts().join(' '), "");
        for (const AuditEntry &entry : m_plane.audit())
            QVERIFY2(entry.verb != "update" || entry.uri.contains(m_world->home), qPrintable(entry.uri));
    }
};

QTEST_MAIN(TestPullSecretsPage)
#include "tst_pullsecretspage.moc"
