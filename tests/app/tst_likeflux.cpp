#include "controllers/kustomizations/apply/changes/losses.h"
#include "controllers/kustomizations/apply/changes/pruning.h"
#include "controllers/kustomizations/apply/planning/waits.h"
#include "tests/support/applyfixture.h"
#include "tests/support/testclock.h"

using namespace Flux;

/// A local apply does what the cluster's own Flux would, or refuses.
class TestLikeFlux : public QObject
{
    Q_OBJECT

    ControlPlane m_plane{ControlPlane::Controllers::Real};
    std::unique_ptr<ApplyFixture> m_it;
    const QString m_lockdown = "--default-service-account=locked";
    const QString m_asLocked = "system:serviceaccount:flux-system:locked";

    /// Its exit status, which is 0 if nothing differs, and what it printed.
    QString fluxDiff()
    {
        const Finished diff = runToEnd("flux", {"diff", "kustomization", "app", "--progress-bar=false", "--path",
                                                m_it->path("app"), "--kubeconfig", m_plane.file("kubeconfig")});
        return u"%1 %2%3"_s.arg(diff.status).arg(diff.out, diff.err);
    }

    QStringList objectWrites()
    {
        return m_plane.writes().filter(QRegularExpression(R"(^\w+ (?!kustomizations/|events|leases))"));
    }

    static QString workload(const QString &spec, const QString &podSpec = "containers: [{name: c, image: i}]")
    {
        return "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {" + spec
               + ", selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {" + podSpec
               + "}}}}\n";
    }

    /// \a metadata and \a arguments are in flow style.
    static QString controller(const QString &metadata, const QString &arguments,
                              const QString &image = "fluxcd/kustomize-controller:v1.8.5")
    {
        return workload("replicas: 0", u"containers: [{name: c, image: '%1', args: [%2]}]"_s.arg(image, arguments))
            .replace("{name: a}", '{' + metadata + '}');
    }

    [[nodiscard]] QString here(const QString &name = "kustomize-controller") const
    {
        return u"name: %1, namespace: %2"_s.arg(name, m_it->space);
    }

    /// It serves \a served of v1 and v2.
    void defineKind(const QString &kind, const QStringList &served)
    {
        const QString version = "{name: %1, served: %2, storage: %3, schema: {openAPIV3Schema: {type: object}}}";
        const auto isServed = [&served](const char *name) { return served.contains(name) ? "true" : "false"; };
        const QString plural = kind.toLower() + 's';
        m_plane.apply(
            u"---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: "
            u"%2.%2.example.com},"
            " spec: {group: %2.example.com, scope: Namespaced, names: {kind: %1, plural: %2}, versions: [%3, %4]}}"_s
                .arg(kind, plural, version.arg("v1", isServed("v1"), "true"),
                     version.arg("v2", isServed("v2"), "false")));
        const QRegularExpression own(plural + R"(\.example\.com/\K\w+)");
        const auto discovered = [&] {
            QStringList versions;
            for (const QRegularExpressionMatch &match : own.globalMatch(m_plane.kubectl("api-versions")))
                versions.append(match.captured());
            return versions;
        };
        EVENTUALLY_EQUAL(discovered(), served);
    }

private slots:
    void initTestCase()
    {
        m_plane.loadSample();
        m_plane.kubectl("create clusterrolebinding locked --clusterrole=cluster-admin --user=" + m_asLocked);
        m_plane.grant("tenant", "'*'", "kustomizations, kustomizations/status, gitrepositories, configmaps, events");
        m_plane.grant("tenant", "impersonate", "serviceaccounts");
    }

    void init()
    {
        m_plane.kubectl("delete deployments --all --all-namespaces --wait=false");
        m_it = std::make_unique<ApplyFixture>(m_plane);
    }

    void anEmptyValueChangesWhatFluxDiffSaysItDoes_data()
    {
        QTest::addColumn<QString>("manifest");
        QTest::addColumn<QString>("object");
        QTest::addColumn<QString>("othersPatch");
        QTest::addColumn<bool>("isDrift");
        const auto add = [](const char *name, const QString &manifest, const QString &object, const QString &patch,
                            bool isDrift) { QTest::newRow(name) << manifest << object << patch << isDrift; };
        const QString webhook = "{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], "
                                "clientConfig: {url: 'https://a.example.com', caBundle: '%1'}}";
        add("an injected CA",
            "---\n{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, "
            "metadata: {name: a}, webhooks: ["
                + webhook.arg("") + "]}",
            "validatingwebhookconfiguration/a", "webhooks: [" + webhook.arg("Y2E=") + ']', false);
        add("null replicas", workload("replicas: null"), "deployment/a", "spec: {replicas: 7}", false);
        add("no replicas", workload("replicas: 0"), "deployment/a", "spec: {replicas: 7}", true);
        add("not paused", workload("paused: false"), "deployment/a", "spec: {paused: true}", false);
        add("a misspelt field", workload("replica: 2"), "deployment/a", "spec: {replicas: 7}", false);
        add("pull secrets", "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}, imagePullSecrets: []}",
            "serviceaccount/a", "imagePullSecrets: [{name: registry}]", false);
        add("a bound claim",
            "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {volumeName: '', "
            "storageClassName: '', accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}",
            "pvc/a", "spec: {volumeName: disk}", false);
        add("an unstated target port",
            "---\n{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}", "service/a",
            "spec: {ports: [{port: 80, targetPort: 81}]}", true);
    }

