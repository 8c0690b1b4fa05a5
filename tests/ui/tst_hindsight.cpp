#include "tests/support/charts.h"
#include "tests/support/deskfixture.h"
#include "tests/support/program.h"
#include "tests/ui/windowdriver.h"

#include <QLineEdit>
#include <QPlainTextEdit>

/// Which line has set a field of a live object, and what changed before it broke.
class TestHindsight : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    std::unique_ptr<QTemporaryDir> m_home;
    std::unique_ptr<DeskFixture> m_desk;
    std::unique_ptr<FluxRepository> m_repository;
    QStringList m_revisions;

    static QString minutesAgo(int minutes) { return timeText(Clock::system().now().addSecs(minutes * -60LL)); }

    void commit(const QString &subject, const QString &before, const QString &after)
    {
        m_repository->replace("app/all.yaml", before, after);
        m_repository->git("add --all");
        m_repository->git("commit --quiet --message " + subject);
        m_revisions.append("main@sha1:" + mustRun("git", {"rev-parse", "HEAD"}, m_repository->path()).trimmed());
    }

    /// As kustomize-controller records it.
    QString applied(int revision, int first, int last, const QString &outcome = "ReconciliationSucceeded")
    {
        return u"{digest: 'sha256:%1', firstReconciled: '%2', lastReconciled: '%3', lastReconciledDuration: 1s, "
               "lastReconciledStatus: %4, totalReconciliations: 1, metadata: {revision: '%5'}}"_s.arg(
                   QString::number(revision), minutesAgo(first), minutesAgo(last), outcome, m_revisions.at(revision));
    }

    void setHistory(const QStringList &entries)
    {
        const QString ready = entries.first().contains("Failed") ? "'False', reason: HealthCheckFailed"
                                                                 : "'True', reason: ReconciliationSucceeded";
        m_desk->patch("kustomization/app --subresource=status",
                      "status: {observedGeneration: 1, history: [" + entries.join(',')
                          + "], conditions: [{type: Ready, status: " + ready + ", message: Done, lastTransitionTime: '"
                          + minutesAgo(1) + "'}]}");
    }

    void crash()
    {
        m_desk->patch("pod/web-a --subresource=status",
                      "status: {conditions: [{type: Ready, status: 'False', lastTransitionTime: '" + minutesAgo(20)
                          + "'}], containerStatuses: [{name: app, image: web, ready: false, restartCount: 5, "
                            "state: {waiting: {reason: CrashLoopBackOff}}}]}");
    }

    QString run(const QString &command)
    {
        return Program(*m_home, command, {{"PATH=" + qEnvironmentVariable("PATH")}, RLIM_INFINITY}).outcome();
    }

    QString withRepository() { return " --offline --no-schemas --repo \"" + m_repository->target.entry + '"'; }

