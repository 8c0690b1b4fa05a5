#include "tests/support/controlplane.h"
#include "tests/support/faultproxy.h"
#include "tests/support/fluxstandin.h"
#include "tests/support/notescontroller.h"
#include "tests/ui/windowdriver.h"
#include "ui/page/controllerpage.h"
#include "ui/widgets/banner.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>

/// The window on the real API server, with the sample platform. The tests run in order, and mend it as they go.
class TestWindow : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    std::unique_ptr<QTemporaryDir> m_home;
    std::unique_ptr<WindowDriver> m_ui;

    void saveKubeconfig(const QByteArray &text) { writeFile(m_home->filePath("kubeconfig"), text); }

    WindowDriver &open(const QString &view, const QString &namespaceName = {})
    {
        m_ui.reset();
        m_ui = std::make_unique<WindowDriver>(*m_home, WindowStart{{}, namespaceName, view});
        return *m_ui;
    }

    QString phaseOf(const QString &seed)
    {
        return m_plane.get("-n kubermatic seed/" + seed).value("status")["phase"].toString();
    }

    /// As Flux would, from outside.
    void setReady(const QString &name, const QString &status, const QString &reason, const QString &message)
    {
        const QString patch = "status: {conditions: [{type: Ready, status: '%1', reason: %2, message: '%3', "
                              "observedGeneration: 1, lastTransitionTime: '2026-01-01T00:00:00Z'}]}";
        m_plane.patch("-n flux-system --subresource=status " + name, patch.arg(status, reason, message));
    }

