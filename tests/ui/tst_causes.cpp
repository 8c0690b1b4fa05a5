#include "tests/support/podnetwork.h"
#include "tests/support/program.h"
#include "tests/support/releasefixture.h"
#include "tests/ui/windowdriver.h"

#include <QClipboard>

/// Each fault holds up a real release, and has one first cause for why, for status, and on each page.
class TestCauses : public QObject
{
    Q_OBJECT

    ControlPlane m_plane{ControlPlane::Controllers::Real};
    std::unique_ptr<PodNetwork> m_network;
    std::unique_ptr<QTemporaryDir> m_home;
    std::unique_ptr<ReleaseFixture> m_app;
    std::unique_ptr<WindowDriver> m_ui;

    QStringList pods()
    {
        return QString(m_plane.kubectl("get pods -o name -n " + m_app->home)).split('\n', Qt::SkipEmptyParts);
    }

    void stallWith(const QString &values)
    {
        m_app->upgrade(values);
        m_plane.apply(m_app->manifest());
        m_app->stall();
    }

    /// As kubelet would.
    void givePods(const QString &status)
    {
        EVENTUALLY_EQUAL(pods().size(), 2);
        for (const QString &pod : pods())
            m_app->setStatus(pod, status);
    }

    static QString running(const QString &container)
    {
        return "phase: Running, conditions: [{type: Ready, status: 'False', lastTransitionTime: "
               "'2026-01-01T00:00:00Z'}], "
               "containerStatuses: [{name: app, image: web, "
               + container + "}]";
    }

    static QString condition(const QString &type, const QString &status, const QString &message)
    {
        return u"conditions: [{type: %1, status: '%2', reason: Failed, message: '%3'}]"_s.arg(type, status, message);
    }

    void installCrd(const QString &group, const QString &kind)
    {
        const QString crd =
            "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %3.%1}, spec: "
            "{group: %1, names: {kind: %2, plural: %3}, scope: %4, versions: [{name: v1, served: true, storage: true, "
            "schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}";
        const QString plural = kind.toLower() + 's';
        m_plane.apply("---\n" + crd.arg(group, kind, plural, kind.startsWith("Cluster") ? "Cluster" : "Namespaced"));
        EVENTUALLY(m_plane.kubectl("api-resources -o name --api-group " + group).contains(plural.toUtf8()));
    }

    /// \a cause is the start of its id, without the namespace.
    void expectFirstCause(const QString &cause, const QString &sentence, const QString &from = "HelmRelease/app")
    {
        const QString why = "why " + QString(from).replace('/', '/' + m_app->home + '/');
        QString said;
        std::ignore =
            QTest::qWaitFor([&] { return (said = Program(*m_home, why).outcome()).contains(sentence); }, waitLimit);
        VERIFY_OUTCOME(said.section("First cause: ", -1).prepend(said.first(2)), 1, sentence);
        VERIFY_CONTAINS(said, "Next step: ");

        m_ui = std::make_unique<WindowDriver>(*m_home, WindowStart{{}, m_app->home});
        EVENTUALLY(m_ui->column(whyColumn).value(0).contains(sentence));
        QVERIFY2(m_ui->column(1).size() == 1, qPrintable(m_ui->column(whyColumn).join('\n')));
        const QString shown = m_ui->column(3).first() + '/' + m_ui->column(1).first();
        QVERIFY2(shown.startsWith(cause), qPrintable(shown));
        EVENTUALLY(m_ui->text("plan").contains("Next step"));

        const QString listed = Program(*m_home, "status incidents -o json -n " + m_app->home).outcome();
        const QJsonArray incidents = QJsonDocument::fromJson(listed.mid(listed.indexOf('[')).toUtf8()).array();
        QCOMPARE(incidents.size(), 1);
        QCOMPARE(incidents[0]["id"].toString().remove(m_app->home + '/'), shown);
    }

