#include "tests/support/deskfixture.h"
#include "tests/support/fluxstandin.h"
#include "tests/support/program.h"
#include "tests/ui/windowdriver.h"

#include <QClipboard>
#include <QLineEdit>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QTextBlock>

/// Any kind of object, and the keys that lead about.
class TestResourcesPage : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    std::unique_ptr<QTemporaryDir> m_home;
    std::unique_ptr<DeskFixture> m_desk;
    std::unique_ptr<WindowDriver> m_ui;

    WindowDriver &open(const QString &kind)
    {
        m_ui.reset();
        m_ui = std::make_unique<WindowDriver>(*m_home, WindowStart{{}, m_desk->home, "resources/" + kind});
        return *m_ui;
    }

    void installCrd(const QString &group, const QString &names, const QString &more = {})
    {
        const QString name = yaml('{' + names + '}')["plural"].toString() + '.' + group;
        m_plane.apply(
            u"---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %1, "
            u"annotations: {api-approved.kubernetes.io: unapproved}}, "
            "spec: {group: %2, names: {%3}, scope: Namespaced, versions: [{name: v1, served: true, storage: true, "
            "schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}, %4}]}}"_s.arg(
                name, group, names, more));
        EVENTUALLY(m_plane.kubectl("api-resources -o name --api-group " + group).contains(name.toUtf8()));
    }

    void type(const QString &keys) { QTest::keyClicks(QApplication::focusWidget(), keys); }

