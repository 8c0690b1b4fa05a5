#include "core/kube/kinds/logs.h"
#include "tests/support/fluxstandin.h"
#include "tests/support/kmsfixture.h"
#include "tests/support/program.h"
#include "tests/support/pullfixture.h"
#include "tests/support/scriptedserver.h"
#include "tests/ui/windowdriver.h"

#include <QFileDialog>
#include <QLineEdit>

/// Causes across controllers, in the window and with why.
class TestOverview : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    std::unique_ptr<QTemporaryDir> m_home;
    std::unique_ptr<PullFixture> m_world;

    QString why(const QString &kind, const QString &name, const QString &flags = {})
    {
        return Program(*m_home, u"why %1/%2/%3 %4"_s.arg(kind, m_world->home, name, flags)).outcome();
    }

    void add(const QString &type, const QString &name, const QString &rest, const QString &metadata = "labels: {}")
    {
        m_plane.apply(u"---\n{apiVersion: %1, kind: %2, metadata: {name: %3, namespace: %4, %5}, %6}"_s.arg(
            type.section(' ', 0, 0), type.section(' ', 1), name, m_world->home, metadata, rest));
    }

    /// For the window, and for the program.
    void saveOptions(const QString &options)
    {
        const QByteArray text =
            u"{contexts: [{context: test, server: '%1', options: {%2}}]}"_s.arg(m_plane.server().toString(), options)
                .toUtf8();
        writeFile(m_home->filePath("settings.json"), text);
        writeFile(m_home->filePath(".config/pilothouse/settings.json"), text);
    }

    void setStatus(const QString &what, const QString &status)
    {
        m_plane.patch("--subresource=status -n " + m_world->home + ' ' + what, "status: {" + status + '}');
    }

    void addPod(const QString &name, const QString &uses, const QString &phase, const QString &waiting,
                const QString &owner = "apiVersion: apps/v1, kind: ReplicaSet, name: web-5d8f")
    {
        add("v1 Pod", name,
            "spec: {automountServiceAccountToken: false, containers: [{name: app, image: i, " + uses + "}]}",
            "labels: {app: web}, ownerReferences: [{uid: any, " + owner + "}]");
        setStatus("pod/" + name, "phase: " + phase + ", containerStatuses: [{name: app, image: i, state: {waiting: {"
                                     + waiting + "}}}]");
    }

    void addDeployment(const QString &labels = "labels: {}")
    {
        add("apps/v1 Deployment", "web",
            "spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, "
            "spec: {containers: [{name: app, image: i, envFrom: [{secretRef: {name: out}}]}]}}}",
            labels);
    }

    void addKustomization(const QString &name, const QString &more = {})
    {
        add("kustomize.toolkit.fluxcd.io/v1 Kustomization", name,
            "spec: {interval: 1h, prune: true, sourceRef: {kind: GitRepository, name: platform, namespace: "
            "flux-system}, "
                + more + '}');
    }

    void fail(const QString &what, const QString &reason, const QString &message)
    {
        setStatus(
            what,
            u"conditions: [{type: Ready, status: 'False', reason: %1, message: \"%2\", lastTransitionTime: '2026-01-01T00:00:00Z'}]"_s
                .arg(reason, message));
    }

