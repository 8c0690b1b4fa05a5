#include "tests/support/deskfixture.h"
#include "tests/support/program.h"
#include "tests/ui/windowdriver.h"
#include "ui/pages/activity/activitymodel.h"

#include <QAbstractItemModelTester>
#include <QPlainTextEdit>

/// Changes by hand, each a plan behind the lock and in the journal, by a user with rights in one namespace.
class TestChanges : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    std::unique_ptr<QTemporaryDir> m_home;
    std::unique_ptr<DeskFixture> m_desk;
    std::unique_ptr<WindowDriver> m_ui;

    WindowDriver &open(const QString &kind, const QString &name, bool unlocks = true)
    {
        m_ui.reset();
        m_ui = std::make_unique<WindowDriver>(*m_home, WindowStart{{}, m_desk->home, "resources/" + kind});
        if (unlocks)
            m_ui->unlock();
        m_ui->clickRow(name);
        m_plane.forgetAudit();
        return *m_ui;
    }

    void expectVerdict(const QString &words)
    {
        std::ignore = QTest::qWaitFor([&] { return m_ui->text("verdict").contains(words); }, waitLimit);
        VERIFY_CONTAINS(m_ui->text("verdict"), words);
    }

    void apply()
    {
        m_ui->click("applyChange");
        EVENTUALLY_EQUAL(m_ui->text("verdict"), QString());
    }

    void scaleTo(const QString &count)
    {
        m_ui->takeAction("Scale…");
        expectVerdict("Nothing would change.");
        QTest::keyClicks(m_ui->find("replicas"), count + '\r');
        expectVerdict("It has passed");
    }

    void retype(const QString &before, const QString &after)
    {
        EVENTUALLY(m_ui->text("editor").contains(before));
        auto *editor = m_ui->find<QPlainTextEdit>("editor");
        editor->setTextCursor(editor->document()->find(before));
        QTest::keyClicks(editor, after);
        QCoreApplication::processEvents();
    }

    void askToUndoTheLast()
    {
        m_ui->openPage("Activity");
        m_ui->table()->setFocus();
        QTest::keyClick(m_ui->table(), Qt::Key_Home);
        QTest::keyClick(m_ui->table(), Qt::Key_Space);
        m_ui->click("undo");
    }

    QJsonValue replicas() { return m_desk->get("deployment/web").value("spec")[u"replicas"]; }