private slots:
    void initTestCase()
    {
        m_plane.loadSample();
        installCrd("example.com", "kind: Backup, plural: backups, shortNames: [bk]",
                   "additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size}, {name: Place, type: "
                   "string, priority: 1, jsonPath: .spec.place}]");
    }

    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        writeFile(m_home->filePath("kubeconfig"), m_plane.kubeconfigFor("operator"));
        m_desk = std::make_unique<DeskFixture>(m_plane);
    }

    void cleanup() { m_ui.reset(); }

    void aCustomKindIsLiveInTheServersOwnColumns()
    {
        m_desk->add("example.com/v1 Backup", "nightly", "spec: {size: 9, place: cellar}", "labels: {tier: cold}");
        const WindowDriver &ui = open("bk");
        QCOMPARE(ui.columnNamed("Size"), {"9"});
        m_desk->add("example.com/v1 Backup", "hourly", "spec: {size: 10, place: attic}");
        m_desk->patch("backup/nightly", "spec: {size: 11}");
        EVENTUALLY_EQUAL(ui.columnNamed("Size"), QStringList({"10", "11"}));
        QCOMPARE(ui.columnNamed("Place"), QStringList());
        ui.click("wide");
        EVENTUALLY_EQUAL(ui.columnNamed("Place"), QStringList({"attic", "cellar"}));

        ui.click("filter");
        type("attic");
        QCOMPARE(ui.column(1), {"hourly"});
        QTest::keyClick(ui.find("filter"), Qt::Key_Escape);
        ui.click("labels");
        type("tier in (cold)\r");
        EVENTUALLY_EQUAL(ui.column(1), QStringList{"nightly"});
        m_plane.kubectl("delete backup/nightly -n " + m_desk->home);
        EVENTUALLY_EQUAL(ui.text("noticeTitle"), "No backups in " + m_desk->home);
        QTest::keyClicks(ui.find("labels"), "(\r");
        EVENTUALLY_EQUAL(ui.text("noticeTitle"), "That is no label selector");
    }

    void theViewTakesAnyNameThatKubectlDoes()
    {
        m_desk->addDeployment();
        for (const char *name : {"deploy", "Deployment", "deployments.apps", "deployments.v1.apps"})
            QCOMPARE(open(name).columnNamed("Ready"), {"0/2"});
        const QString picture = " --screenshot " + m_home->filePath("a.png");
        VERIFY_OUTCOME(Program(*m_home, "--view resources/hr" + picture).outcome(), 0, "");
        VERIFY_OUTCOME(Program(*m_home, "--view resources/nonsense" + picture).outcome(), 2,
                       "The cluster has no kind nonsense.");
    }

    void favouritesAreKept()
    {
        open("bk").click("favourite");
        open("pods").click("favourite");
        const WindowDriver &ui = open("cm");
        QVERIFY(!ui.find("favourite-pods"));
        ui.click("favourite-backups");
        EVENTUALLY_EQUAL(ui.window.place().view, "resources/backups.example.com");
    }

    void theSearchFindsAnyKindAndAnyObjectAndBackReturns()
    {
        m_desk->add("v1 ConfigMap", "quiet-settings");
        m_desk->add("example.com/v1 Backup", "nightly");
        WindowDriver &ui = open("pods");
        ui.go("hr", "HelmRelease");
        EVENTUALLY_EQUAL(ui.window.place().view, "resources/helmreleases.helm.toolkit.fluxcd.io");
        ui.go("quiet-set", "quiet-settings");
        EVENTUALLY_EQUAL(ui.text("name"), "quiet-settings");
        ui.go("bk night " + m_desk->home, "nightly");
        EVENTUALLY_EQUAL(ui.text("name"), "nightly");
        QTest::keyClick(&ui.window, Qt::Key_Left, Qt::AltModifier);
        EVENTUALLY_EQUAL(ui.text("name"), "quiet-settings");
        EVENTUALLY_EQUAL(ui.column(1), QStringList{"quiet-settings"});
        QTest::keyClick(&ui.window, Qt::Key_Right, Qt::AltModifier);
        EVENTUALLY_EQUAL(ui.text("name"), "nightly");
    }

    void aPodSaysWhatManagesItAndLeadsToWhatItUses()
    {
        m_desk->addDeployment(
            "labels: {kustomize.toolkit.fluxcd.io/name: shop, kustomize.toolkit.fluxcd.io/namespace: flux-system}");
        m_desk->add("v1 Secret", "login");
        m_desk->addPod("web-a");
        const WindowDriver &ui = open("po");
        ui.clickRow("web-a");
        EVENTUALLY_EQUAL(ui.text("goToManager"), "Managed by Kustomization shop →");
        ui.openTab("Related");
        EVENTUALLY(ui.text("related").contains("Owned by\nDeployment " + m_desk->home + "/web"));
        ui.clickLink("related", "Secret " + m_desk->home);
        EVENTUALLY_EQUAL(ui.text("name"), "login");
        EVENTUALLY(ui.text("related").contains("Used by\nPod " + m_desk->home + "/web-a"));
    }

    void yamlIsHighlightedFoldedAndSearched()
    {
        m_desk->addDeployment();
        const WindowDriver &ui = open("deploy");
        ui.clickRow("web");
        EVENTUALLY_EQUAL(ui.text("name"), "web");
        ui.openTab("YAML");
        EVENTUALLY(ui.text("yaml").contains("image: "));
        auto *view = ui.find<QPlainTextEdit>("yaml");
        const QTextCursor spec = view->document()->find(QRegularExpression("^spec:"));
        const QTextBlock image = view->document()->find("image: ").block();
        EVENTUALLY(image.layout()->formats().size() > 1);
        QTest::mouseClick(ui.find("foldMargin"), Qt::LeftButton, {}, {40, view->cursorRect(spec).center().y()});
        QVERIFY(!image.isVisible() && spec.block().isVisible());
        QVERIFY(view->document()->find(QRegularExpression("^status:")).block().isVisible());
        QTest::keySequence(view, QKeySequence::Find);
        QTest::keyClicks(ui.find("find"), "web:1");
        QVERIFY(image.isVisible());
    }

    void oneValueOfASecretIsRevealedOrCopiedOnlyOnRequest()
    {
        m_desk->add("v1 Secret", "login", "stringData: {password: first-marker, token: second-marker}");
        const WindowDriver &ui = open("secrets");
        ui.clickRow("login");
        EVENTUALLY_EQUAL(ui.text("name"), "login");
        ui.openTab("Values");
        EVENTUALLY(ui.text("values").contains("password  12 bytes"));
        QVERIFY(!ui.text("values").contains("marker"));
        ui.clickLink("values", "Copy");
        EVENTUALLY_EQUAL(QGuiApplication::clipboard()->text(), "first-marker");
        QVERIFY(QGuiApplication::clipboard()->mimeData()->hasFormat("x-kde-passwordManagerHint"));
        QVERIFY(!ui.text("values").contains("marker"));
        ui.clickLink("values", "Reveal");
        EVENTUALLY(ui.text("values").contains("first-marker"));
        QVERIFY(!ui.text("values").contains("second-marker"));
        ui.openTab("Status");
        ui.openTab("Values");
        QVERIFY(!ui.text("values").contains("marker"));
        QVERIFY(!everythingUnder(*m_home).contains("marker"));
    }

    void whatFluxQuotesOfASecretIsMaskedInTheTables()
    {
        m_desk->add("v1 Secret", "vars", "stringData: {KEY: a-quoted-marker}");
        m_desk->add("kustomize.toolkit.fluxcd.io/v1 Kustomization", "app",
                    "spec: {interval: 1h, prune: true, sourceRef: {kind: GitRepository, name: a}, postBuild: "
                    "{substituteFrom: [{kind: Secret, name: vars}]}}");
        m_desk->patch("kustomization/app --subresource=status",
                      "status: {conditions: [{type: Ready, status: 'False', reason: BuildFailed, message: "
                      "a-quoted-marker is wrong, lastTransitionTime: '2026-01-01T00:00:00Z'}]}");
        m_desk->add("v1 Event", "app.1",
                    "type: Warning, message: a-quoted-marker is wrong, involvedObject: {kind: Kustomization, name: "
                    "app, namespace: "
                        + m_desk->home + '}');
        QCOMPARE(open("ks").columnNamed("Status"), {"*** is wrong"});
        QCOMPARE(open("events").columnNamed("Message"), {"*** is wrong"});
    }

    void aUserWithOneNamespaceHasItsObjectsAndTheirUsage()
    {
        installCrd("metrics.k8s.io", "kind: PodMetrics, plural: pods");
        m_desk->addPod("web-a");
        m_desk->add("metrics.k8s.io/v1 PodMetrics", "web-a",
                    "containers: [{usage: {cpu: 120000000n, memory: 64Mi}}, {usage: {cpu: 5m, memory: 1048576Ki}}]");
        writeFile(m_home->filePath("kubeconfig"), m_desk->tenantsKubeconfig());
        WindowDriver ui(*m_home, {.view = "resources/pods"});
        QCOMPARE(ui.columnNamed("Status"), {"Running"});
        VERIFY_CONTAINS(ui.text("caveat"), "only " + m_desk->home);
        EVENTUALLY_EQUAL(ui.columnNamed("CPU (m)"), QStringList{"125"});
        QCOMPARE(ui.columnNamed("Memory (Mi)"), {"1088"});
        m_desk->add("v1 ConfigMap", "tenants-own");
        ui.go("cm tenants", "tenants-own");
        EVENTUALLY_EQUAL(ui.window.place().view, "resources/configmaps");
        m_plane.kubectl("delete crd pods.metrics.k8s.io");
    }

    void singleKeysLeadToAPlanAndOnlyEnterWrites()
    {
        const FluxStandIn flux(m_plane.adminConfig());
        EVENTUALLY(flux.hasConverged());
        const WindowDriver ui(*m_home, {.view = "kustomizations"});
        ui.unlock();
        ui.click("showTable");
        ui.clickRow("crds");
        m_plane.forgetAudit();
        type("4");
        EVENTUALLY(ui.text("yaml").contains("kind: Kustomization"));
        type("r");
        VERIFY_CONTAINS(ui.text("plan"), "requestedAt");
        type("s");
        VERIFY_CONTAINS(ui.text("plan"), "+ suspend: true");
        QCOMPARE(m_plane.writes(), QStringList());
        type("\r");
        EVENTUALLY_EQUAL(ui.text("state"), "suspended");
        type("s\r");
        EVENTUALLY_EQUAL(ui.text("state"), "ready");
        ui.table()->setFocus();
        type("?");
        VERIFY_CONTAINS(ui.text("shortcuts"), "Go to Suspend or Resume");
    }

    void aPlanShowsAtTheSmallestSizeAndCanFillTheWindow()
    {
        const WindowDriver ui(*m_home, {.view = "kustomizations"});
        ui.clickNode("shop");
        const QSize before = ui.find("plan")->size();
        QCOMPARE_GT(before.height(), 100);
        type("z");
        EVENTUALLY(ui.find("plan")->width() == ui.window.width() && ui.find("plan")->height() > 540);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Escape);
        EVENTUALLY_EQUAL(ui.find("plan")->width(), before.width());
        ui.click("zoom");
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_1, Qt::ControlModifier);
        EVENTUALLY(!ui.find("cover"));
    }
};

QTEST_MAIN(TestResourcesPage)
#include "tst_resourcespage.moc"
