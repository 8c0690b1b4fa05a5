#include "controllers/kustomizations/status/analyse.h"
#include "tests/support/testing.h"

using namespace Pilothouse::Flux;

namespace {

const GroupKind gitKind{sourceGroup, "GitRepository"};
const ObjectId variables{{{}, "ConfigMap"}, "ns", "vars"};

QString ready(const QString &revision = "new")
{
    return u"observedGeneration: 1, lastAppliedRevision: %1, conditions: [{type: Ready, status: 'True'}]"_s.arg(
        revision);
}

QString notReady(const QString &reason, const QString &message = {})
{
    return u"conditions: [{type: Ready, status: 'False', reason: %1, message: \"%2\"}]"_s.arg(reason, message);
}

const QString waiting = notReady("DependencyNotReady");

ObjectId idOf(const QString &name, const GroupKind &type = kustomizationKind)
{
    return {type, "ns", name};
}

} // namespace

/// What the graph makes of the statuses that Flux writes.
class TestAnalyse : public QObject
{
    Q_OBJECT

    Snapshot m_snapshot;

    void add(const GroupKind &type, const QString &name, const QString &spec, const QString &status,
             const QString &metadata = {})
    {
        const QString text = "{metadata: {name: %1, namespace: ns, generation: 1, %2}, spec: {%3}, status: {%4}}";
        const auto object = std::make_shared<const FluxObject>(type, yaml(text.arg(name, metadata, spec, status)));
        m_snapshot.objects.insert(object->id, object);
    }

    void add(const QString &name, const QString &status, const QString &spec = {}, const QString &source = "repo")
    {
        add(kustomizationKind, name, u"sourceRef: {kind: GitRepository, name: %1}, %2"_s.arg(source, spec), status);
    }

    [[nodiscard]] QString verdict(const QString &name, const GroupKind &type = kustomizationKind) const
    {
        const Decision decision = analyse(m_snapshot).value(idOf(name, type));
        return stateName(decision.state) + ": " + decision.message;
    }

    [[nodiscard]] QStringList causes(const QString &name) const
    {
        const Decisions decisions = analyse(m_snapshot);
        QStringList names;
        for (const CauseChain &chain : Graph({decisions.cbegin(), decisions.cend()}).causesOf(idOf(name)))
            names.append(chain.last().name);
        return names;
    }

private slots:
    void init()
    {
        m_snapshot = {};
        for (const GroupKind &type : fluxKinds())
            m_snapshot.feeds.insert(type, {FeedStatus::State::Live});
        add(gitKind, "repo", {}, "artifact: {revision: new}, " + ready());
    }

    void aChainIsFollowedToItsFirstCause()
    {
        add("a", notReady("BuildFailed", "bad YAML"));
        add("b", waiting, "dependsOn: [{name: a}]");
        add("c", waiting, "dependsOn: [{name: fine}, {name: b}]");
        add("fine", ready());
        QCOMPARE(verdict("a"), "failed: bad YAML");
        QCOMPARE(verdict("c"), "blocked: Waits, through b, for a, which failed: bad YAML.");
        QCOMPARE(causes("c"), QStringList{"a"});
    }

    void everyUnmetDependencyCountsThoughFluxNamesOnlyTheFirst()
    {
        add("slow", "conditions: [{type: Ready, status: Unknown, reason: Progressing}]");
        add("broken", notReady("PruneFailed"));
        add("app", waiting, "dependsOn: [{name: slow}, {name: broken}]");
        QCOMPARE(verdict("app"), "blocked: Waits for broken, which failed: PruneFailed. It has 1 more first cause.");
    }

    void anObjectThatIsReadyOrFailsByItselfBlamesNoDependency()
    {
        add("a", notReady("BuildFailed"));
        add("applied", ready(), "dependsOn: [{name: a}]");
        add("own", notReady("HealthCheckFailed", "timeout"), "dependsOn: [{name: a}]");
        QCOMPARE(verdict("applied"), "ready: Applied new.");
        QCOMPARE(causes("own"), QStringList{"own"});
    }

    void readyForAnOlderSpecIsPending()
    {
        add("a", "observedGeneration: -1, conditions: [{type: Ready, status: 'True'}]");
        add("new", {});
        QCOMPARE(verdict("a"), "pending: Flux has not yet applied its latest change.");
        QCOMPARE(verdict("new"), "pending: Flux has not reconciled it yet.");
    }

    void anOldRevisionHoldsUpOnlyThoseOfTheSameSourceWithNoReadyExpr()
    {
        add(gitKind, "second", {}, "artifact: {revision: other}, " + ready());
        add("base", ready("old"));
        add("same", waiting, "dependsOn: [{name: base}]");
        add("elsewhere", waiting, "dependsOn: [{name: base}]", "second");
        add("expression", waiting, "dependsOn: [{name: base, readyExpr: 'true'}]");
        QCOMPARE(verdict("same"), "pending: Waits for base, which is at an old revision (old; its source has new).");
        QCOMPARE(causes("elsewhere"), QStringList());
        QCOMPARE(causes("expression"), QStringList());
    }