private slots:
    void initTestCase() { m_plane.loadSample(); }

    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        m_desk = std::make_unique<DeskFixture>(m_plane);
        m_repository = std::make_unique<FluxRepository>();
        writeFile(m_home->filePath("kubeconfig"), m_desk->tenantsKubeconfig());
        m_repository->write("cluster/app.yaml",
                            kustomization("app", "./app", "targetNamespace: " + m_desk->home)
                                .replace("name: app, namespace: flux-system", "name: app, namespace: " + m_desk->home)
                                .replace("name: flux-system}", "name: flux-system, namespace: flux-system}"));
        m_repository->write(
            "app/all.yaml",
            "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  replicas: 2\n  selector: {}\n"
            "  template: {spec: {containers: [{name: app, image: 'web:0'}]}}\n"
                + configMap("notes", "a: one"));
        m_revisions.clear();
        commit("Start", "web:0", "web:1");
        commit("Upgrade", "web:1", "web:2");
        commit("Reword", "a: one", "a: two");
        commit("Later", "a: two", "a: three");

        m_desk->add("kustomize.toolkit.fluxcd.io/v1 Kustomization", "app",
                    "spec: {interval: 1h, prune: true, sourceRef: {kind: GitRepository, name: platform}}");
        m_desk->addDeployment("labels: {kustomize.toolkit.fluxcd.io/name: app, kustomize.toolkit.fluxcd.io/namespace: "
                                  + m_desk->home + '}',
                              "kustomize-controller");
        m_desk->addPod("web-a");
        setHistory({applied(3, 5, 1), applied(2, 22, 10), applied(0, 600, 30)});
    }

    void aClickOnALiveFieldShowsItsWritersAndItsLine()
    {
        m_desk->patch("deployment/web", "spec: {replicas: 7}");
        const WindowDriver ui(*m_home, {{}, m_desk->home, "resources/deploy", {m_repository->target.entry}});
        ui.clickRow("web");
        EVENTUALLY(ui.window.isSettled());
        ui.openTab("YAML");
        EVENTUALLY(ui.text("yaml").contains("replicas: 7"));
        auto *yaml = ui.find<QPlainTextEdit>("yaml");
        yaml->setTextCursor(yaml->document()->find("replicas"));
        QTest::mouseClick(yaml->viewport(), Qt::LeftButton, {}, yaml->cursorRect().center());
        EVENTUALLY(ui.text("blame").contains("app/all.yaml:5"));
        VERIFY_CONTAINS(ui.text("blame"), "spec.replicas\nWritten by kubectl-patch");
        VERIFY_CONTAINS(ui.text("blame"), "The checkout has 2.\nSet by base");
        VERIFY_CONTAINS(ui.text("blame"), " Start · ");
    }

    void aClickOnARenderedFieldShowsItsLine()
    {
        const WindowDriver ui(*m_home, {.repository = {m_repository->target.entry}});
        ui.clickNode("app");
        ui.openTab(0);
        ui.clickLink("yaml", "image");
        EVENTUALLY(ui.text("blame").contains("app/all.yaml:7"));
        VERIFY_CONTAINS(ui.text("blame"), " Upgrade · ");
    }

    void theCommandGivesTheDecidingOriginFirst()
    {
        const QString command =
            "blame Deployment/" + m_desk->home + "/web spec.template.spec.containers[name=app].image";
        const QJsonObject offline = yaml(run(command + " -o json" + withRepository()).section(' ', 1));
        QCOMPARE(offline["value"], "web:2");
        QCOMPARE(offline["origins"][0]["file"], "app/all.yaml");
        QCOMPARE(offline["origins"][0]["line"], 7);
        QCOMPARE(offline["origins"][0]["how"], "base");
        VERIFY_OUTCOME(run(command + " --live" + withRepository()), 0,
                       "In the cluster it is web:1.\nWritten by kustomize-controller");
        VERIFY_OUTCOME(run(command), 0, "Written by kustomize-controller");
        VERIFY_OUTCOME(run(command + '['), 2, "is not a field");
    }

    void oneClickShowsTheCommitsAndTheFailingObjectsDiff()
    {
        crash();
        const WindowDriver ui(*m_home, {{}, m_desk->home, "overview", {m_repository->target.entry}});
        ui.clickRow("web-a");
        ui.openTab("Timeline");
        EVENTUALLY(ui.text("timeline").contains("Last good"));
        VERIFY_CONTAINS(ui.text("timeline"),
                        u"from main@%1 to main@%2"_s.arg(m_revisions[0].mid(10, 7), m_revisions[2].mid(10, 7)));
        ui.clickLink("timeline", "Show the commits");
        EVENTUALLY(ui.text("timeline").contains("+ web:2"));
        const QString shown = ui.text("timeline");
        QVERIFY2(shown.contains("Upgrade") && shown.contains("Reword") && !shown.contains("Later"), qPrintable(shown));
        VERIFY_CONTAINS(shown, "1 other object changed too.");
        QVERIFY(!shown.contains("ConfigMap"));
    }

    void whereAppliesFailTheFirstOfThoseIsTheFirstBad()
    {
        setHistory(
            {applied(2, 5, 1, "HealthCheckFailed"), applied(1, 22, 10, "HealthCheckFailed"), applied(0, 600, 30)});
        const QString outcome = run("timeline ks/" + m_desk->home + "/app" + withRepository());
        VERIFY_OUTCOME(outcome, 0, "to main@" + m_revisions[1].mid(10, 7));
        VERIFY_OUTCOME(outcome, 0, "-   web:1\n+   web:2");
        m_revisions[0] = "main@sha1:" + QString(40, 'a');
        setHistory({applied(2, 3, 1, "HealthCheckFailed"), applied(0, 4, 4)});
        VERIFY_OUTCOME(run("timeline ks/" + m_desk->home + "/app" + withRepository()), 2, "Run git fetch");
    }

    void noCommitIsBlamedForWhatIsHealthyOrFailsAtARevisionThatUsedToWork()
    {
        const QString command = "timeline ks/" + m_desk->home + "/app -o json";
        setHistory({applied(1, 60, 50), applied(0, 600, 70)});
        QVERIFY(!run(command).contains("firstBad"));
        setHistory({applied(3, 5, 1, "HealthCheckFailed"), applied(3, 60, 10), applied(0, 600, 70)});
        const QString outcome = run(command);
        VERIFY_OUTCOME(outcome, 0, "HealthCheckFailed at");
        QVERIFY2(!outcome.contains("firstBad"), qPrintable(outcome));
    }

    void whatWasSeenOutlivesTheWindowAndHoldsNoMessageOfAnEvent()
    {
        {
            const WindowDriver ui(*m_home, {{}, m_desk->home, "timeline"});
            VERIFY_CONTAINS(ui.text("clusterTimeline"), "Nobody was watching before this");
            QVERIFY(!ui.text("clusterTimeline").contains("Now failed"));
            crash();
            m_desk->add("v1 Event", "crash",
                        "type: Warning, reason: BackOff, message: a-quoted-marker, "
                        "involvedObject: {kind: Pod, name: web-a, namespace: "
                            + m_desk->home + '}');
            m_desk->add("apps/v1 ControllerRevision", "db-5d8f", "revision: 2, data: {}",
                        "ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: any}]");
            for (const char *words : {"Now failed", "BackOff", "Began to roll out db-5d8f"})
                EVENTUALLY(ui.text("clusterTimeline").contains(words));
            ui.unlock();
            ui.openPage("Flux");
            ui.clickNode("app");
            ui.click("suspend");
            ui.openPage("Timeline");
            EVENTUALLY(ui.text("clusterTimeline").contains("patch by tenant, from here."));
        }
        m_plane.kubectl("delete event/crash kustomization/app -n " + m_desk->home);
        const WindowDriver ui(*m_home, {{}, m_desk->home, "timeline"});
        for (const char *words : {"Now failed", "BackOff", "Applied main@"})
            VERIFY_CONTAINS(ui.text("clusterTimeline"), words);
        QTest::keyClicks(ui.find("filter"), "backoff");
        EVENTUALLY(!ui.text("clusterTimeline").contains("Applied main@"));
        QVERIFY(!contentsOf(m_home->filePath("timeline.sqlite")).contains("marker"));
    }

    void twoEntriesAreComparedDownToTheirChartsObjects()
    {
        writeChart(m_repository->path("charts/web"));
        for (const QString name : {"staging", "production"}) {
            m_repository->write(name + "/app.yaml",
                                kustomization("app", "./releases", "postBuild: {substitute: {TIER: " + name + "}}"));
            m_repository->write("releases/web.yaml",
                                helmRelease("web", "interval: 1h\n" + chartInCheckout() + "values:\n  tier: ${TIER}"));
        }
        const QString outcome = run(u"diff \"%1\" --against \"%2\" --offline"_s.arg(m_repository->path("production"),
                                                                                    m_repository->path("staging")));
        VERIFY_OUTCOME(outcome, 0, "against ./staging");
        VERIFY_OUTCOME(outcome, 0, "(changed), from HelmRelease apps/web");

        const WindowDriver ui(*m_home, {.repository = {m_repository->path("production")}});
        ui.click("base");
        QTest::keyClicks(ui.find("base"), "./staging\r");
        ui.click("showChanges");
        EVENTUALLY(ui.text("allChanges").contains("+ production"));
    }
};

QTEST_MAIN(TestHindsight)
#include "tst_hindsight.moc"