    static constexpr int whyColumn = 6;

private slots:
    void initTestCase()
    {
        m_plane.loadSample();
        m_plane.kubectl("delete seeds --all --all-namespaces --wait=false");
        m_plane.apply(KubeletStandIn::node("worker"));
        m_network = std::make_unique<PodNetwork>(m_plane.file({}));
    }

    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        writeFile(m_home->filePath("kubeconfig"), m_plane.kubeconfigFor("operator"));
        m_app = std::make_unique<ReleaseFixture>(m_plane);
    }

    void cleanup() { m_ui.reset(); }

    void aCrashShowsItsLastLinesAndEveryPageNamesIt()
    {
        stallWith("password: hunter-of-2, pod: {nodeName: worker}, container: {envFrom: [{secretRef: {name: login}}]}");
        givePods(running(
            "restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 2}}"));
        for (const QString &pod : pods()) {
            const QString container = m_app->home + pod.mid(3) + "/app";
            m_network->kubelet().logs.add(container, {"starting", "panic: hunter-of-2 is refused"});
            m_network->kubelet().logs.restart(container);
        }
        expectFirstCause("Pod/web-", "Container app keeps crashing (CrashLoopBackOff). It ended with status 2.");
        VERIFY_OUTCOME(Program(*m_home, "why HelmRelease/" + m_app->home + "/app").outcome(), 1,
                       "  starting\n  panic: *** is refused");
        VERIFY_CONTAINS(m_ui->column(whyColumn).first(), "1 workload is down; 1 more Pod fails alike");
        EVENTUALLY(m_ui->text("plan").contains("panic: *** is refused"));
        const QString pod = m_ui->text("name");
        m_ui->clickLink("plan", "Copy the command");
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "logs pod/" + pod);
        m_ui->openTab("Status");
        EVENTUALLY(m_ui->text("status").contains("Container app  not ready  4 restarts"));

        m_ui->openPage("Flux");
        EVENTUALLY(m_ui->text("goToCause").contains(pod));
        EVENTUALLY(m_ui->text("plan").contains("panic: *** is refused"));
        m_ui->click("goToCause");
        QCOMPARE(m_ui->text("pageTitle"), "Overview");
        EVENTUALLY_EQUAL(m_ui->text("name"), pod);
    }

    void anOutageIsTheTopIncidentThoughFluxSaysThatAllIsWell()
    {
        m_app->upgrade({});
        givePods(running("state: {waiting: {reason: CrashLoopBackOff}}"));
        const WindowDriver ui(*m_home, {});
        EVENTUALLY(ui.column(whyColumn).value(0).contains("1 workload is down"));
        const auto position = ui.column(2).indexOf(m_app->home);
        QVERIFY(position >= 0);
        for (const QString &above : ui.column(whyColumn).first(position + 1))
            VERIFY_CONTAINS(above, " down");
    }

    void anIncidentThatComesWhileTheWindowIsOpenIsMarkedAsNew()
    {
        const WindowDriver ui(*m_home, {{}, m_app->home});
        m_plane.apply(m_app->manifest());
        m_app->stall("a template does not parse");
        EVENTUALLY(ui.column(4).value(0).endsWith(" s ago (new)"));
    }

    void aPodIsKilledForMemory()
    {
        stallWith("container: {resources: {limits: {memory: 64Mi}}}");
        givePods(running("state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 137, "
                         "reason: OOMKilled}}"));
        expectFirstCause("Pod/web-", "killed for using too much memory (OOMKilled): its limit is 64Mi.");
    }

    void aPodCannotBeScheduled()
    {
        stallWith({});
        givePods(condition("PodScheduled", "False", "0/3 nodes are available: 3 Insufficient cpu."));
        expectFirstCause("Pod/web-", "It cannot be scheduled: 0/3 nodes are available: 3 Insufficient cpu.");
    }

    void aPodFailsItsProbe()
    {
        stallWith({});
        givePods(running("state: {running: {}}"));
        for (const QString &pod : pods()) {
            const QString uid = m_plane.get("-n " + m_app->home + ' ' + pod)["metadata"][u"uid"].toString();
            m_app->add(
                "v1 Event", pod.mid(4),
                u"involvedObject: {namespace: %1, uid: %2}, type: Warning, reason: Unhealthy, "
                "message: 'Readiness probe failed: HTTP probe failed with statuscode: 503'"_s.arg(m_app->home, uid));
        }
        expectFirstCause("Pod/web-",
                         "It fails a probe. Readiness probe failed: HTTP probe failed with statuscode: 503.");
    }

    void aVolumeClaimIsPending()
    {
        m_app->add(
            "v1 PersistentVolumeClaim", "data",
            "spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}");
        stallWith("pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}");
        givePods(condition("PodScheduled", "False",
                           "0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims."));
        expectFirstCause("PersistentVolumeClaim/data",
                         "The claim is pending: the StorageClass fast has given it no volume.");
    }

    void anExternalSecretsStoreCannotBeUsed()
    {
        for (const char *kind : {"ExternalSecret", "ClusterSecretStore"})
            installCrd("external-secrets.io", kind);
        m_app->add("external-secrets.io/v1 ExternalSecret", "api",
                   "spec: {secretStoreRef: {kind: ClusterSecretStore, name: vault}}, status: {"
                       + condition("Ready", "False", "could not get secret data from provider") + '}');
        m_app->add("external-secrets.io/v1 ClusterSecretStore", "vault",
                   "status: {" + condition("Ready", "False", "unable to create client") + '}');
        stallWith("container: {envFrom: [{secretRef: {name: api}}]}");
        givePods(
            "containerStatuses: [{name: app, image: web, state: {waiting: {reason: CreateContainerConfigError}}}]");
        expectFirstCause("ClusterSecretStore/vault", "The secret store cannot be used: unable to create client.");

        m_plane.patch("clustersecretstore/vault", "status: {" + condition("Ready", "True", "store validated") + '}');
        expectFirstCause("ExternalSecret/api", "It cannot fetch the Secret api from its store");
    }

    void aCertificatesIssuerCannotSign()
    {
        for (const char *kind : {"Certificate", "Issuer"})
            installCrd("cert-manager.io", kind);
        m_app->add("cert-manager.io/v1 Certificate", "web",
                   "spec: {secretName: tls, issuerRef: {name: acme}}, status: {"
                       + condition("Ready", "False", "Issuing certificate as Secret does not exist") + '}');
        m_app->add("cert-manager.io/v1 Issuer", "acme",
                   "status: {" + condition("Ready", "False", "Failed to register ACME account") + '}');
        stallWith("pod: {automountServiceAccountToken: false, volumes: [{name: tls, secret: {secretName: tls}}]}");
        givePods("containerStatuses: [{name: app, image: web, state: {waiting: {reason: ContainerCreating}}}]");
        expectFirstCause("Issuer/acme", "The issuer cannot sign: Failed to register ACME account.");
    }

    void aQuotaStopsAReplicaSet()
    {
        m_app->add("v1 ResourceQuota", "team", "spec: {hard: {pods: '0'}}");
        m_app->setStatus("resourcequota/team", "hard: {pods: '0'}, used: {pods: '0'}");
        stallWith({});
        expectFirstCause("ResourceQuota/team", "The quota has no room left: requested: pods=1");
    }

    void podSecurityStopsAReplicaSet()
    {
        m_plane.kubectl("label namespace " + m_app->home + " pod-security.kubernetes.io/enforce=restricted");
        stallWith({});
        expectFirstCause("Deployment/web", "An admission policy stops its pods: violates PodSecurity");
    }

    void anAdmissionPolicyStopsAReplicaSet()
    {
        const QString group = "admissionregistration.k8s.io/v1 ";
        m_app->add(group + "ValidatingAdmissionPolicy", "owners",
                   "spec: {validations: [{expression: 'false', message: name an owner}], "
                   "matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], "
                   "resources: [pods]}]}}");
        m_app->add(group + "ValidatingAdmissionPolicyBinding", "owners",
                   "spec: {policyName: owners, validationActions: [Deny], "
                   "matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: "
                       + m_app->home + "}}}}");
        const QStringList probe{"--kubeconfig", m_plane.file("kubeconfig"), "-n", m_app->home, "run", "p",
                                "--image=i",    "--dry-run=server"};
        EVENTUALLY(runToEnd("kubectl", probe).err.contains("name an owner"));
        stallWith({});
        expectFirstCause("ValidatingAdmissionPolicy/owners", "The admission policy denies the request: name an owner.");
    }

    void aWebhookHasNoEndpoints()
    {
        m_app->add("v1 Service", "guard", "spec: {selector: {app: guard}, ports: [{port: 443}]}");
        m_app->add(
            "admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration", "guard",
            u"webhooks: [{name: pods.guard.example.com, sideEffects: None, admissionReviewVersions: [v1], "
            u"clientConfig: {service: {namespace: %1, name: guard}}, "
            "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1}}, rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]"_s
                .arg(m_app->home));
        stallWith({});
        expectFirstCause("Service/guard", "The webhook pods.guard.example.com has no endpoints.");
    }

    void anAggregatedApiHasNoEndpoints()
    {
        m_app->add("v1 Service", "metrics", "spec: {selector: {app: metrics}, ports: [{port: 443}]}");
        m_app->add("apiregistration.k8s.io/v1 APIService", "v1.usage.example.com",
                   "spec: {group: usage.example.com, version: v1, groupPriorityMinimum: 9, "
                   "versionPriority: 9, insecureSkipTLSVerify: true, service: {name: metrics, namespace: "
                       + m_app->home + "}}");
        m_plane.apply(m_app->manifest());
        m_app->stall("unable to retrieve the complete list of server APIs: usage.example.com/v1: stale GroupVersion "
                     "discovery: usage.example.com/v1");
        expectFirstCause("Service/metrics", "The aggregated API v1.usage.example.com has no endpoints.");
        m_plane.kubectl("delete apiservice v1.usage.example.com");
    }

    void aHookJobHasFailed()
    {
        m_app->upgrade("migrates: true", {"--timeout", "1s"});
        const QString failure =
            "status: 'True', reason: BackoffLimitExceeded, message: Job has reached the specified backoff limit}";
        m_app->setStatus("job/migrate", "startTime: '2026-01-01T00:00:00Z', conditions: [{type: FailureTarget, "
                                            + failure + ", {type: Failed, " + failure + ']');
        m_plane.apply(m_app->manifest());
        m_app->stall("pre-upgrade hooks failed: context deadline exceeded");
        expectFirstCause("Job/migrate",
                         "The pre-install,pre-upgrade hook has failed: Job has reached the specified backoff limit.");
    }

    void aNodeIsNotReady()
    {
        m_plane.apply(KubeletStandIn::node("lost"));
        m_plane.patch("--subresource=status node/lost",
                      "status: {" + condition("Ready", "Unknown", "Kubelet stopped posting node status.") + '}');
        stallWith("pod: {nodeName: lost}");
        givePods(running("state: {running: {}}"));
        expectFirstCause("Node/lost", "The node is not ready: Kubelet stopped posting node status.");
    }

    void aFinalizerHoldsADeletion()
    {
        m_app->add("v1 PersistentVolumeClaim", "data",
                   "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}");
        m_plane.kubectl("delete pvc/data --wait=false -n " + m_app->home);
        expectFirstCause("PersistentVolumeClaim/data",
                         "Its deletion is held by the finalizer kubernetes.io/pvc-protection.", "pvc/data");
    }

    void aSourceCannotSignInOrHasNoSuchVersion()
    {
        m_app->add("source.toolkit.fluxcd.io/v1 OCIRepository", "web",
                   "spec: {interval: 1h, url: 'oci://charts.example.com/web'}");
        m_app->add("helm.toolkit.fluxcd.io/v2 HelmRelease", "app",
                   "spec: {interval: 1h, chartRef: {kind: OCIRepository, name: web}}");
        const auto fail = [this](const QString &what, const QString &reason, const QString &message) {
            m_app->setStatus(
                what,
                u"conditions: [{type: Ready, status: 'False', reason: %1, message: '%2', lastTransitionTime: '2026-01-01T00:00:00Z'}]"_s
                    .arg(reason, message));
        };
        fail("helmrelease/app", "SourceNotReady", "OCIRepository is not ready");
        fail("ocirepository/web", "OCIArtifactPullFailed",
             "failed to determine artifact digest: unexpected status code 401 Unauthorized");
        expectFirstCause("OCIRepository/web", "It cannot sign in: ");
        fail("ocirepository/web", "ReadOperationFailed",
             "failed to determine the artifact tag: no match found for semver: 9.x");
        expectFirstCause("OCIRepository/web", "There is no such version: ");
    }
};

QTEST_MAIN(TestCauses)
#include "tst_causes.moc"