    void fluxsWordDecidesAReadyExpr()
    {
        add("base", ready());
        add("app", notReady("DependencyNotReady", "dependency 'ns/base' is not ready according to readyExpr eval"),
            "dependsOn: [{name: base, readyExpr: 'false'}]");
        QCOMPARE(causes("app"), QStringList{"base"});
    }

    void aSuspendedDependencyBlocksOnceItFallsBehind()
    {
        add("base", ready("old"), "suspend: true");
        add("app", waiting, "dependsOn: [{name: base}]");
        QCOMPARE(verdict("app"),
                 "blocked: Waits for base, which is suspended at an old revision (old; its source has new).");
        add("base", ready(), "suspend: true");
        QCOMPARE(causes("app"), QStringList());
    }

    void aMissingDependencyIsAGhostWithTheNearestName()
    {
        add("database", ready());
        add("typo", waiting, "dependsOn: [{name: databse}]");
        add("misplaced", waiting, "dependsOn: [{name: database, namespace: other}]");
        QCOMPARE(verdict("typo"), "blocked: Waits for databse, which does not exist. Did you mean database?");
        QCOMPARE(verdict("misplaced"),
                 "blocked: Waits for other/database, which does not exist. Did you mean ns/database?");
        const Decision ghost = analyse(m_snapshot).value(idOf("databse"));
        QVERIFY(ghost.missing && !ghost.listed);
    }

    void whatMayNotBeSeenIsNeverCalledMissing()
    {
        m_snapshot.feeds[kustomizationKind].limitedTo = {"ns"};
        m_snapshot.feeds[gitKind].state = FeedStatus::State::Forbidden;
        add("app", notReady("DependencyNotReady", "dependency 'other/base' is not ready"),
            "dependsOn: [{name: base, namespace: other}]", "hidden");
        QCOMPARE(verdict("app"), "pending: Waits for other/base, which cannot be seen from here.");
        QVERIFY(std::ranges::none_of(analyse(m_snapshot), &Decision::missing));
    }

    void aCycleIsSpelledOutAndBlocksItsDependants()
    {
        add("a", waiting, "dependsOn: [{name: b}]");
        add("b", waiting, "dependsOn: [{name: a}]");
        add("c", waiting, "dependsOn: [{name: a}]");
        add("self", waiting, "dependsOn: [{name: self}]");
        QCOMPARE(verdict("b"), "failed: Dependency cycle: b → a → b.");
        QCOMPARE(verdict("c"), "blocked: Waits for a, which is in a dependency cycle: a → b → a.");
        QCOMPARE(verdict("self"), "failed: Dependency cycle: self → self.");
    }

    void aCycleThatHasNotStalledYetIsStillNamed()
    {
        add("a", ready(), "dependsOn: [{name: b}]");
        add("b", ready(), "dependsOn: [{name: a}]");
        QCOMPARE(verdict("a"), "ready: Applied new. It is in a dependency cycle, which can stall it: a → b → a.");
    }

    void aSourceBlocksOnlyWhenItHasNoArtifact()
    {
        add(gitKind, "repo", {}, notReady("GitOperationFailed", "no access"));
        add("app", notReady("ArtifactFailed", "not found"));
        QCOMPARE(verdict("app"), "blocked: Waits for GitRepository repo, which failed: no access.");
        add(gitKind, "repo", {}, "artifact: {revision: new}, " + notReady("GitOperationFailed"));
        QCOMPARE(verdict("app"), "failed: not found");
    }

    void missingVariablesAreACauseOnlyWhenFluxFailedOnThem()
    {
        const QString spec = "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}";
        m_snapshot.variables[variables] = Existence::Missing;
        add("app", notReady("BuildFailed", "bad YAML"), spec);
        QCOMPARE(causes("app"), QStringList{"app"});
        add("app", notReady("BuildFailed", "substitute from 'ConfigMap/vars' error: configmaps vars not found"), spec);
        QCOMPARE(causes("app"), QStringList{"vars"});
        m_snapshot.variables[variables] = Existence::Present;
        QCOMPARE(verdict("app"), "failed: ConfigMap vars was missing at Flux's last attempt, and exists now.");
    }

    void missingOptionalVariablesAreNoFailure()
    {
        m_snapshot.variables[variables] = Existence::Missing;
        add("app", ready(), "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars, optional: true}]}");
        QCOMPARE(verdict("vars", variables.type), "skipped: It does not exist, and is optional.");
    }

