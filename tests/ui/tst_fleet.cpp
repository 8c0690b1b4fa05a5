#include "tests/support/controlplane.h"
#include "tests/support/faultproxy.h"
#include "tests/support/program.h"
#include "tests/ui/windowdriver.h"
#include "ui/pages/fleet/clusterpanel.h"
#include "ui/pages/fleet/fleetmodel.h"

#include <QAbstractItemModelTester>
#include <QPushButton>

/// Three real API servers, of which "frozen" takes connections and answers nothing.
class TestFleet : public QObject
{
    Q_OBJECT

    ControlPlane m_prod;
    ControlPlane m_staging;
    ControlPlane m_frozen;
    std::unique_ptr<FaultProxy> m_ice;
    std::unique_ptr<QTemporaryDir> m_home;

    void saveKubeconfig(const QString &prodUser = {}, const QString &stagingUser = {})
    {
        QJsonObject merged{{"current-context", "prod"}};
        const QMap<QString, QByteArray> own{{"prod", m_prod.kubeconfigFor("operator")},
                                            {"staging", m_staging.kubeconfigFor("tenant")},
                                            {"frozen", m_frozen.kubeconfigFor("operator", m_ice->url())}};
        for (const auto &[name, text] : own.asKeyValueRange()) {
            QString renamed = QString(text).replace(": test", ": " + name);
            if (const QString user = name == "prod" ? prodUser : stagingUser; !user.isEmpty() && name != "frozen")
                renamed.replace(QRegularExpression("\\{token: [^}]*\\}"), user);
            for (const char *list : {"contexts", "clusters", "users"})
                merged[list] = merged[list].toArray() + yaml(renamed).value(list)[0];
        }
        writeFile(m_home->filePath("kubeconfig"), QJsonDocument(merged).toJson());
    }

    static void install(ControlPlane &plane, const QString &version)
    {
        plane.loadSample();
        plane.patch(
            "-n ingress helmrelease/traefik --subresource=status",
            "status: {history: [{name: traefik, namespace: ingress, version: 1, status: deployed, chartName: web, "
            "chartVersion: "
                + version
                + ", digest: a, configDigest: a, firstDeployed: '2026-01-01T00:00:00Z', "
                  "lastDeployed: '2026-01-01T00:00:00Z'}]}");
        plane.patch("-n flux-system kustomization/cache --subresource=status",
                    "status: {observedGeneration: 1, conditions: [{type: Ready, status: 'False', reason: BuildFailed, "
                    "message: It is broken everywhere, lastTransitionTime: '2026-01-01T00:00:00Z'}]}");
    }

    static void chooseAll(const WindowDriver &ui)
    {
        ui.click("chooseContexts");
        ui.click("selectAll");
        ui.click("confirm");
    }