    void anEmptyValueChangesWhatFluxDiffSaysItDoes()
    {
        QFETCH(QString, manifest);
        QFETCH(QString, object);
        QFETCH(QString, othersPatch);
        QFETCH(bool, isDrift);
        m_it->define("app", manifest, "force: true");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");
        m_plane.patch(u"--field-manager=another -n %1 %2"_s.arg(m_it->space, object), othersPatch);

        QCOMPARE(fluxDiff().first(2), isDrift ? "1 " : "0 ");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --yes"), 0, "(ready");
        QCOMPARE(objectWrites().size(), isDrift ? 1 : 0);
        VERIFY_OUTCOME(fluxDiff(), 0, "");
    }

    void thePlanNamesAFieldThatFluxLeavesOutAndShowsNoZeroThatItAdds()
    {
        m_it->define("app",
                     "---\n{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80, nam: a}]}}");
        const QString plan = m_it->fromCheckout("plan");
        VERIFY_OUTCOME(plan, 0, "Flux leaves out what this kind does not have: spec.ports[0].nam.");
        QVERIFY2(!plan.contains("targetPort"), qPrintable(plan));
    }

    void fluxIsFoundWhereverItIs_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("image");
        QTest::newRow("by name") << "kustomize-controller" << "mirror/kc:v1.8.5";
        QTest::newRow("by label") << "gitops, labels: {app.kubernetes.io/component: kustomize-controller}"
                                  << "mirror/kc:1.8.5";
        QTest::newRow("by image") << "gitops" << "mirror/fluxcd-kustomize-controller:v1.8.5";
    }