private slots:
    void initTestCase() { m_plane.loadSample(); }

    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        m_desk = std::make_unique<DeskFixture>(m_plane);
        writeFile(m_home->filePath("kubeconfig"), m_desk->tenantsKubeconfig());
    }

    void cleanup() { m_ui.reset(); }

    void scalingIsAPlanBehindTheLockAndIsUndoneAfterARestart()
    {
        m_desk->addDeployment();
        open("deploy", "web", false);
        scaleTo("5");
        VERIFY_CONTAINS(m_ui->text("changePlan"), "− replicas: 2\n+ replicas: 5");
        QVERIFY(!m_ui->canClick("applyChange"));
        m_ui->click("unlock");
        m_ui->click("confirm");
        QCOMPARE(m_plane.writes(), QStringList());
        apply();
        QCOMPARE(replicas(), 5);
        QCOMPARE(m_plane.writes(), {"patch deployments/web"});

        open("deploy", "web");
        askToUndoTheLast();
        QCOMPARE(m_ui->columnNamed("Write"), {"patch Deployment/" + m_desk->home + "/web"});
        apply();
        QCOMPARE(replicas(), 2);
    }

    void whatHasChangedSinceIsNotUndone()
    {
        m_desk->addDeployment();
        open("deploy", "web");
        scaleTo("5");
        apply();
        m_desk->patch("deployment/web", "spec: {replicas: 7}");
        askToUndoTheLast();
        expectVerdict("It cannot be undone: spec.replicas has changed since.");
        QVERIFY(!m_ui->canClick("applyChange"));
    }

    void aPlanThatHasChangedSinceItWasShownIsNotApplied()
    {
        m_desk->addDeployment();
        open("deploy", "web");
        scaleTo("5");
        m_desk->patch("deployment/web", "spec: {replicas: 30}");
        m_ui->click("applyChange");
        expectVerdict("The plan has changed since it was shown");
        VERIFY_CONTAINS(m_ui->text("changePlan"), "− replicas: 30");
        QCOMPARE(replicas(), 30);
    }

    void ifFluxWillUndoItThatIsSaidFirstAndItCanBeSuspended()
    {
        m_desk->add("kustomize.toolkit.fluxcd.io/v1 Kustomization", "app",
                    "spec: {interval: 10m, prune: true, sourceRef: {kind: GitRepository, name: a}}");
        m_desk->addDeployment("labels: {kustomize.toolkit.fluxcd.io/name: app, kustomize.toolkit.fluxcd.io/namespace: "
                                  + m_desk->home + '}',
                              "kustomize-controller");
        open("deploy", "web").takeAction("Restart…");
        expectVerdict("It has passed");
        QVERIFY(!m_ui->find("fluxWarning"));
        apply();
        QVERIFY(QJsonDocument(m_desk->get("deployment/web")).toJson().contains("kubectl.kubernetes.io/restartedAt"));

        m_plane.forgetAudit();
        scaleTo("0");
        VERIFY_CONTAINS(m_ui->text("fluxWarning"), "Flux will undo this within 10m");
        QTest::keyClick(m_ui->find("suspendsFlux"), Qt::Key_Space);
        EVENTUALLY(m_ui->text("changePlan").contains("+ suspend: true"));
        apply();
        QCOMPARE(m_plane.writes(), QStringList({"patch kustomizations/app", "patch deployments/web"}));
        m_ui->openPage("Activity");
        QCOMPARE(m_ui->columnNamed("Write").first(), "patch Kustomization/" + m_desk->home + "/app, and 1 more");
    }

    void anEditIsCheckedByTheServerAndKeepsWhatIsMasked()
    {
        m_desk->addDeployment({}, "kubectl", "env: [{name: DB_PASSWORD, value: a-marker}]");
        open("deploy", "web").takeAction("Edit YAML…");
        retype("replicas: 2", "replicas: -2");
        QVERIFY(!m_ui->text("editor").contains("a-marker"));
        expectVerdict("must be greater than or equal to 0");
        retype("replicas: -2", "replicas: [");
        expectVerdict("It is not valid YAML: line");
        retype("replicas: [", "replicaz: 2");
        expectVerdict("unknown field \"spec.replicaz\"");
        retype("replicaz", "replicas");
        retype("web:1", "web:2");
        expectVerdict("It has passed");
        VERIFY_CONTAINS(m_ui->text("changePlan"), "spec.template.spec.containers.app\n− image: web:1\n+ image: web:2");

        // What others change elsewhere in it is no conflict.
        m_desk->patch("deployment/web", "spec: {replicas: 9}");
        apply();
        const QJsonValue container =
            m_desk->get("deployment/web").value("spec")[u"template"][u"spec"][u"containers"][0];
        QCOMPARE(container[u"image"], "web:2");
        QCOMPARE(container[u"env"][0][u"value"], "a-marker");
        QCOMPARE(replicas(), 9);
        QVERIFY(!everythingUnder(*m_home).contains("a-marker"));
    }

    void anEditOfAFieldThatSomeoneElseHasChangedIsAConflict()
    {
        m_desk->add("v1 ConfigMap", "settings", "data: {colour: red}");
        open("cm", "settings").takeAction("Edit YAML…");
        retype("red", "green");
        expectVerdict("It has passed");
        m_desk->patch("configmap/settings", "data: {colour: blue}");
        m_ui->click("applyChange");
        expectVerdict("Someone else has changed data.colour since you began.");
        VERIFY_CONTAINS(m_ui->text("editor"), "green");
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void aDeletedSecretComesBackThoughItsValueWasNeverStored()
    {
        m_desk->add("v1 Secret", "login", "stringData: {password: a-marker}");
        const QString encoded = QByteArray("a-marker").toBase64();
        open("secret", "login").takeAction("Delete…");
        expectVerdict("It has passed");
        QVERIFY(m_desk->has("secret/login") && !m_ui->text("changePlan").contains(encoded));
        apply();
        QVERIFY(!m_desk->has("secret/login"));
        askToUndoTheLast();
        apply();
        QCOMPARE(m_desk->get("secret/login").value("data")[u"password"], encoded);
        QVERIFY(!everythingUnder(*m_home).contains(encoded));
    }

    void aCronJobIsRunNow()
    {
        m_desk->add("batch/v1 CronJob", "report",
                    "spec: {schedule: '@daily', jobTemplate: {spec: {template: {spec: {restartPolicy: Never, "
                    "containers: [{name: a, image: report}]}}}}}");
        open("cj", "report").takeAction("Run…");
        apply();
        const QJsonValue job = m_desk->get("jobs").value("items")[0];
        QVERIFY(job[u"metadata"][u"name"].toString().startsWith("report-manual-"));
        QCOMPARE(job[u"metadata"][u"ownerReferences"][0][u"name"], "report");
        QCOMPARE(job[u"spec"][u"template"][u"spec"][u"containers"][0][u"image"], "report");
    }

    void aNodeIsCordonedAndThatIsUndone()
    {
        writeFile(m_home->filePath("kubeconfig"), m_plane.kubeconfigFor("operator"));
        m_desk->add("v1 Node", "worker");
        open("nodes", "worker").takeAction("Cordon…");
        apply();
        EVENTUALLY(m_ui->columnNamed("Status").first().contains("SchedulingDisabled"));
        askToUndoTheLast();
        apply();
        QVERIFY(!m_plane.get("node/worker").value("spec")[u"unschedulable"].toBool());
    }

    void activityIsGroupedByRunAndARetriedConflictIsNoFailure()
    {
        const auto entry = [](const QString &id, const QString &run, const QString &target, bool succeeds,
                              bool isConflict = false) {
            JournalEntry made;
            made.id = id;
            made.run = run;
            made.target = target;
            made.time = Clock::system().now();
            made.outcome = succeeds ? JournalEntry::Outcome::Succeeded : JournalEntry::Outcome::Failed;
            made.isConflict = isConflict;
            return made;
        };
        ActivityModel model;
        const QAbstractItemModelTester tester(&model, QAbstractItemModelTester::FailureReportingMode::QtTest);
        const auto outcomeAt = [&model](int row, const QModelIndex &parent = {}) {
            return model.index(row, ActivityModel::Outcome, parent).data();
        };
        model.merge({entry("1", "a", "x", false, true)});
        QCOMPARE(outcomeAt(0), "failed");
        model.merge({entry("2", "a", "x", true), entry("3", "b", "y", true), entry("4", "b", "z", false),
                     entry("5", {}, "z", true)});
        QCOMPARE(model.rowCount(), 3);
        QCOMPARE(outcomeAt(0), "succeeded");
        QCOMPARE(outcomeAt(0, model.index(0, 0)), "retried");
        QCOMPARE(outcomeAt(1), "failed");
    }
};

QTEST_MAIN(TestChanges)
#include "tst_changes.moc"