    static void clickCell(const WindowDriver &ui, const QString &row, int column)
    {
        const QModelIndex cell = ui.table()->model()->index(static_cast<int>(ui.column(0).indexOf(row)), column);
        ui.table()->scrollTo(cell);
        QTest::mouseClick(ui.table()->viewport(), Qt::LeftButton, {}, ui.table()->visualRect(cell).center());
    }

private slots:
    void initTestCase()
    {
        install(m_prod, "1.4.0");
        install(m_staging, "1.5.0");
        install(m_frozen, "1.4.0");
        m_staging.kubectl("create clusterrolebinding tenant --clusterrole=cluster-admin --user=tenant");
    }

    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        m_ice = std::make_unique<FaultProxy>(m_frozen.server());
        m_ice->setMode(FaultProxy::Mode::BlackHole);
        saveKubeconfig();
    }

    void aFrozenClusterHoldsUpNoOtherAndComesInWhenItThaws()
    {
        const WindowDriver ui(*m_home, {.view = "fleet"});
        QCOMPARE(ui.text("noticeTitle"), "No contexts are chosen");
        const QAbstractItemModelTester tester(ui.window.findChild<FleetModel *>());
        chooseAll(ui);
        EVENTUALLY_EQUAL(ui.columnNamed("Reach"), QStringList({"connecting", "live", "live"}));
        ui.click("showReleases");
        QCOMPARE(ui.columnNamed("Versions"), {"2"});
        QCOMPARE(ui.columnNamed("frozen") + ui.columnNamed("prod") + ui.columnNamed("staging"),
                 QStringList({"?", "1.4.0", "1.5.0"}));
        ui.click("showCauses");
        const qsizetype shared = ui.column(0).indexOf("Kustomization flux-system/cache");
        QCOMPARE(ui.columnNamed("Clusters").value(shared), "2");

        m_ice->setMode(FaultProxy::Mode::Refuse);
        m_ice->setMode(FaultProxy::Mode::Pass);
        EVENTUALLY_EQUAL(ui.columnNamed("Clusters").value(shared), "3");
        QCOMPARE(ui.workspace().preferences().fleet, QStringList({"frozen", "prod", "staging"}));
    }

    void eachClusterHasItsOwnLockAndAWriteNamesIt()
    {
        const WindowDriver ui(*m_home, {.view = "fleet"});
        ui.unlock();
        chooseAll(ui);
        ui.click("showReleases");
        EVENTUALLY_EQUAL(ui.columnNamed("staging"), QStringList{"1.5.0"});
        clickCell(ui, "ingress/traefik", 4);
        EVENTUALLY_EQUAL(ui.text("clusterIdentity"), "tenant");
        QCOMPARE(ui.text("destination"), "This writes to staging.");
        QVERIFY(ui.find("suspend") && !ui.canClick("suspend"));

        m_prod.forgetAudit();
        m_staging.forgetAudit();
        QTest::mouseClick(ui.find<ClusterPanel>()->findChild<QPushButton *>("lock"), Qt::LeftButton);
        ui.click("confirm");
        ui.click("suspend");
        EVENTUALLY_EQUAL(m_staging.writes(), QStringList{"patch helmreleases/traefik"});
        QCOMPARE(m_prod.writes(), QStringList());
        QCOMPARE(Journal::read(m_home->path()).entries.last().context, "staging");
        m_staging.patch("-n ingress helmrelease/traefik", "spec: {suspend: false}");

        clickCell(ui, "ingress/traefik", 3);
        QCOMPARE(ui.text("destination"), "This writes to prod.");
        QVERIFY(!ui.canClick("suspend"));
    }

    void signInPromptsComeOneAtATime()
    {
        // It ends when the test lets it, by a file of its name.
        const QString plugin =
            writeFile(m_home->filePath("login"),
                      "#!/bin/sh\necho \"Enter the code for $1\" >&2\nuntil [ -e \"$0.$1\" ]; do sleep 0.05; done\n"
                      "printf '{\"apiVersion\": \"client.authentication.k8s.io/v1\", \"kind\": \"ExecCredential\", "
                      "\"status\": {\"token\": \"%s\"}}' \"$2\"\n");
        QFile::setPermissions(plugin, QFile::ReadOwner | QFile::ExeOwner);
        const QString user = "{exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: '"
                             + plugin + "', args: [%1, %2]}}";
        saveKubeconfig(user.arg("prod", ControlPlane::tokenOf("operator")),
                       user.arg("staging", ControlPlane::tokenOf("tenant")));

        Program program(*m_home, "status helmreleases --context prod --context staging",
                        {{"PATH=" + qEnvironmentVariable("PATH")}, RLIM_INFINITY});
        EVENTUALLY(program.printed().contains("prod: Enter the code for prod"));
        QVERIFY(!program.printed().contains("staging"));
        writeFile(plugin + ".prod", {});
        EVENTUALLY(program.printed().contains("staging: Enter the code for staging"));
        writeFile(plugin + ".staging", {});
        VERIFY_OUTCOME(program.outcome(), 0, "\nstaging ");
    }

    void commandsGiveEachRowItsContextAndNameTheOneThatIsFrozen()
    {
        Program status(*m_home, "status kustomizations --all-contexts -o json");
        Program fleet(*m_home, "fleet");
        const QString rows = status.outcome();
        VERIFY_OUTCOME(rows, 2, "Context \"frozen\": It has not answered in 10 s.");
        QCOMPARE(rows.count("\"context\": \"prod\""), rows.count("\"context\": \"staging\""));
        QCOMPARE(rows.count("\"name\": \"cache\""), 2);
        const QString summary = fleet.outcome().simplified();
        VERIFY_OUTCOME(summary, 2, "frozen unreachable");
        VERIFY_OUTCOME(summary, 2, "Kustomization/flux-system/cache prod and staging");
        VERIFY_OUTCOME(summary, 2, "ingress/traefik ? 1.4.0 1.5.0");
        VERIFY_OUTCOME(Program(*m_home, "status incidents --context prod --context staging").outcome().simplified(), 1,
                       "staging Kustomization/flux-system/cache");
    }
};

QTEST_MAIN(TestFleet)
#include "tst_fleet.moc"