    void fluxIsFoundWhereverItIs()
    {
        QFETCH(QString, name);
        QFETCH(QString, image);
        m_plane.apply(controller(here(name), m_lockdown, image));
        m_it->define("app", configMap("a"));
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 0, "It is applied as " + m_asLocked);
    }

    void aFluxThatMayNotBeReadMustBeStated()
    {
        m_plane.apply(controller("name: kustomize-controller, namespace: flux-system", m_lockdown));
        m_it->define("app", configMap("a"));
        writeFile(m_it->home.filePath("kubeconfig"), m_plane.kubeconfigFor("tenant"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2, "--assume-flux");
        QCOMPARE(m_plane.writes(), QStringList());

        const QString stated = "flux-system/app --assume-flux \"2.8 %1\"";
        VERIFY_OUTCOME(m_it->fromCheckout("plan", stated.arg("--default-service-acount=locked")), 2, "not a valid");
        const QString outcome = m_it->fromCheckout("reconcile", stated.arg(m_lockdown));
        VERIFY_OUTCOME(outcome, 0, "It is applied as " + m_asLocked);
        VERIFY_CONTAINS(outcome, "Flux is taken to be as --assume-flux says");
    }

    void whatCanBeReadBeatsWhatIsStated()
    {
        m_plane.apply(controller(here(), m_lockdown, "fluxcd/kustomize-controller:latest"));
        m_it->define("app", configMap("a"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2, "has no version in its image's tag");
        const QString stated = "flux-system/app --assume-flux 2.7";
        VERIFY_OUTCOME(m_it->fromCheckout("plan", stated), 0, "It is applied as " + m_asLocked);

        m_plane.apply(controller(here(), m_lockdown));
        VERIFY_OUTCOME(m_it->fromCheckout("plan", stated), 0, "It is applied as " + m_asLocked);
    }

    void automaticModeWritesNothingWhileFluxsFlagsAreUnknown()
    {
        m_plane.apply(controller(here(), "'--default-service-account=$(FROM_A_SECRET)'"));
        m_it->define("app", configMap("a"));
        m_it->commit();
        m_plane.forgetAudit();
        Program program(m_it->home, "run kustomizations --local --yes --commit main" + m_it->repoFlag(),
                        ApplyFixture::withTools());
        EVENTUALLY(program.printed().contains("takes its flags from a script or a variable"));
        program.terminate();
        VERIFY_OUTCOME(program.outcome(), 0, "flux-system/app (failed)");
        QCOMPARE(m_plane.writes().filter(QRegularExpression(R"(^\w+ (?!leases))")), QStringList());
    }

    void ofControllersThatDifferTheOneThatWatchesItCounts()
    {
        const QString shard = here("shard, labels: {app.kubernetes.io/component: kustomize-controller}");
        m_plane.apply(controller(here(), "") + controller(shard, m_lockdown + ", --watch-label-selector=shard=one"));
        m_it->define("app", configMap("a"));
        m_plane.kubectl("label -n flux-system kustomization/app shard=one");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2, "differ in them");

        m_plane.apply(controller(here(), "'--watch-label-selector=!shard'"));
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 0, "It is applied as " + m_asLocked);
    }

    void aFluxThatTheChainInstallsRulesItsLaterMembers()
    {
        m_it->define("base", controller(here(), m_lockdown));
        m_it->define("app", configMap("a"), "dependsOn: [{name: base}]");
        VERIFY_OUTCOME(m_it->fromCheckout("plan", "flux-system/base"), 0, "The cluster has no kustomize-controller");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --with-dependencies"), 0,
                       "It is applied as " + m_asLocked);
        QVERIFY(!m_it->live("cm/a").isEmpty());
    }

    void theFieldsOfAnOverriddenManagerAreTakenOver()
    {
        m_it->define("app", configMap("a", "a: b"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");
        m_plane.patch("--field-manager=k9s -n " + m_it->space + " cm/a", "data: {byHand: c}");
        m_plane.apply(controller(here(), "--override-manager=k9s"));
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 0, "takes over the fields of k9s");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --yes"), 0, "(ready");
        QCOMPARE(m_it->live("cm/a").value("data"), yaml("a: b"));
    }

    void aTrueReadyExprIsEnoughUnlessFluxAddsItToTheUsualTests()
    {
        m_it->define("base", configMap("base"));
        m_it->define("app", configMap("a"), "dependsOn: [{name: base, readyExpr: \"dep.spec.prune\"}]");
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 0, "1 to create");
        m_plane.apply(controller(here(), "--feature-gates=AdditiveCELDependencyCheck=true"));
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 1, "dependency 'flux-system/base' is not ready");
    }

    void aReadyExprThatEndsInAnErrorSaysSo()
    {
        m_it->define("base", configMap("base"));
        m_it->define("app", configMap("a"), "dependsOn: [{name: base, readyExpr: \"dep.spec.nonesuch\"}]");
        const QString outcome = m_it->fromCheckout("plan");
        VERIFY_OUTCOME(outcome, 1, "its readyExpr ends in an error");
        VERIFY_CONTAINS(outcome, "nonesuch");
    }

    void aVersionThatIsNoLongerServedIsNotAbsence_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QStringList>("served");
        QTest::newRow("another is") << "Moved" << QStringList{"v2"};
        QTest::newRow("none is") << "Hidden" << QStringList();
    }

    void aVersionThatIsNoLongerServedIsNotAbsence()
    {
        QFETCH(QString, kind);
        QFETCH(QStringList, served);
        const ObjectId id{{kind.toLower() + "s.example.com", kind}, m_it->space, "a"};
        defineKind(kind, {"v1"});
        m_plane.apply(
            u"---\n{apiVersion: %1/v1, kind: %2, metadata: {%3, labels: {%4name: app, %4namespace: flux-system}}}"_s
                .arg(id.type.group, kind, here("a"), keyPrefix));

        // Each remembers v1, as a window that has been open for a while does.
        TestClock clock;
        std::vector<std::unique_ptr<Cluster>> clusters;
        Step deletion{.target = id, .reason = {}};
        for (int count = 0; count < 5; ++count) {
            Cluster &cluster = *clusters.emplace_back(std::make_unique<Cluster>(m_plane.configFor("operator"), clock));
            deletion.precondition.uid = Object(id.type, finish(lookUp({&cluster}, id, {}, {})).value()).uid;
        }
        defineKind(kind, served);

        const ObjectId owner{kustomizationKind, "flux-system", "app"};
        const ObjectId definition{
            {"apiextensions.k8s.io", "CustomResourceDefinition"}, {}, kind.toLower() + "s." + id.type.group};
        const Result<Pruning> pruning = finish(planPruning({clusters[0].get()}, owner, {id}, {}));
        const QString losses = finish(describeLosses({clusters[1].get()}, definition, {}));
        const Wait untilItIsGone = untilGone({clusters[2].get()}, {deletion}, 1min);
        QVERIFY(!finish(untilItIsGone.poll({})).value().done);
        const Wait untilItIsHealthy = untilHealthy({{clusters[3].get()}, {id}}, 1min);
        const auto [isHealthy, awaited] = finish(untilItIsHealthy.poll({})).value();
        const Result<QJsonObject> another = finish(lookUp({clusters[4].get()}, {id.type, m_it->space, "b"}, "v1", {}));
        if (served.isEmpty()) {
            for (const QString &text : {errorText(pruning), awaited, errorText(another)})
                VERIFY_CONTAINS(text, "its CRD serves no version");
            VERIFY_CONTAINS(losses, "Hidden could not be read");
        } else {
            QCOMPARE(pruning.value().deletions.size(), 1);
            VERIFY_CONTAINS(losses, "Moved: " + id.path());
            QVERIFY(isHealthy);
            QCOMPARE(another.value(), QJsonObject());
        }
    }
};

QTEST_GUILESS_MAIN(TestLikeFlux)
#include "tst_likeflux.moc"
