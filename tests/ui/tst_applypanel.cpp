#include "tests/support/applyfixture.h"
#include "tests/support/fluxstandin.h"
#include "tests/support/podnetwork.h"
#include "tests/ui/windowdriver.h"

#include <QLineEdit>

/// Applying from the window.
class TestApplyPanel : public QObject
{
    Q_OBJECT

    ControlPlane m_plane{ControlPlane::Controllers::Real};
    std::unique_ptr<PodNetwork> m_artifacts;

    static WindowStart startOn(const QString &entry) { return {.view = "kustomizations", .repository = {entry}}; }

    static void preview(const WindowDriver &ui, const QString &name, const QString &button = "applyAlone")
    {
        ui.openPage("Flux");
        ui.clickNode(name);
        ui.click(button);
        EVENTUALLY(ui.find("previewAgain"));
    }

    static void previewCheckout(const WindowDriver &ui, const QString &name, const QString &button = "applyAlone")
    {
        preview(ui, name, button);
        EVENTUALLY(ui.canClick("fromCheckout"));
        ui.click("fromCheckout");
        EVENTUALLY(ui.find("previewAgain"));
    }

    /// The status with which Flux's own diff ends, and what it printed.
    QString fluxDiff(const FluxRepository &repository, const QString &name, const QString &path)
    {
        // It writes into the folder that it builds, which the window would take for an edit.
        const FluxRepository copy;
        copy.copyIn(repository.path());
        const Finished diff =
            runToEnd("flux", {"diff", "kustomization", name, "--path", copy.path(path), "--progress-bar=false",
                              "--kubeconfig", m_plane.file("kubeconfig"), "--cache-dir", m_plane.file("cache")});
        return QString::number(diff.status) + diff.out + diff.err;
    }

private slots:
    void initTestCase()
    {
        m_plane.loadSample();
        m_artifacts = std::make_unique<PodNetwork>(m_plane.file({}));
    }

