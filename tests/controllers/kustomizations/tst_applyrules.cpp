#include "controllers/kustomizations/apply/cluster/installation.h"
#include "controllers/kustomizations/apply/cluster/manifests.h"
#include "controllers/kustomizations/apply/planning/health.h"
#include "controllers/kustomizations/objects/inventory.h"
#include "core/objects/kinds.h"
#include "tests/support/testing.h"

#include <QRandomGenerator>

using namespace Flux;

/// The parts of an apply that need no server.
class TestApplyRules : public QObject
{
    Q_OBJECT

    static QString verdictOn(const QString &text, const QList<HealthRule> &rules = {})
    {
        const Health health = healthOf(yaml(text), rules, QDateTime::fromString("2026-01-01T00:01:00Z", Qt::ISODate));
        return QStringList{"current", "in progress", "failed", "unknown"}.at(static_cast<int>(health.kind));
    }

private slots:
    void inventoryIdsAreFluxsOwn()
    {
        const ObjectId role{{"rbac.authorization.k8s.io", "ClusterRole"}, {}, "system:foo"};
        QCOMPARE(inventoryId(role), "_system__foo_rbac.authorization.k8s.io_ClusterRole");
        QCOMPARE(parseInventoryId(inventoryId(role)), role);
        QCOMPARE(inventoryId({{"apps", "Deployment"}, "web", "app"}), "web_app_apps_Deployment");
        QCOMPARE(inventoryId({namespaceKind, {}, "web"}), "_web__Namespace");
        QVERIFY(!parseInventoryId("web_app") && !parseInventoryId("web__apps_Deployment"));
    }

    void anyInventoryIdParsesBack()
    {
        const QList<GroupKind> types{{"rbac.authorization.k8s.io", "Role"}, {{}, "Secret"}, {"a.example.com", "B"}};
        QRandomGenerator random(3);
        for (int round = 0; round < 2000; ++round) {
            ObjectId id{types.at(random.bounded(3)), random.bounded(2) == 0 ? "" : "web", "n"};
            const QString joints = id.type.kind == "Role" ? "-._:" : "-._";
            for (int count = random.bounded(4); count > 0; --count)
                id.name += joints.at(random.bounded(joints.size())) + QString::number(count);
            QCOMPARE(parseInventoryId(inventoryId(id)), id);
        }
    }

    void durationsAreReadAsGoWritesThem()
    {
        QRandomGenerator random(5);
        for (int round = 0; round < 500; ++round) {
            const int hours = random.bounded(100);
            const int minutes = random.bounded(100);
            const int tenths = random.bounded(1000);
            const QString text = u"%1h%2m%3.%4s"_s.arg(hours).arg(minutes).arg(tenths / 10).arg(tenths % 10);
            QCOMPARE(parseGoDuration(text), Duration(hours * 1h + minutes * 1min + tenths * 100ms));
        }
        QCOMPARE(parseGoDuration("250ms"), 250ms);
        for (const char *text : {"", "5", "5 m", "m", "5m ", "-5m", "1d"})
            QVERIFY2(!parseGoDuration(text), text);
    }

    void theTimeoutDefaultsToJustUnderTheInterval()
    {
        QCOMPARE(ApplySpec(yaml("{interval: 10m}")).timeout, 570s);
        QCOMPARE(ApplySpec(yaml("{interval: 10m, timeout: 1s}")).timeout, 30s);
        QCOMPARE(ApplySpec(yaml("{interval: 10m}")).retryInterval, 10min);
    }

    void kindsAreAppliedInFluxsOrder()
    {
        const QStringList kinds{"CustomResourceDefinition",
                                "Namespace",
                                "Secret",
                                "Deployment",
                                "Backup",
                                "Job",
                                "MutatingWebhookConfiguration",
                                "ValidatingWebhookConfiguration"};
        for (qsizetype i = 1; i < kinds.size(); ++i) {
            QVERIFY(isAppliedBefore({{{}, kinds[i - 1]}, {}, "z"}, {{{}, kinds[i]}, {}, "a"}));
            QVERIFY(!isAppliedBefore({{{}, kinds[i]}, {}, "a"}, {{{}, kinds[i - 1]}, {}, "z"}));
        }
        QCOMPARE(stageOf({"example.com", "WidgetClass"}, {}), ApplyStage::Classes);
        QCOMPARE(stageOf({"example.com", "Widget"}, {{"example.com", "Widget"}}), ApplyStage::Early);
    }