    void aHelmReleaseIsLinkedToItsSourceItsDependenciesAndItsParent()
    {
        const GroupKind helmRepository{sourceGroup, "HelmRepository"};
        const QString owner =
            "labels: {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: ns}";
        add(kustomizationKind, "apps", {}, notReady("BuildFailed"), owner);
        add(helmRepository, "charts", "type: oci", {});
        add({sourceGroup, "HelmChart"}, "ns-web", {}, ready());
        add(helmReleaseKind, "db", {}, notReady("InstallFailed", "hook failed"));
        add(helmReleaseKind, "web",
            "dependsOn: [{name: db}], chart: {spec: {sourceRef: {kind: HelmRepository, name: charts}}}", waiting,
            owner);

        const Decisions decisions = analyse(m_snapshot);
        const QList<Link> expected{{idOf("charts", helmRepository), Link::Kind::Source},
                                   {idOf("db", helmReleaseKind), Link::Kind::DependsOn, true},
                                   {idOf("apps"), Link::Kind::Parent}};
        QCOMPARE(decisions.value(idOf("web", helmReleaseKind)).links, expected);
        QCOMPARE(decisions.value(idOf("apps")).links, QList<Link>());
        QCOMPARE(decisions.value(idOf("charts", helmRepository)).state, State::Ready);
        const QList<Node> drawn = worthDrawing({decisions.cbegin(), decisions.cend()});
        QVERIFY(!std::ranges::contains(drawn, idOf("ns-web", helmChartKind), &Node::id));
    }

    void aFailingHealthCheckStaysFailedWhileFluxTriesAgain()
    {
        const QString running =
            "lastAttemptedRevision: %1, conditions: [{type: Ready, status: Unknown, reason: Progressing}, "
            "{type: Healthy, status: Unknown, reason: Progressing}], "
            "history: [{lastReconciledStatus: %2, metadata: {revision: new}}]";
        add("app", waiting, "dependsOn: [{name: db}]");
        add("db", running.arg("new", "HealthCheckFailed"));
        QCOMPARE(verdict("db"), "failed: Its health check failed. Flux is trying again.");
        QVERIFY(verdict("app").startsWith("blocked: Waits for db"));

        add("db", "conditions: [{type: Ready, status: Unknown, reason: Progressing}, "
                  "{type: Healthy, status: 'False', reason: HealthCheckFailed, message: timeout waiting for redis}]");
        QCOMPARE(verdict("db"), "failed: timeout waiting for redis. Flux is trying again.");

        add("db", running.arg("newer", "HealthCheckFailed"));
        QVERIFY(verdict("db").startsWith("pending"));
        add("db", running.arg("new", "ReconciliationSucceeded"));
        QVERIFY(verdict("db").startsWith("pending"));
    }

    void aRolledBackReleaseGivesTheErrorOfItsUpgrade()
    {
        const QString status = "conditions: [{type: Ready, status: '%1', reason: %2, message: it succeeded}, "
                               "{type: Released, status: 'False', reason: UpgradeFailed, message: hook failed}]";
        add(helmReleaseKind, "db", {}, status.arg("False", "RollbackSucceeded"));
        QCOMPARE(verdict("db", helmReleaseKind), "failed: hook failed. It was rolled back.");
        add(helmReleaseKind, "db", {}, status.arg("False", "UninstallSucceeded"));
        QCOMPARE(verdict("db", helmReleaseKind), "failed: hook failed. It was uninstalled.");
        add(helmReleaseKind, "db", {}, status.arg("Unknown", "Progressing"));
        QCOMPARE(verdict("db", helmReleaseKind), "failed: hook failed. Flux is trying again.");
    }

    void aReadyExprThatGivesAnErrorSaysSo()
    {
        const QString error = "failed to evaluate the CEL expression 'dep.status.x': no such key: x";
        add("db", ready());
        add("app", notReady("DependencyNotReady", error), "dependsOn: [{name: db, readyExpr: dep.status.x}]");
        QCOMPARE(verdict("app"), "failed: Its readyExpr gives an error: " + error);
        QCOMPARE(causes("app"), QStringList{"app"});
        add("db", notReady("BuildFailed"));
        QCOMPARE(causes("app"), QStringList{"db"});
    }

    void aTokenInASourcesUrlIsNotShown()
    {
        add(gitKind, "repo", "url: 'https://me:hunter2@git.example.com/a@b'",
            notReady("GitOperationFailed", "cannot clone https://hunter2@git.example.com"));
        QCOMPARE(verdict("repo", gitKind), "failed: cannot clone https://***@git.example.com");
        QCOMPARE(analyse(m_snapshot).value(idOf("repo", gitKind)).fact("Address").value,
                 "https://***@git.example.com/a@b");
    }
};

QTEST_GUILESS_MAIN(TestAnalyse)
#include "tst_analyse.moc"