private slots:
    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        saveKubeconfig(m_plane.kubeconfigFor("operator"));
        m_plane.forgetAudit();
    }

    void cleanup() { m_ui.reset(); }

    void aPageComesAliveWhenItsCrdIsInstalled()
    {
        const WindowDriver &ui = open("seeds");
        QCOMPARE(ui.text("noticeTitle"), "Not installed");
        m_plane.installKubermaticCrds();
        EVENTUALLY_EQUAL(ui.text("noticeTitle"), "No Seeds");
        m_plane.loadSample();
        EVENTUALLY_EQUAL(ui.column(1).size(), 6);
    }

    void withoutFluxItSaysSoAtOnce()
    {
        const WindowDriver &ui = open("kustomizations");
        ui.unlock();
        ui.clickNode("crds");
        VERIFY_CONTAINS(ui.text("mode"), "Flux is not running");
        VERIFY_CONTAINS(ui.text("hint"), "Flux is not running");
        QVERIFY(!ui.canClick("ask"));

        const FluxStandIn flux(m_plane.adminConfig());
        EVENTUALLY(ui.canClick("ask") && flux.hasConverged());
    }

    void aPageThatWasNotOpenedReadsNothingAndShowsNoCount()
    {
        const WindowDriver &ui = open("kustomizations");
        QCOMPARE(ui.failureCount("Flux"), 9);
        QVERIFY(!ui.failureCount("Seeds").isValid());
        int secretReads = 0;
        for (const AuditEntry &entry : m_plane.audit()) {
            QCOMPARE_NE(entry.resource, "seeds");
            secretReads += entry.resource == "secrets" ? 1 : 0;
            QVERIFY2(entry.resource != "secrets" || entry.name == "shop-secrets", qPrintable(entry.uri));
        }
        QCOMPARE_GT(secretReads, 0);
        ui.openPage("Seeds");
        QCOMPARE(ui.failureCount("Seeds"), 2);
    }

    void aLockedContextStoresNothingWhateverIsClicked()
    {
        const WindowDriver &ui = open("seeds");
        ui.clickRow("us-east");
        VERIFY_CONTAINS(ui.text("plan"), "+ phase: Healthy");
        VERIFY_CONTAINS(ui.text("hint"), "locked");
        for (const char *name : {"reconcile", "automatic"})
            QTest::mouseClick(ui.find(name), Qt::LeftButton);
        ui.openPage("Flux");
        for (const char *name : {"ask", "ask-with-source", "suspend"})
            QTest::mouseClick(ui.find(name), Qt::LeftButton);
        ui.openPage("Overview");
        ui.openPage("Activity");
        QCOMPARE(ui.text("noticeTitle"), "Nothing has been written");
        QCOMPARE_GT(m_plane.audit().size(), 10);
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void oneClickTurnsASeedHealthyAndLeavesNothingToWrite()
    {
        const WindowDriver &ui = open("seeds");
        ui.unlock();
        ui.clickRow("us-east");
        QCOMPARE(ui.text("state"), "drifted");
        ui.click("reconcile");
        EVENTUALLY_EQUAL(ui.text("outcome"), "Done. Healthy, with 3 clusters.");
        QCOMPARE(phaseOf("us-east"), "Healthy");

        // The row has moved down the table, and is still the one selected.
        EVENTUALLY_EQUAL(ui.text("state"), "ready");
        QCOMPARE(ui.table()->selectionModel()->selectedRows(1).value(0).data(), "us-east");
        QVERIFY(!ui.canClick("reconcile"));
        QTest::mouseClick(ui.find("reconcile"), Qt::LeftButton);
        ui.openPage("Activity");
        QCOMPARE(ui.column(2), QStringList{"patch Seed/kubermatic/us-east"});
        QCOMPARE(m_plane.writes(), QStringList{"patch seeds/us-east"});
        QTest::keyClicks(ui.find("filter"), "OPERATOR seed east");
        QCOMPARE(ui.column(2).size(), 1);
        QTest::keyClicks(ui.find("filter"), " delete");
        QCOMPARE(ui.column(2).size(), 0);
    }

    void selectingANodeLightsItsCausesAndAllThatItBlocks()
    {
        const WindowDriver &ui = open("kustomizations");
        QCOMPARE(ui.text("name"), "database");
        ui.clickNode("shop");
        QCOMPARE(ui.litNodes(),
                 QStringList({"checkout", "database", "db-vars", "ingress", "platform", "shop", "shop-secrets"}));
        QCOMPARE(ui.text("why"), "Waits for database, which failed: ConfigMap db-vars not found.");
        QCOMPARE(ui.text("impact"), "It holds up checkout.");
        ui.click("goToCause");
        QCOMPARE(ui.text("name"), "db-vars");
        QCOMPARE(ui.text("state"), "missing");
        ui.clickNode("search");
        QCOMPARE(ui.text("why"), "Dependency cycle: search → indexer → search.");
    }

    void aStatusChangedFromOutsideMovesTheFirstCauseAndNoNode()
    {
        const WindowDriver &ui = open("kustomizations");
        ui.clickNode("checkout");
        const QMap<QString, const NodeItem *> itemsBefore = ui.nodes();
        const auto litCauses = [&ui] {
            return ui.nodesWhere(
                [](const NodeItem *node) { return node->isFirstCause() && node->emphasis() == Emphasis::Lit; });
        };
        QCOMPARE(litCauses(), QStringList{"db-vars"});

        setReady("ks/database", "False", "DependencyNotReady", "waiting");
        setReady("ks/crds", "False", "ReconciliationFailed", "<b>dry-run</b> failed");
        EVENTUALLY_EQUAL(litCauses(), QStringList{"crds"});
        QCOMPARE(ui.text("why"), "Waits, through shop and database, for crds, which failed: <b>dry-run</b> failed.");
        QCOMPARE(ui.find<QLabel>("why")->textFormat(), Qt::PlainText);
        QCOMPARE(ui.nodes(), itemsBefore);

        setReady("ks/crds", "True", "ReconciliationSucceeded", "Applied");
        const FluxStandIn flux(m_plane.adminConfig());
        EVENTUALLY_EQUAL(litCauses(), QStringList{"db-vars"});
    }

    void theGraphCanBeWorkedByKeyboard()
    {
        const WindowDriver &ui = open("kustomizations");
        QTest::keyClick(&m_ui->window, Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(QApplication::focusWidget(), "checkout");
        QCOMPARE(ui.nodes().value("crds")->emphasis(), Emphasis::Dimmed);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        QCOMPARE(ui.text("name"), "checkout");

        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Escape);
        QCOMPARE(ui.text("filter"), "");
        QVERIFY(ui.graph()->hasFocus());
        QTest::keyClick(ui.graph(), Qt::Key_Left);
        QCOMPARE(ui.text("name"), "shop");
        QTest::keyClick(ui.graph(), Qt::Key_Right);
        QCOMPARE(ui.text("name"), "checkout");

        QTest::keyClick(ui.graph(), Qt::Key_0);
        const qreal fitted = ui.graph()->zoom();
        QVERIFY(ui.graph()->viewport()->rect().contains(
            ui.graph()->mapFromScene(ui.graph()->scene()->itemsBoundingRect()).boundingRect()));
        QTest::keyClick(ui.graph(), Qt::Key_Plus);
        QCOMPARE_GT(ui.graph()->zoom(), fitted);
    }

    void theTableFiltersByStateTextAndNamespace()
    {
        const WindowDriver &ui = open("seeds");
        ui.click("failing");
        QCOMPARE(ui.column(1), QStringList({"asia-south", "edge-lab"}));
        QTest::keyClicks(ui.find("filter"), "REFUSED");
        QCOMPARE(ui.column(1), QStringList{"edge-lab"});
        ui.find<QLineEdit>("filter")->clear();
        ui.click("failing");

        QLineEdit *picker = ui.find<QComboBox>("namespace")->lineEdit();
        picker->setFocus();
        picker->selectAll();
        QTest::keyClicks(picker, "default");
        QTest::keyClick(picker, Qt::Key_Return);
        QCOMPARE(ui.column(1), QStringList{"migration-test"});
        QCOMPARE(ui.failureCount("Seeds"), 0);

        picker->selectAll();
        for (const char letter : "kube-team"_ba) {
            QTest::keyClick(picker, letter);
            QCoreApplication::processEvents();
        }
        QTest::keyClick(picker, Qt::Key_Return);
        QCOMPARE(ui.text("noticeTitle"), "No Seeds in kube-team");
        QVERIFY(!ui.failureCount("Seeds").isValid());
    }

    void thePanelShowsConditionsEventsAndMaskedYaml()
    {
        const WindowDriver &ui = open("kustomizations");
        ui.clickNode("cache");
        ui.openTab(1);
        VERIFY_CONTAINS(ui.text("status"), "HealthCheckFailed");
        ui.openTab(2);
        EVENTUALLY(ui.text("events").startsWith("No Events"));
        m_plane.apply(
            u"{apiVersion: v1, kind: Event, metadata: {name: e, namespace: flux-system}, message: redis is slow, "
            "involvedObject: {namespace: flux-system, uid: %1}}"_s
                .arg(Object({}, m_plane.get("-n flux-system ks/cache")).uid)
                .prepend("---\n"));
        EVENTUALLY(ui.text("events").contains("redis is slow"));

        ui.openTab(3);
        EVENTUALLY(ui.text("yaml").contains("path: \"./infrastructure/cache\""));
        ui.clickNode("shop-secrets");
        EVENTUALLY(ui.text("yaml").contains("PAYMENT_API_KEY: \"***\""));
        QVERIFY(!ui.text("yaml").contains("managedFields"));
    }

    void askingFluxIsFollowedToAFailureAsSoonAsItAnswers()
    {
        const FluxStandIn flux(m_plane.adminConfig());
        const WindowDriver &ui = open("kustomizations");
        ui.unlock();
        ui.clickNode("database");
        ui.click("ask");
        EVENTUALLY(ui.text("outcome").startsWith(
            "Flux could not reconcile Kustomization database: ConfigMap db-vars not found"));
    }

    void aBlockedRequestKeepsWaitingUntilItIsStopped()
    {
        const FluxStandIn flux(m_plane.adminConfig());
        const WindowDriver &ui = open("kustomizations");
        ui.unlock();
        ui.clickNode("reports");
        ui.click("ask");
        EVENTUALLY(ui.text("outcome").startsWith("Still waiting. Waits for databse"));
        ui.click("cancel");
        VERIFY_CONTAINS(ui.text("outcome"), "Stopped waiting");
    }

    void mendingTheFirstCauseAndAskingTurnsTheChainGreen()
    {
        const FluxStandIn flux(m_plane.adminConfig());
        const WindowDriver &ui = open("kustomizations");
        ui.unlock();
        m_plane.kubectl("-n flux-system create configmap db-vars");
        EVENTUALLY(ui.text("why").contains("exists now"));
        ui.find("ask-with-source")->setFocus();
        EVENTUALLY(ui.text("plan").contains("GitRepository/flux-system/platform"));
        ui.click("ask-with-source");
        EVENTUALLY(ui.text("outcome").startsWith("Done. Flux reconciled Kustomization database"));
        EVENTUALLY_EQUAL(ui.stateOf("checkout"), State::Ready);
        QCOMPARE(m_plane.writes(), QStringList({"patch gitrepositories/platform", "patch kustomizations/database"}));
    }

    void resumingFreesTheDependantsAndSuspendingRefusesRequests()
    {
        const FluxStandIn flux(m_plane.adminConfig());
        const WindowDriver &ui = open("kustomizations");
        ui.unlock();
        ui.clickNode("monitoring");
        QVERIFY(!ui.canClick("ask"));
        ui.openTab(3);
        ui.find("resume")->setFocus();
        VERIFY_CONTAINS(ui.text("plan"), "+ suspend: false");
        QWidget *button = ui.find("resume");
        ui.click("resume");
        QVERIFY(!ui.find("context")->hasFocus());
        EVENTUALLY(ui.text("outcome").startsWith("Done. Flux reconciled"));
        EVENTUALLY_EQUAL(ui.stateOf("alerts"), State::Ready);
        QTest::mouseDClick(button, Qt::LeftButton); // Only the second half of one; the button now asks Flux.
        QVERIFY(ui.text("outcome").startsWith("Done"));
        ui.click("suspend");
        EVENTUALLY_EQUAL(ui.stateOf("monitoring"), State::Suspended);
        QCOMPARE(m_plane.get("-n flux-system ks/monitoring").value("spec")["suspend"], true);
    }

    void theOverviewListsFirstCausesAndOpensThem()
    {
        const WindowDriver &ui = open("overview");
        QStringList causes = ui.column(1);
        causes.sort();
        QCOMPARE(causes, QStringList({"cache", "databse", "edge-lab", "indexer", "kubeconfig-asia-south"}));
        ui.clickRow("edge-lab");
        QTest::keyClick(ui.table(), Qt::Key_Return);
        QCOMPARE(ui.text("name"), "edge-lab");
    }

    void automaticModeFirstShowsWhatItWillWriteAndEnterCancels()
    {
        const WindowDriver &ui = open("seeds");
        ui.unlock();
        ui.click("automatic");
        EVENTUALLY(ui.canClick("confirm"));
        VERIFY_CONTAINS(ui.text("automaticPlan"), "patch Seed/kubermatic/asia-south (status)");
        QTest::keyClick(ui.find("confirm")->window(), Qt::Key_Return);
        EVENTUALLY(!ui.find("confirm"));
        QCOMPARE(ui.text("automatic"), "Automatic: off");
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void aBannerMovesNoControl()
    {
        WindowDriver &ui = open("seeds");
        const auto places = [&ui] {
            QCoreApplication::sendPostedEvents();
            QList<QRect> all;
            for (const char *name : {"lock", "automatic", "filter", "reconcile", "table"})
                all.append({ui.find(name)->mapTo(&ui.window, QPoint()), ui.find(name)->size()});
            return all;
        };
        const QList<QRect> before = places();
        ui.window.warn("Something has happened.\nIt takes two lines to say.");
        auto *ofPage = ui.find("seeds")->findChild<Banner *>("automaticFault");
        ofPage->present("So has this.", "Try again");
        QCOMPARE(places(), before);
        const QRect upper(ofPage->mapTo(&ui.window, QPoint()), ofPage->size());
        QVERIFY(upper.bottom() < ui.find("warning")->mapTo(&ui.window, QPoint()).y());

        QTest::mouseClick(ui.find("warning")->findChild<QWidget *>("closeBanner"), Qt::LeftButton);
        QVERIFY(!ui.find("warning"));
        QCOMPARE(places(), before);
        QCOMPARE(ofPage->mapTo(&ui.window, QPoint()), upper.topLeft());
    }

    void automaticModeHoldsTheLeaseUntilTheWindowCloses()
    {
        WindowDriver &ui = open("seeds");
        ui.unlock();
        ui.click("automatic");
        ui.click("confirm");
        EVENTUALLY(ui.text("mode").contains("this console is in charge"));
        EVENTUALLY_EQUAL(phaseOf("asia-south"), "Invalid");
        ui.window.close();
        EVENTUALLY(!ui.window.isVisible());
        QCOMPARE(m_plane.get("lease/pilothouse-seeds").value("spec")["holderIdentity"], "");
    }

    void anUnlockIsRememberedOnlyOnRequestAndOnlyForThatIdentity()
    {
        open("activity").unlock();
        QCOMPARE(open("activity").text("lock"), "Locked");
        m_ui->click("lock");
        QTest::keyClick(m_ui->find<QCheckBox>(), Qt::Key_Space);
        m_ui->click("confirm");
        QCOMPARE(open("activity").text("lock"), "Unlocked");
        m_ui.reset();
        saveKubeconfig(m_plane.kubeconfigFor("viewer"));
        QCOMPARE(open("activity").text("lock"), "Locked");
        m_ui.reset();
        // The same address and user name can be another cluster, through a tunnel.
        saveKubeconfig(m_plane.kubeconfigFor("operator").replace("server:", "tls-server-name: kubernetes, server:"));
        QCOMPARE(open("activity").text("lock"), "Locked");
        QCOMPARE(m_ui->text("identity"), "as operator");
    }

    void theWindowStaysOnItsContextAndLocksWhenTheIdentityChanges()
    {
        const WindowDriver &ui = open("activity");
        ui.unlock();
        const QByteArray second = "contexts: [{name: other, context: {cluster: test, user: test}}, ";
        saveKubeconfig(m_plane.kubeconfigFor("operator")
                           .replace("contexts: [", second)
                           .replace("context: test", "context: other"));
        EVENTUALLY_EQUAL(ui.find<QComboBox>("context")->count(), 2);
        QCOMPARE(ui.find<QComboBox>("context")->currentText(), "test");
        QCOMPARE(ui.text("lock"), "Unlocked");

        saveKubeconfig(m_plane.kubeconfigFor("viewer").replace("contexts: [", second));
        EVENTUALLY_EQUAL(ui.text("identity"), "as viewer");
        QCOMPARE(ui.text("lock"), "Locked");
        VERIFY_CONTAINS(ui.text("warning"), "has changed");

        ui.unlock();
        QTest::keyClick(ui.find("context"), Qt::Key_O);
        QTest::keyClick(ui.find("context"), Qt::Key_Up);
        QVERIFY(ui.window.windowTitle().startsWith("test"));
        QTest::keyClick(ui.find<QComboBox>("context")->view(), Qt::Key_Up);
        QTest::keyClick(ui.find<QComboBox>("context")->view(), Qt::Key_Return);
        EVENTUALLY(ui.window.windowTitle().startsWith("other"));
        EVENTUALLY_EQUAL(ui.text("lock"), "Locked");
    }

    void eachWayOfNotConnectingHasItsOwnScreen()
    {
        saveKubeconfig(m_plane.kubeconfigFor("stranger"));
        QCOMPARE(open("seeds").text("noticeTitle"), "Signed out");
        m_ui.reset();
        saveKubeconfig(m_plane.kubeconfigFor("tenant"));
        QCOMPARE(open("seeds").text("noticeTitle"), "Forbidden");
        m_ui.reset();
        saveKubeconfig(m_plane.kubeconfigFor("operator", QUrl("https://127.0.0.1:1")));
        QCOMPARE(open("seeds").text("noticeTitle"), "Cannot connect");
        m_ui.reset();
        saveKubeconfig("clusters: [");
        QCOMPARE(open("seeds").text("noticeTitle"), "No context is open");
        saveKubeconfig(m_plane.kubeconfigFor("operator"));
        EVENTUALLY_EQUAL(m_ui->column(1).size(), 6);
    }

    void aLostConnectionKeepsTheRowsAndSaysThatTheyAreStale()
    {
        FaultProxy proxy(m_plane.server());
        saveKubeconfig(m_plane.kubeconfigFor("operator", proxy.url()));
        const WindowDriver &ui = open("kustomizations");
        ui.unlock();
        QVERIFY(ui.canClick("suspend"));
        proxy.setMode(FaultProxy::Mode::Refuse);
        EVENTUALLY(ui.text("caveat").startsWith("Stale for"));
        QVERIFY(ui.nodes().contains("shop") && !ui.canClick("suspend"));
        proxy.setMode(FaultProxy::Mode::Pass);
        EVENTUALLY(ui.canClick("suspend") && ui.text("caveat").isEmpty());
    }

    void aUserWithRightsInOneNamespaceSeesItAndIsToldWhatTheyMayNotDo()
    {
        m_plane.grant("tenant", "get,list,watch", "kustomizations,gitrepositories", "flux-system");
        saveKubeconfig(m_plane.kubeconfigFor("tenant"));
        const WindowDriver &ui = open("kustomizations", "flux-system");
        ui.unlock();
        VERIFY_CONTAINS(ui.text("caveat"), "only flux-system");
        VERIFY_CONTAINS(ui.text("caveat"), "HelmRelease");
        EVENTUALLY(ui.text("hint").startsWith("tenant may not patch"));
        QCOMPARE(ui.stateOf("shop-secrets"), State::Skipped);
    }

    void aSignInShowsThePluginsMessageAndCanBeCancelledAndTriedAgain()
    {
        const QString reply = m_home->filePath("reply");
        const QString plugin = "exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: sh, args: [-c, "
                               "'cat $0 2>/dev/null || { echo Enter ABCD >&2; exec sleep 600; }', '"
                               + reply + "']}";
        const QString token = ControlPlane::tokenOf("operator");
        saveKubeconfig("[");
        const WindowDriver &ui = open("seeds");
        saveKubeconfig(QString(m_plane.kubeconfigFor("operator")).replace("token: " + token, plugin).toUtf8());
        EVENTUALLY(ui.text("signIn").contains("Enter ABCD"));
        QTest::mouseClick(ui.find("signIn")->findChild<QAbstractButton *>(), Qt::LeftButton);
        EVENTUALLY_EQUAL(ui.text("noticeTitle"), "Signed out");

        const QJsonObject credential = yaml("{apiVersion: client.authentication.k8s.io/v1beta1, kind: ExecCredential, "
                                            "status: {token: "
                                            + token + "}}");
        writeFile(reply, QJsonDocument(credential).toJson());
        ui.click("noticeAction");
        EVENTUALLY(ui.text("identity") == "as operator" && ui.column(1).size() == 6);
    }

    void automaticModeAsksWhenItCannotSeeWhetherKkpRuns()
    {
        m_plane.grant("viewer", "list,watch", "seeds");
        saveKubeconfig(m_plane.kubeconfigFor("viewer"));
        const WindowDriver &ui = open("seeds");
        ui.unlock();
        ui.click("automatic");
        EVENTUALLY(ui.text("automaticCounterpart").contains("cannot see whether KKP is running"));
        QVERIFY(!ui.find<QAbstractButton>("automatic")->isChecked());
        ui.click("confirm");
        EVENTUALLY(ui.text("automaticFault").contains("cannot hold the Lease"));
        QCOMPARE(ui.text("automatic"), "Automatic: off");
    }

    void aPlanThatDeletesAsksFirst()
    {
        m_plane.apply("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: note, labels: {notes: ''}}\n"
                      "data: {want: gone, have: gone, done: gone}");
        const WindowDriver &ui = open("activity");
        ui.unlock();
        Session &session = *ui.window.session();
        ControllerPage page(
            {ui.workspace(), session, session.add(std::make_unique<NotesController>(session.cluster())), {}});
        page.setParent(m_ui->window.centralWidget());
        page.show();
        page.activate();

        ui.click("reconcile");
        VERIFY_CONTAINS(ui.find<QMessageBox>()->text(), "This deletes ConfigMap/default/note from test");
        QTest::keyClick(ui.find<QMessageBox>(), Qt::Key_Return);
        EVENTUALLY(!ui.find<QMessageBox>());
        QCOMPARE(ui.text("outcome"), "");
        ui.click("reconcile");
        ui.click("confirm");
        EVENTUALLY(m_plane.get("configmap/note").isEmpty());
        QCOMPARE(m_plane.writes(), QStringList{"delete configmaps/note"});
    }

    void aFailedHelmReleaseCountsThoughItIsNoRow()
    {
        const WindowDriver &ui = open("kustomizations", "ingress");
        QCOMPARE(ui.failureCount("Flux"), 0);
        setReady("hr/traefik -n ingress", "False", "UpgradeFailed", "hook failed");
        EVENTUALLY_EQUAL(ui.failureCount("Flux"), 1);
        EVENTUALLY_EQUAL(ui.text("why"), "hook failed");
    }

    void theDarkThemeIsAppliedAndRemembered()
    {
        const auto lightness = [this] { return m_ui->window.grab().toImage().pixelColor(400, 130).lightness(); };
        QMenuBar *menus = open("kustomizations").window.menuBar();
        QCOMPARE_GT(lightness(), 200);
        QTest::mouseClick(menus, Qt::LeftButton, {}, menus->actionGeometry(menus->actions().at(2)).center());
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_D);
        QCOMPARE_LT(lightness(), 60);
        open("kustomizations");
        QCOMPARE_LT(lightness(), 60);
    }
};

QTEST_MAIN(TestWindow)
#include "tst_window.moc"