private slots:
    void initTestCase()
    {
        m_plane.loadSample();
        KmsFixture::installCrd(m_plane);
        m_plane.kubectl("delete seeds --all --all-namespaces --wait=false");
    }

    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        writeFile(m_home->filePath("kubeconfig"), m_plane.kubeconfigFor("operator"));
        m_world = std::make_unique<PullFixture>(m_plane);
        m_world->add("ServiceAccount", "default");
    }

    void aKmsFailureIsTheFirstCauseOfKustomizationsPodsAndASeedUntilItIsMended()
    {
        KmsFixture kms(m_plane);
        m_world->home = kms.home;
        m_world->add("ServiceAccount", "default");
        saveOptions("kms-allow: '" + kms.kms.url() + "', kkp-namespace: " + kms.home);
        kms.create();
        kms.kms.fault = [](const HttpStandIn::Request &) { return HttpStandIn::answer(403, "{}"); };
        VERIFY_OUTCOME(Program(*m_home, "reconcile kmssecrets --all").outcome(), 1, "(failed");
        addKustomization("first", "postBuild: {substituteFrom: [{kind: Secret, name: out}]}");
        addKustomization("second", "dependsOn: [{name: first}]");
        add("kubermatic.k8c.io/v1 Seed", "near", "spec: {kubeconfig: {name: out}}");
        addDeployment();
        addPod("web-a", "envFrom: [{secretRef: {name: out}}]", "Pending", "reason: CreateContainerConfigError");
        addPod("web-b", "envFrom: [{secretRef: {name: out, optional: true}}]", "Pending", "reason: ContainerCreating");
        const FluxStandIn flux(m_plane.adminConfig());
        EVENTUALLY(flux.hasConverged());

        const QJsonDocument answer =
            QJsonDocument::fromJson(why("Kustomization", "second", "-o json").sliced(2).toUtf8());
        QCOMPARE(answer["causes"][0]["id"], "KMSSecret/" + kms.home + "/app");
        QCOMPARE(answer["causes"][0]["chain"].toArray().size(), 4);
        VERIFY_OUTCOME(why("pods", "web-a"), 1, "needs KMSSecret/");
        VERIFY_OUTCOME(why("pods", "web-a"), 1, "/out (missing)");
        VERIFY_OUTCOME(why("Secret", "out"), 1, "Deployment/" + kms.home + "/web uses Secret");

        const WindowDriver ui(*m_home, {{}, kms.home});
        QCOMPARE(ui.column(1), {"app"});
        QCOMPARE(ui.nodes().keys(), QStringList({"app", "first", "near", "out", "second", "web", "web-a"}));
        VERIFY_CONTAINS(ui.column(6).first(),
                        "1 workload is down; 1 Secret, 1 Pod, 1 Seed, 2 Kustomizations and 1 Deployment are waiting.");
        ui.openTab("Related");
        EVENTUALLY(ui.text("related").contains("Pod " + kms.home + "/web-b"));

        ui.click("export");
        EVENTUALLY(ui.find<QFileDialog>());
        ui.find<QLineEdit>("fileNameEdit")->setText(m_home->filePath("my report.md"));
        QTest::keyClick(ui.find("fileNameEdit"), Qt::Key_Return);
        EVENTUALLY(ui.text("exported").startsWith("Saved"));
        VERIFY_CONTAINS(contentsOf(m_home->filePath("my report.md")), "(my%20report.md.png)");
        QVERIFY(!QImage(m_home->filePath("my report.md.png")).isNull());
        QVERIFY(!everythingUnder(*m_home).contains(KmsFixture::clientSecret));
    }

    void allWhoReadPodsShareOneList()
    {
        m_plane.forgetAudit();
        const WindowDriver ui(*m_home, {});
        ui.openPage("Pod workloads");
        ui.openPage("Pull secrets");
        const auto isListOfPods = [](const AuditEntry &entry) {
            return entry.verb == "list" && entry.resource == "pods";
        };
        QCOMPARE(std::ranges::count_if(m_plane.audit(), isListOfPods), 1);
    }

    void theFixIsOneClickFromTheIncident()
    {
        KmsFixture kms(m_plane);
        m_world->home = kms.home;
        m_world->add("ServiceAccount", "default");
        saveOptions("kms-allow: '" + kms.kms.url() + "', kms-mnemonics: ''");
        kms.create();
        addPod("web-a", "envFrom: [{secretRef: {name: out}}]", "Pending", "reason: CreateContainerConfigError");
        const WindowDriver ui(*m_home, {{}, kms.home});
        QCOMPARE(ui.column(1), {"app"});
        ui.unlock();
        ui.click("reconcile");
        EVENTUALLY(!m_world->uidOf("secret/out").isEmpty() && !ui.column(1).contains("app"));
        setStatus("pod/web-a", "phase: Running, containerStatuses: null, conditions: [{type: Ready, status: 'True'}]");
        EVENTUALLY_EQUAL(ui.column(1).join(' '), "");
    }

    void aDeletedSecretIsAnIncidentThoughTheConditionsSayThatItIsSynced()
    {
        KmsFixture kms(m_plane);
        kms.create();
        saveOptions("kms-allow: '" + kms.kms.url() + "', kms-mnemonics: ''");
        VERIFY_OUTCOME(Program(*m_home, "reconcile kmssecrets --all -n " + kms.home).outcome(), 0, "(ready");
        const WindowDriver ui(*m_home, {{}, kms.home});
        QCOMPARE(ui.column(1), QStringList());
        m_plane.kubectl("delete secret/out -n " + kms.home);
        EVENTUALLY_EQUAL(ui.column(1), QStringList{"app"});
        ui.clickRow("app");
        EVENTUALLY(ui.text("plan").contains("It adds PASS and USER."));
        VERIFY_CONTAINS(ui.text("why"), "/out does not exist");
        ui.unlock();
        ui.click("reconcile");
        EVENTUALLY(ui.column(1).isEmpty());
        QCOMPARE(kms.dataOf(), "PASS=s3cret USER=admin");
    }

    void aFailedHealthCheckIsFollowedDownToItsPods()
    {
        addKustomization("app");
        addDeployment();
        for (const char *name : {"web-a", "web-b"})
            addPod(name, {}, "Running", "reason: CrashLoopBackOff");
        add("v1 Event", "crash",
            u"involvedObject: {namespace: %1, uid: %2}, reason: BackOff, message: Restarting"_s.arg(
                m_world->home, m_world->uidOf("pod/web-a")));
        fail("kustomization/app", "HealthCheckFailed",
             "timeout waiting for: [Deployment/" + m_world->home + "/web status: 'InProgress']");
        VERIFY_OUTCOME(why("Kustomization", "app"), 1, "First cause: Container app keeps crashing (CrashLoopBackOff).");
        VERIFY_OUTCOME(why("deployment.apps", "web"), 1, "needs Pod/");

        const WindowDriver ui(*m_home, {{}, m_world->home});
        QCOMPARE(ui.column(1), {"web-a"});
        VERIFY_CONTAINS(ui.column(6).first(), "1 more Pod fails alike; 1 Deployment and 1 Kustomization are waiting.");
        ui.openTab("Events");
        EVENTUALLY(ui.text("events").contains("Restarting"));
        ui.openTab("Logs");
        EVENTUALLY_EQUAL(ui.find("log")->property("placeholderText").toString(), "No lines so far.");
        QTest::mouseClick(ui.find("previous"), Qt::LeftButton, {}, QPoint(8, ui.find("previous")->height() / 2));
        EVENTUALLY(std::ranges::any_of(m_plane.audit(), [](const AuditEntry &entry) {
            return entry.uri.contains("/web-a/log?container=app&previous=true");
        }));
    }

    void aWorkloadIsJudgedByItsOwnConditionsAndItsOwnPods()
    {
        addDeployment();
        addPod("migrate-x", {}, "Running", "reason: CrashLoopBackOff", "apiVersion: batch/v1, kind: Job, name: web");
        setStatus("deployment/web", "replicas: 1, readyReplicas: 1");
        VERIFY_OUTCOME(why("deploy", "web"), 0, "Nothing is known against it");
        setStatus("deployment/web", "readyReplicas: 0, conditions: [{type: ReplicaFailure, status: 'True', "
                                    "reason: FailedCreate, message: violates PodSecurity}]");
        VERIFY_OUTCOME(why("deploy", "web"), 1, "(failed): An admission policy stops its pods: violates PodSecurity.");
        VERIFY_OUTCOME(why("Foo", "web"), 2, "The cluster has no kind Foo.");
    }

    void whoMayNotReadSecretsHasTheWordOfKubeletAndFlux()
    {
        m_plane.kubectl("create role r --verb=get,list,watch --resource=pods,kustomizations -n " + m_world->home);
        m_plane.kubectl("create rolebinding r --role=r --user=tenant -n " + m_world->home);
        writeFile(m_home->filePath("kubeconfig"), m_plane.kubeconfigFor("tenant"));
        addPod("web-a", "envFrom: [{secretRef: {name: out}}]", "Pending",
               "reason: CreateContainerConfigError, message: secret \"out\" not found");
        addKustomization("app", "postBuild: {substituteFrom: [{kind: Secret, name: out}]}");
        fail("kustomization/app", "BuildFailed", "substitute from 'Secret/out' error: secrets out not found");
        const WindowDriver ui(*m_home, {{}, m_world->home});
        QCOMPARE(ui.column(1), {"out"});
        QCOMPARE(ui.nodes().keys(), QStringList({"app", "out", "web-a"}));
        VERIFY_CONTAINS(ui.text("gaps"), "Seeds and Pull secrets: Forbidden.");
    }

    void theSearchOpensAnObjectWhereItsFailureShows()
    {
        addPod("web-a", "envFrom: [{secretRef: {name: absent}}]", "Pending", "reason: CreateContainerConfigError");
        WindowDriver ui(*m_home, {.view = "activity"});
        ui.go("absent " + m_world->home, "absent");
        EVENTUALLY(ui.window.isSettled());
        VERIFY_CONTAINS(ui.text("why"), "does not exist");
        ui.go("web-a " + m_world->home, "web-a");
        QCOMPARE(ui.text("pageTitle"), "Overview");
        VERIFY_CONTAINS(ui.text("why"), "CreateContainerConfigError");
    }

    void aLogKeepsItsLinesAndLosesItsCredentials()
    {
        ScriptedServer server;
        server.answerWith({{.body = "one\ndialling postgres://me:marker@db\n"}});
        Client client(server.config(), Clock::system());
        QCOMPARE(finish(fetchLog(&client, {{{{}, "Pod"}, "a", "b"}, "app"}, 500, {}, {})).value_or("failed"),
                 "one\ndialling postgres://***@db\n");
    }

    void aHelmReleaseIsBlamedOnItsWorkloadsOnlyIfItTimedOut()
    {
        add("helm.toolkit.fluxcd.io/v2 HelmRelease", "app",
            "spec: {interval: 1h, chart: {spec: {chart: a, sourceRef: {kind: HelmRepository, name: charts, namespace: "
            "ingress}}}}");
        addDeployment("labels: {helm.toolkit.fluxcd.io/name: app, helm.toolkit.fluxcd.io/namespace: " + m_world->home
                      + '}');
        m_world->add("Secret", "out");
        addPod("web-a", "envFrom: [{secretRef: {name: out}}]", "Pending",
               "reason: CreateContainerConfigError, message: couldn't find key URL in Secret " + m_world->home
                   + "/out");
        fail("helmrelease/app", "UpgradeFailed", "context deadline exceeded");
        VERIFY_OUTCOME(why("HelmRelease", "app"), 1, "First cause: Secret " + m_world->home + "/out has no key URL.");
        fail("helmrelease/app", "UpgradeFailed", "parse error in a template");
        QVERIFY(!why("HelmRelease", "app").contains("needs"));
    }

    void aPodThatCannotPullWaitsForItsAccountsSecret()
    {
        m_plane.kubectl("create service clusterip docker-registry --tcp=5000");
        m_world->add("ServiceAccount", "app", "imagePullSecrets: [{name: app-dockercfg-gone}]");
        m_world->addFailingPod("web", "serviceAccountName: app", "docker-registry.default.svc:5000/a:1",
                               "401 Unauthorized");
        VERIFY_OUTCOME(why("Pod", "web"), 1, "needs ServiceAccount/");
        VERIFY_OUTCOME(why("ServiceAccount", "app"), 0, "/web and Secret/" + m_world->home + "/app-dockercfg-gone.");
    }

    void whatAKustomizationAppliedDependsOnIt()
    {
        addKustomization("app");
        addDeployment();
        setStatus("kustomization/app",
                  "inventory: {entries: [{id: " + m_world->home + "_web_apps_Deployment, v: v1}]}");
        VERIFY_OUTCOME(why("Kustomization", "app"), 0, "/web is made by Kustomization");
        VERIFY_OUTCOME(why("Deployment", "none"), 2, "was not found");
        VERIFY_OUTCOME(Program(*m_home, "why Namespace/default").outcome(), 0, "Nothing is known against it");
    }
};

QTEST_MAIN(TestOverview)
#include "tst_overview.moc"
