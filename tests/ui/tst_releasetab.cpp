#include "tests/support/fluxstandin.h"
#include "tests/support/podnetwork.h"
#include "tests/support/program.h"
#include "tests/support/releasefixture.h"
#include "tests/ui/windowdriver.h"

/// A live release, as the real helm has stored it.
class TestReleaseTab : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    std::unique_ptr<PodNetwork> m_network;
    std::unique_ptr<FluxStandIn> m_flux;
    std::unique_ptr<QTemporaryDir> m_home;
    std::unique_ptr<ReleaseFixture> m_app;
    std::unique_ptr<WindowDriver> m_ui;

    WindowDriver &open(const QString &repository = {})
    {
        m_ui.reset();
        m_ui = std::make_unique<WindowDriver>(*m_home, WindowStart{{}, m_app->home, "overview", {repository}});
        m_ui->openPage("Flux");
        return *m_ui;
    }

    /// The text of that section of the tab, once it has loaded.
    QString section(const QString &name)
    {
        m_ui->openTab("Release");
        m_ui->click("show" + name);
        std::ignore = QTest::qWaitFor([this] { return m_ui->text("release") != "Loading…"; }, waitLimit);
        return m_ui->text("release");
    }

    QString run(const QString &command)
    {
        return Program(*m_home, command, {{"PATH=" + qEnvironmentVariable("PATH")}, RLIM_INFINITY}).outcome();
    }
    QString path() const { return m_app->home + "/app"; }

    QJsonValue annotation(const QString &name)
    {
        return m_plane.get("helmrelease/app -n "
                           + m_app->home)["metadata"][u"annotations"][QString("reconcile.fluxcd.io/" + name)];
    }