    void theControllersOwnFlagsAreRead()
    {
        const Installation flux(deploymentKind, yaml(R"(spec: {template: {spec: {containers: [{name: proxy}, {name: m,
            image: "mirror:5000/kustomize-controller:v1.6.1@sha256:0", command: [run, --no-cross-namespace-refs=T],
            env: [{name: WHO, value: tenant}, {name: SPACE, valueFrom: {}}],
            args: [--default-service-account=a, --default-service-account, $(WHO), --events-addr=$(SPACE),
            "--feature-gates=A=true, AdditiveCELDependencyCheck=True", --feature-gates=DisableFailFastBehavior=1]}]}}})"));
        QVERIFY(flux.isKustomizeController);
        QCOMPARE(flux.version, QVersionNumber(2, 6, 1));
        const FluxFlags flags = valueOf(FluxFlags::of(flux.arguments, {}));
        QCOMPARE(flags.defaultServiceAccount, "tenant");
        QVERIFY(flags.confinesReferences && flags.addsReadyExpr && !flags.failsFast);
    }

    void anImagePinnedByDigestHasItsVersionInALabel()
    {
        const Installation flux(deploymentKind, yaml(R"({metadata: {labels: {app.kubernetes.io/version: v2.7.5}},
            spec: {template: {spec: {containers: [{image: "fluxcd/kustomize-controller@sha256:1"}]}}}})"));
        QCOMPARE(flux.version, QVersionNumber(2, 7, 5));
    }

    void flagsThatCannotBeSeenAreNotGuessed()
    {
        for (const char *line : {"--default-service-account=$(WHO)", "--default-service-account|$(WHO)", "$(MORE)",
                                 "sh|-c|exec kustomize-controller --default-service-account=a"})
            QVERIFY2(!FluxFlags::of({QString(line).split('|')}, {}), line);
    }

    void statedFlagsAreReadOrRefusedWhole()
    {
        const QStringList parts{"--no-cross-namespace-refs", "--override-manager=k9s", "--feature-gates A=true"};
        QRandomGenerator random(7);
        for (int round = 0; round < 200; ++round) {
            QStringList words{u"--default-service-account%1a%2"_s.arg(random.bounded(2) == 0 ? "=" : "  ").arg(round)};
            for (int count = random.bounded(4); count > 0; --count)
                words.insert(random.bounded(words.size() + 1), parts.at(random.bounded(parts.size())));
            const FluxFlags flags = valueOf(FluxFlags::stated("v2.9.1 " + words.join(' '), {}));
            QCOMPARE(flags.profile.version, QVersionNumber(2, 9, 1));
            QCOMPARE(flags.defaultServiceAccount, u"a%1"_s.arg(round));
            QCOMPARE(flags.confinesReferences, words.contains(parts.first()));
        }
        for (const char *text : {"", "latest", "--default-service-account=a", "2.8 --default-service-account",
                                 "2.8 --default-sa=a", "2.8 a"})
            QVERIFY2(!FluxFlags::stated(text, {}), text);
    }

    void healthIsJudgedAsFluxJudgesIt_data()
    {
        QTest::addColumn<QString>("object");
        QTest::addColumn<QString>("verdict");
        const auto add = [](const char *name, const QString &type, const QString &status, const QString &verdict,
                            const QString &spec = "replicas: 2") {
            const QString text = "{apiVersion: %1, kind: %2, spec: {%3}, status: {%4}, metadata: "
                                 "{name: a, generation: 2, creationTimestamp: '2026-01-01T00:00:00Z'}}";
            QTest::newRow(name) << text.arg(type.section(' ', 0, 0), type.section(' ', 1), spec, status) << verdict;
        };
        const auto is = [](const QString &type, const QString &more = "status: 'True'") {
            return u"conditions: [{type: %1, %2}]"_s.arg(type, more);
        };
        const QString deployment = "apps/v1 Deployment";
        const QString rolled = "updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2, " + is("Available");
        add("rolled out", deployment, "replicas: 2, " + rolled, "current");
        add("old replicas", deployment, "replicas: 3, " + rolled, "in progress");
        add("unseen change", deployment, "observedGeneration: 1, replicas: 2, " + rolled, "in progress");
        add("deadline set", deployment, "replicas: 2, " + rolled, "in progress",
            "replicas: 2, progressDeadlineSeconds: 9");
        add("deadline passed", deployment, is("Progressing", "reason: ProgressDeadlineExceeded"), "failed");
        const QString set = "apps/v1 StatefulSet";
        const QString ready = "replicas: 2, readyReplicas: 2, currentReplicas: 2, currentRevision: a, ";
        add("one revision", set, ready + "updateRevision: a", "current");
        add("two revisions", set, ready + "updateRevision: b", "in progress");
        add("partition", set, ready + "updateRevision: b, updatedReplicas: 1", "current",
            "replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}");
        add("on delete", set, "", "current", "updateStrategy: {type: OnDelete}");
        add("daemons short", "apps/v1 DaemonSet", "observedGeneration: 2, desiredNumberScheduled: 1", "in progress");
        add("job running", "batch/v1 Job", "active: 1", "in progress");
        add("job complete", "batch/v1 Job", is("Complete"), "current");
        add("job failed", "batch/v1 Job", is("Failed"), "failed");
        add("job suspended", "batch/v1 Job", "", "current", "suspend: true");
        add("pod ended", "v1 Pod", "phase: Failed", "current");
        add("crash loop", "v1 Pod", "containerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}}}]", "failed");
        add("unschedulable", "v1 Pod", is("PodScheduled", "reason: Unschedulable"), "failed");
        add("claim pending", "v1 PersistentVolumeClaim", "phase: Pending", "in progress");
        add("balancer", "v1 Service", "", "in progress", "type: LoadBalancer");
        add("names refused", "apiextensions.k8s.io/v1 CustomResourceDefinition", is("NamesAccepted", "status: 'False'"),
            "failed");
        add("no conditions", "example.com/v1 Widget", "", "current");
        add("not ready", "example.com/v1 Widget", is("Ready", "status: 'False'"), "in progress");
        add("stalled", "example.com/v1 Widget", is("Stalled"), "failed");
    }

    void healthIsJudgedAsFluxJudgesIt()
    {
        QFETCH(QString, object);
        QTEST(verdictOn(object), "verdict");
    }

    void anExpressionTakesThePlaceOfTheRules()
    {
        const HealthRule rule{
            {"example.com", "Widget"}, "status.phase == 'Busy'", "status.phase == 'Lost'", "status.phase != ''"};
        const QString widget = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, %1}";
        QCOMPARE(verdictOn(widget.arg("status: {phase: Busy}"), {rule}), "in progress");
        QCOMPARE(verdictOn(widget.arg("status: {phase: Lost}"), {rule}), "failed");
        QCOMPARE(verdictOn(widget.arg("status: {phase: Done}"), {rule}), "current");
        QCOMPARE(verdictOn(widget.arg("spec: {}"), {rule}), "in progress");
        QCOMPARE(faultIn({rule}), "");
        VERIFY_CONTAINS(faultIn({{rule.type, {}, {}, "status.("}}), "The health check of Widget is invalid");
    }

    void aRuleWithNoKindCoversItsGroup()
    {
        const QList<HealthRule> rules = ApplySpec(yaml(R"({healthCheckExprs: [
            {apiVersion: example.com/v2, failed: "true", current: "false"},
            {apiVersion: example.com/v1, kind: Gadget, current: "false"}]})"))
                                            .healthRules;
        const QString object = "{apiVersion: %1/v1, kind: %2, metadata: {name: a}}";
        QCOMPARE(verdictOn(object.arg("example.com", "Widget"), rules), "failed");
        QCOMPARE(verdictOn(object.arg("example.com", "Gadget"), rules), "in progress");
        QCOMPARE(verdictOn(object.arg("example.org", "Widget"), rules), "current");
        QCOMPARE(faultIn(rules), "");
        VERIFY_CONTAINS(faultIn(rules + rules), "more than one check of the group \"example.com\"");
    }

    void anObjectWithNoGenerationIsNeverBehindIt()
    {
        QCOMPARE(verdictOn("{apiVersion: a/v1, kind: B, metadata: {name: a}, status: {observedGeneration: 3}}"),
                 "current");
    }
};

QTEST_APPLESS_MAIN(TestApplyRules)
#include "tst_applyrules.moc"