    void oneClickAppliesAChainOfTheSampleAndFluxFindsNoDrift()
    {
        const FluxRepository repository;
        repository.copyIn(PILOTHOUSE_SOURCE_DIR "/resources/sandbox/repository");
        repository.commit();
        m_plane.publish(repository.path(), "platform");
        const FluxStandIn flux(m_plane.adminConfig());
        EVENTUALLY(flux.hasConverged());
        VERIFY_CONTAINS(fluxDiff(repository, "crds", "infrastructure/crds"), "created");
        const QTemporaryDir home;
        writeFile(home.filePath("kubeconfig"), m_plane.kubeconfigFor("operator"));
        const WindowDriver ui(home, startOn(repository.path()));
        ui.openPage("Flux");
        QVERIFY(ui.stateOf("cache") == State::Failed && ui.stateOf("sessions") == State::Blocked);
        m_plane.forgetAudit();

        previewCheckout(ui, "sessions", "applyChain");
        VERIFY_CONTAINS(ui.text("origin"), "Branch main, commit ");
        for (const char *part : {"1. crds", "2. cache", "3. sessions", "registry.example.com/shop/sessions"})
            VERIFY_CONTAINS(ui.text("plan"), part);
        QVERIFY(!ui.text("plan").contains("will undo"));
        QVERIFY(!ui.canClick("apply") && m_plane.writes().isEmpty());
        ui.unlock();
        ui.click("apply");
        EVENTUALLY_EQUAL(ui.text("outcome"), "3 of 3 applied.");
        EVENTUALLY(ui.stateOf("cache") == State::Ready && ui.stateOf("sessions") == State::Ready);
        QVERIFY(!m_plane.get("-n cache helmrelease/sessions").isEmpty());
        QCOMPARE(fluxDiff(repository, "crds", "infrastructure/crds"), "0");
        QCOMPARE(fluxDiff(repository, "cache", "infrastructure/cache"), "0");
        QCOMPARE(fluxDiff(repository, "sessions", "apps/sessions"), "0");

        m_plane.forgetAudit();
        for (const char *button : {"previewAgain", "fromArtifact"}) {
            ui.click(button);
            EVENTUALLY_EQUAL(ui.text("hint"), "There is nothing to apply.");
            QCOMPARE(ui.text("plan").count("The cluster has main@"), 3);
        }
        ui.click("fromCheckout");
        EVENTUALLY(ui.find("previewAgain"));
        repository.replace("apps/sessions/release.yaml", "1.9.1", "1.9.2");
        EVENTUALLY_EQUAL(ui.text("hint"), "The checkout has changed since this preview.");
        ui.click("previewAgain");
        EVENTUALLY(ui.canClick("apply"));
        VERIFY_CONTAINS(ui.text("origin"), "1 uncommitted file: apps/sessions/release.yaml");
        VERIFY_CONTAINS(ui.text("plan"), "Flux is running, and will undo this");
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void pruningAClaimAsksForTheContextsName()
    {
        ApplyFixture it(m_plane);
        it.define("app",
                  configMap("a")
                      + "---\napiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\nspec: "
                        "{accessModes: [ReadWriteOnce], volumeName: disk, resources: {requests: {storage: 1Gi}}}");
        VERIFY_OUTCOME(it.fromCheckout("reconcile"), 0, "(ready");
        it.fill("app", configMap("a"));
        const WindowDriver ui(it.home, startOn(it.path("cluster")));
        ui.unlock();
        m_plane.forgetAudit();
        previewCheckout(ui, "app");
        ui.click("apply");
        EVENTUALLY(ui.text("stakes").contains("PersistentVolume: disk"));
        QTest::keyClicks(ui.find("typedContext"), "tes");
        QVERIFY(!ui.canClick("confirm") && m_plane.writes().isEmpty());
        QTest::keyClicks(ui.find("typedContext"), "t");
        ui.click("confirm");
        EVENTUALLY_EQUAL(ui.text("outcome"), "1 of 1 applied.");
        QCOMPARE(m_plane.writes().filter("delete"), {"delete persistentvolumeclaims/data"});
    }

    void aMismatchIsOverriddenByTypingItsName()
    {
        ApplyFixture it(m_plane);
        it.define("app", configMap("a"));
        m_plane.patch("-n flux-system kustomization/app", "spec: {path: ./production}");
        const WindowDriver ui(it.home, startOn(it.path("cluster")));
        ui.unlock();
        previewCheckout(ui, "app");
        VERIFY_CONTAINS(ui.text("plan"), "This checkout may be another cluster's.");
        QVERIFY(!ui.canClick("apply"));
        QTest::keyClicks(ui.find("override"), "app\r");
        EVENTUALLY(ui.canClick("apply"));

        ui.click("back");
        previewCheckout(ui, "app");
        QVERIFY(!ui.canClick("apply"));
    }

    void aPlanThatHasChangedSinceItWasShownIsNotApplied()
    {
        ApplyFixture it(m_plane);
        it.define("app", configMap("a"));
        it.publish();
        const WindowDriver ui(it.home, startOn({}));
        ui.unlock();
        preview(ui, "app");
        it.fill("app", configMap("unseen"));
        it.publish();
        m_plane.forgetAudit();
        ui.click("apply");
        EVENTUALLY_EQUAL(ui.text("outcome"), "0 of 1 applied.");
        VERIFY_CONTAINS(ui.text("plan"), "The plan has changed since it was shown");
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void theSourceIsTheArtifactUntilTheCheckoutIsClicked()
    {
        ApplyFixture it(m_plane);
        it.define("app", configMap("published"));
        it.publish();
        it.fill("app", configMap("edited"));
        const WindowDriver ui(it.home, startOn(it.path("cluster")));
        previewCheckout(ui, "app");
        VERIFY_CONTAINS(ui.text("plan"), "/edited");

        ui.click("back");
        preview(ui, "app");
        QVERIFY(ui.canClick("fromCheckout"));
        VERIFY_CONTAINS(ui.text("plan"), "/published");
        QVERIFY(!ui.text("plan").contains("/edited"));
    }

    void anArtifactThatCameAfterThePreviewIsNotApplied()
    {
        ApplyFixture it(m_plane);
        it.define("app", configMap("a"));
        it.publish();
        const WindowDriver ui(it.home, startOn({}));
        ui.unlock();
        preview(ui, "app");
        it.fill("app", {});
        it.publish();
        m_plane.forgetAudit();
        ui.click("apply");
        EVENTUALLY(ui.text("outcome").endsWith("of 1 applied."));
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void aRunThatIsStoppedStillSaysWhatItApplied()
    {
        ApplyFixture it(m_plane);
        it.define("app", configMap("a"),
                  "wait: true\nhealthCheckExprs: [{apiVersion: v1, kind: ConfigMap, current: 'false'}]");
        const WindowDriver ui(it.home, startOn(it.path("cluster")));
        ui.unlock();
        previewCheckout(ui, "app", "applyChain");
        ui.click("apply");
        EVENTUALLY(ui.text("plan").contains("Waiting for") || ui.text("outcome").contains("Waiting for"));
        ui.click("cancel");
        EVENTUALLY_EQUAL(it.events(), QStringList{"Normal Progressing: ConfigMap/" + it.space + "/a created"});
    }

    void aCheckThatCannotBeEvaluatedPausesTheChain()
    {
        ApplyFixture it(m_plane);
        it.define(
            "base", "---\napiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{port: 80}]}",
            "wait: true\nhealthCheckExprs: [{apiVersion: v1, kind: Service, current: \"url('a').getHost() == ''\"}]");
        it.define("app", configMap("a"), "dependsOn: [{name: base}]");
        const WindowDriver ui(it.home, startOn(it.path("cluster")));
        ui.unlock();
        previewCheckout(ui, "app", "applyChain");
        ui.click("apply");
        EVENTUALLY(ui.canClick("continueAnyway"));
        VERIFY_CONTAINS(ui.text("plan"), "url('a').getHost() == ''");
        VERIFY_CONTAINS(ui.text("plan"), "loadBalancer: {}");
        QVERIFY(it.live("cm/a").isEmpty());

        ui.click("continueAnyway");
        EVENTUALLY_EQUAL(ui.text("outcome"), "2 of 2 applied.");
        VERIFY_CONTAINS(contentsOf(it.home.filePath("journal.jsonl")), "Continued anyway");
    }
};

QTEST_MAIN(TestApplyPanel)
#include "tst_applypanel.moc"