private slots:
    void initTestCase()
    {
        m_plane.loadSample();
        m_network = std::make_unique<PodNetwork>(m_plane.file({}));
        m_flux = std::make_unique<FluxStandIn>(m_plane.adminConfig());
        EVENTUALLY(m_flux->hasConverged());
    }

    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        writeFile(m_home->filePath("kubeconfig"), m_plane.kubeconfigFor("operator"));
        m_app = std::make_unique<ReleaseFixture>(m_plane);
    }

    void cleanup() { m_ui.reset(); }

    void historyAgreesWithHelmsAndAnyTwoRevisionsAreCompared()
    {
        m_app->upgrade("tag: v1, password: first-marker");
        m_app->upgrade("tag: v2, password: first-marker, cache: true");
        m_app->writeChartAt("1.1.0");
        m_app->upgrade("tag: v3, password: second-marker", {"--wait", "--timeout", "1s"});
        m_plane.apply(m_app->manifest());

        const QJsonArray ours = QJsonDocument::fromJson(run("history -o json " + path()).mid(2).toUtf8()).array();
        const QJsonArray helms = QJsonDocument::fromJson(m_app->helm({"history", "app", "-o", "json"}).out).array();
        QCOMPARE(ours.size(), 3);
        for (int i = 0; i < 3; ++i) {
            QCOMPARE(ours[i]["revision"], helms[i]["revision"]);
            QCOMPARE(ours[i]["status"], helms[i]["status"]);
            QCOMPARE(ours[i]["chart"].toString() + '-' + ours[i]["version"].toString(), helms[i]["chart"].toString());
            QCOMPARE(timeText(timeFromJson(ours[i]["deployed"])), timeText(timeFromJson(helms[i]["updated"])));
        }

        const WindowDriver &ui = open();
        const QString latest = section("Revisions");
        VERIFY_CONTAINS(latest, "3  failed  web 1.1.0");
        VERIFY_CONTAINS(latest, "From revision 2 to 3");
        VERIFY_CONTAINS(latest, "− web:v2\n+ web:v3");
        VERIFY_CONTAINS(latest, "ConfigMap " + m_app->home + "/cache  removed");
        VERIFY_CONTAINS(latest, "data.password");
        for (const QByteArray secret : {"first-marker", "second-marker"})
            QVERIFY(!latest.contains(secret) && !latest.contains(secret.toBase64()));
        QTest::keyClick(ui.find("fromRevision"), Qt::Key_Up);
        EVENTUALLY(ui.text("release").contains("− web:v1\n+ web:v3"));
    }

    void valuesAgreeWithHelmsAndSayWhereTheyCameFrom()
    {
        m_app->add("v1 ConfigMap", "defaults", "data: {values.yaml: '{replicas: 3, tag: v0}'}");
        m_app->add("v1 Secret", "vault", "stringData: {token: a-marker}");
        m_plane.apply(m_app->manifest("values: {tag: v2}, valuesFrom: [{kind: ConfigMap, name: defaults}, {kind: "
                                      "Secret, name: vault, valuesKey: token, targetPath: api.token}]"));
        m_app->upgrade("replicas: 3, tag: v2, api: {token: a-marker}");
        QCOMPARE(m_app->helm({"get", "values", "app", "-o", "json"}).out.trimmed(),
                 R"({"api":{"token":"a-marker"},"replicas":3,"tag":"v2"})");
        open();
        const QString values = section("Values").replace(m_app->home + '/', "");
        VERIFY_CONTAINS(values, "From ConfigMap defaults\nreplicas: 3");
        VERIFY_CONTAINS(values, "From Secret vault\napi.token: ***");
        VERIFY_CONTAINS(values, "From spec.values\ntag: v2");
    }

    void objectsHaveTheirHealthAndHooksTheirOutcome()
    {
        m_app->upgrade("cache: true");
        m_plane.kubectl("delete configmap/cache -n " + m_app->home);
        m_app->upgrade("cache: true, migrates: true", {"--timeout", "1s"});
        m_plane.apply(m_app->manifest());
        const WindowDriver &ui = open();
        const QString objects = section("Objects");
        VERIFY_CONTAINS(objects, "ConfigMap cache  missing");
        VERIFY_CONTAINS(objects, "Deployment web  failing\nIt is down: 0 of 2 pods are ready.");
        VERIFY_CONTAINS(objects, "Secret login  healthy");
        VERIFY_CONTAINS(objects, "Hooks\nJob migrate  failed");
        VERIFY_CONTAINS(objects, "Tests\nPod smoke  not run");
        ui.clickLink("release", "Deployment web");
        EVENTUALLY_EQUAL(ui.text("name"), "web");
    }

    void editedReplicasAreDriftUnlessTheyAreIgnored()
    {
        m_app->upgrade({});
        m_plane.apply(m_app->manifest());
        open();
        QCOMPARE(section("Drift"), "The cluster is as revision 1 left it.");
        m_plane.patch("deployment/web --field-manager=kubectl-edit -n " + m_app->home, "spec: {replicas: 5}");
        m_plane.forgetAudit();
        VERIFY_CONTAINS(section("Drift"), "spec.replicas\n− 2\n+ 5\nBy kubectl-edit  ");
        QCOMPARE(m_plane.writes(), QStringList());
        m_plane.apply(
            m_app->manifest("driftDetection: {ignore: [{paths: [/spec/replicas], target: {kind: Deployment}}]}"));
        QCOMPARE(section("Drift"), "The cluster is as revision 1 left it.");
    }

    void resetAndForceComeFirstOnceRetriesAreUsedUpAndWriteOneToken()
    {
        m_plane.apply(m_app->manifest());
        m_app->stall("a template does not parse");
        const WindowDriver &ui = open();
        QVERIFY(ui.find("reset")->property("primary").toBool());
        EVENTUALLY(ui.text("plan").contains("Its retries are used up."));
        ui.unlock();
        ui.click("reset");
        EVENTUALLY(ui.text("outcome").contains("a template does not parse"));
        QVERIFY(annotation("resetAt").isString());
        QCOMPARE(annotation("resetAt"), annotation("requestedAt"));

        VERIFY_OUTCOME(run("reconcile helmreleases --force " + path()), 1, "a template does not parse");
        QCOMPARE(annotation("forceAt"), annotation("requestedAt"));
        QCOMPARE_NE(annotation("forceAt"), annotation("resetAt"));
    }

    void aSuspendedReleaseShowsWhatResumingWouldChange()
    {
        m_app->upgrade("cache: true");
        m_app->writeChartAt("2.0.0");
        m_app->repository.commit();
        m_plane.publish(m_app->repository.path(), "platform");
        m_plane.apply(m_app->manifest("suspend: true, values: {tag: v2, password: next-marker}"));
        open();
        m_plane.forgetAudit();
        const QString upgrade = section("Upgrade");
        VERIFY_CONTAINS(upgrade, "1.0.0 → 2.0.0");
        VERIFY_CONTAINS(upgrade, "− web:v1\n+ web:v2");
        VERIFY_CONTAINS(upgrade, "ConfigMap " + m_app->home + "/cache  removed");
        VERIFY_CONTAINS(upgrade, "data.password");
        QVERIFY(!upgrade.contains("next-marker") && !upgrade.contains(QByteArray("next-marker").toBase64()));
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void aCheckoutIsComparedWithTheClusterAndTheServerJudgesIt()
    {
        m_app->upgrade({});
        m_plane.apply(m_app->manifest());
        m_app->repository.write("cluster/apps.yaml", kustomization("apps", "./apps"));
        const auto propose = [this](const QString &values) {
            m_app->repository.write("apps/app.yaml",
                                    m_app->manifest("values: {" + values + '}').replace("platform", "flux-system"));
        };
        propose("replicas: 4");
        const WindowDriver &ui = open(m_app->repository.path());
        section("Upgrade");
        EVENTUALLY(ui.text("release").contains("if it had this checkout"));
        VERIFY_CONTAINS(ui.text("release"), "spec.replicas\n− 2\n+ 4");
        propose("replicas: -1");
        EVENTUALLY(ui.text("release").contains("must be greater than or equal to 0"));
    }

    void whoMayNotReadSecretsGetsAllElseAndIsToldWhatIsMissing()
    {
        m_app->upgrade({});
        m_plane.apply(m_app->manifest());
        m_app->setStatus(
            "helmrelease/app",
            "history: [{name: app, namespace: a, version: 1, status: deployed, chartName: web, chartVersion: 1.0.0, "
            "digest: d, configDigest: d, firstDeployed: '2026-01-01T00:00:00Z', lastDeployed: "
            "'2026-01-01T00:00:00Z'}]");
        m_plane.grant("viewer", "get,list,watch", "helmreleases,kustomizations,gitrepositories,pods,deployments");
        writeFile(m_home->filePath("kubeconfig"), m_plane.kubeconfigFor("viewer"));
        open();
        VERIFY_CONTAINS(section("Revisions"), "1  deployed  web 1.0.0");
        VERIFY_CONTAINS(section("Revisions"), "in Secrets, which you may not read.");
        VERIFY_CONTAINS(section("Values"), "in Secrets, which you may not read.");
        VERIFY_OUTCOME(run("history " + path()), 0, "deployed");
    }

    void theTableHasAllOfFluxAndSeveralRowsAreOnePlan()
    {
        m_plane.apply(m_app->manifest());
        m_app->add("source.toolkit.fluxcd.io/v1 OCIRepository", "charts",
                   "spec: {interval: 1h, url: 'oci://charts.example.com/web'}");
        m_app->add("source.toolkit.fluxcd.io/v1 Bucket", "files",
                   "spec: {interval: 1h, bucketName: b, endpoint: example.com}");
        VERIFY_OUTCOME(run("status sources -n " + m_app->home), 0, "files");
        QVERIFY(!run("status helmreleases -n " + m_app->home).contains("files"));
        VERIFY_OUTCOME(run("plan sources " + m_app->home + "/charts"), 0, "requestedAt");

        const WindowDriver &ui = open();
        ui.click("showTable");
        QCOMPARE(ui.column(1), QStringList({"app", "charts", "files"}));
        QTest::keyClicks(ui.find("kinds"), "Sou");
        QCOMPARE(ui.column(1), QStringList({"charts", "files"}));
        ui.unlock();
        ui.clickRow("charts");
        QTest::keySequence(ui.table(), QKeySequence::SelectAll);
        QTest::keyClicks(ui.find("batchAction"), "Sus");
        QCOMPARE(ui.text("why"), "One plan for 2 of them: 2 to patch.");
        m_plane.forgetAudit();
        ui.click("reconcile");
        EVENTUALLY_EQUAL(ui.column(0), QStringList({"suspended", "suspended"}));
        QCOMPARE(m_plane.writes().size(), 2);
    }

    void twoHundredReleasesThatFailFromOneCauseAreOneIncident()
    {
        m_app->add("v1 ServiceAccount", "default");
        const QString listing = mustRun(PILOTHOUSE_SOURCE_DIR "/tests/bench/print-releases", {m_app->home, "600"});
        m_plane.kubectl("apply --server-side --validate=false --filename -", listing);
        m_plane.kubectl("apply --server-side --validate=false --subresource status --selector has=status --filename -",
                        listing);
        m_plane.forgetAudit();
        const WindowDriver ui(*m_home, {{}, m_app->home});
        QCOMPARE(ui.column(1), {"registry-login"});
        VERIFY_CONTAINS(ui.column(6).first(), "200 workloads are down");
        VERIFY_CONTAINS(ui.column(6).first(), "200 HelmReleases");
        QVERIFY(std::ranges::none_of(m_plane.audit(), [this](const AuditEntry &entry) {
            return entry.uri.contains("sh.helm.release") && entry.uri.contains(m_app->home + '/');
        }));
    }

    void theCheckoutNamesTheTyposLineAndThenOffersTheChainWithItsMaker()
    {
        const FluxRepository sample;
        sample.copyIn(PILOTHOUSE_SOURCE_DIR "/resources/sandbox/repository");
        const WindowDriver ui(*m_home, {{}, "flux-system", "overview", {sample.path()}});
        ui.clickRow("db-vars");
        EVENTUALLY(ui.text("plan").contains("Did you mean db-var?"));
        VERIFY_CONTAINS(ui.text("plan"), "Open clusters/production/variables.yaml:");

        sample.replace("clusters/production/variables.yaml", "name: db-var", "name: db-vars");
        EVENTUALLY(ui.text("plan").contains("The checkout has ConfigMap db-vars."));
        ui.clickLink("plan", "Go to database");
        EVENTUALLY_EQUAL(ui.text("name"), "database");
        QVERIFY(ui.canClick("applyChain"));
        VERIFY_OUTCOME(run("plan kustomizations database --local --with-dependencies --repo \"" + sample.path() + '"'),
                       0, "ConfigMap/flux-system/db-vars");
    }
};

QTEST_MAIN(TestReleaseTab)
#include "tst_releasetab.moc"
