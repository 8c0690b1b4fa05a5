#include "controllers/kustomizations/survey/survey.h"
#include "tests/support/fluxrepository.h"

#include <QRandomGenerator>

using namespace Flux;

namespace {

const QString needsVariables = "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}";
const QString component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n";

QString after(const QString &name)
{
    return "dependsOn: [{name: " + name + "}]";
}

} // namespace

/// Kustomizations together: who waits for whom, and who emits whom.
class TestRender : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;

    void write(const QString &path, const QString &text) { m_repository->write(path, text); }
    Row row(const QString &name) { return m_repository->row(name); }

    /// A Kustomization in \a folder, with a folder of its own that holds one ConfigMap.
    void add(const QString &name, const QString &spec = {}, const QString &folder = "cluster")
    {
        write(folder + "/" + name + ".yaml", kustomization(name, "./" + name, spec));
        write(name + "/own.yaml", configMap(name, "v: 'x${X}'"));
    }

    QString render(const QString &changedSince = {})
    {
        m_repository->render(changedSince);
        return m_repository->states();
    }

    QString firstCauseOf(const QString &name)
    {
        return m_repository->report.graph().causesOf(row(name).id).value(0, {ObjectId()}).last().text();
    }

    /// Renders, and gives the states as they last were while that Kustomization had no output yet.
    QString statesUntilBuilt(const QString &name)
    {
        QString states;
        m_repository->onProgress = [&](const Report &soFar) {
            m_repository->report = soFar;
            if (row(name).state == State::Pending)
                states = m_repository->states();
        };
        render();
        m_repository->onProgress = {};
        return states;
    }

private slots:
    void init() { m_repository = std::make_unique<FluxRepository>(); }

    void nestedGeneratedBuildFilesNeverMeetAndTheCheckoutStaysAsItWas()
    {
        write("cluster/parent.yaml",
              kustomization("parent", "./apps") + kustomization("peer", "./apps/child", "namePrefix: peer-"));
        write("apps/ks.yaml", kustomization("child", "./apps/child", "nameSuffix: -x"));
        write("apps/child/a.yaml", configMap("a"));
        const QByteArray before = m_repository->fingerprint();
        for (int round = 0; round < 2; ++round) {
            render();
            QCOMPARE(namesIn(row("parent")) + namesIn(row("child")) + namesIn(row("peer")),
                     QStringList({"a", "child", "a-x", "peer-a"}));
        }
        QCOMPARE(m_repository->fingerprint(), before);
    }

    void aChildIsRenderedOnceAsItsParentEmitsIt()
    {
        add("parent");
        add("child", "targetNamespace: unset", "parent");
        write("parent/kustomization.yaml", "namespace: team\nresources: [child.yaml]\n"
                                           "replacements: [{source: {name: child, fieldPath: metadata.namespace}, "
                                           "targets: [{select: {name: child}, fieldPaths: [spec.targetNamespace]}]}]");
        QCOMPARE(render(), "parent=ready child=ready");
        QCOMPARE(row("child").id.path(), "team/child");
        QCOMPARE(fieldOf(row("child"), "metadata.namespace"), "team");
        QCOMPARE(m_repository->buildCount, 2);
    }

    void aParentSubstitutesInItsChildAndMayRenameIt()
    {
        add("parent", "namePrefix: eu-\npostBuild: {substitute: {FIRST: first}}");
        add("first");
        add("child", after("'${FIRST}'"), "parent");
        QCOMPARE(render(), "eu-child=ready first=ready parent=ready");
    }

    void aDependencyThatOnlyASlowRenderEmitsIsWaitedForAndATypoIsNot()
    {
        add("patient", after("templated"));
        add("hasty", after("templatd"));
        write("cluster/slow.yaml", kustomization("slow", "./slow", "postBuild: {substitute: {NAME: templated}}"));
        write("slow/slow.yaml", kustomization("'${NAME}'", "./patient"));
        QCOMPARE(statesUntilBuilt("slow"), "hasty=pending patient=pending slow=pending");
        QCOMPARE(m_repository->states(), "hasty=blocked patient=ready slow=ready templated=ready");
        QCOMPARE(row("hasty").message,
                 "cluster/hasty.yaml:8: dependency not found: flux-system/templatd. Did you mean templated?");
        QCOMPARE(firstCauseOf("hasty"), "Kustomization/flux-system/templatd");
    }

    void aCycleFailsItsMembersUnrenderedAndBlocksWhatFollows()
    {
        add("a", after("b"));
        add("b", after("a"));
        add("c", after("a"));
        add("d");
        add("self", after("self"));
        QCOMPARE(render(), "a=failed b=failed c=blocked d=ready self=failed");
        QCOMPARE(row("a").message, "cluster/a.yaml:8: dependency cycle detected: a → b → a");
        VERIFY_CONTAINS(row("c").message, "Waits for a, which failed: cluster/a.yaml:8: dependency cycle detected");
        QCOMPARE(m_repository->buildCount, 1);
    }

    void loopsThroughParentsAndConfigMapsAreCyclesToo()
    {
        add("parent", after("child"));
        add("child", {}, "parent");
        add("consumer", needsVariables);
        add("producer", after("consumer"));
        write("producer/vars.yaml", configMap("vars", "X: y", "flux-system"));
        render();
        VERIFY_CONTAINS(row("parent").message, "dependency cycle detected: parent → child → parent");
        VERIFY_CONTAINS(row("consumer").message,
                        "dependency cycle detected: consumer → ConfigMap vars → producer → consumer");
    }

    void peersOnOnePathAndABootstrapThatEmitsItselfComeToAnEnd()
    {
        write("cluster/sync.yaml", kustomization("flux-system", "./cluster") + kustomization("twin", "./cluster"));
        add("app");
        QCOMPARE(render(), "app=ready flux-system=ready twin=ready");
        QVERIFY(!row("twin").parent && !row("flux-system").parent && row("app").parent);
    }

    void aBootstrapThatPatchesItselfIsRenderedAsPatched()
    {
        write("cluster/sync.yaml", kustomization("flux-system", "./cluster"));
        write("cluster/a.yaml", configMap("a", "v: '${X}'"));
        write("cluster/kustomization.yaml", "resources: [a.yaml, sync.yaml]\n"
                                            "patches: [{target: {name: flux-system}, patch: '- {op: add, path: "
                                            "/spec/postBuild, value: {substitute: {X: set}}}'}]");
        QCOMPARE(fieldOf(m_repository->rendered("flux-system"), "data.v"), "set");
        QCOMPARE(m_repository->buildCount, 1);
    }

    void oneThatEmitsItselfUnderEverNewNamesIsStopped()
    {
        write("cluster/sync.yaml", kustomization("a", "./cluster", "namePrefix: x\npostBuild: {substitute: {P: x}}"));
        m_repository->replace("cluster/sync.yaml", "P: x", "P: 'x${P}'");
        m_repository->replace("cluster/sync.yaml", "namePrefix: x", "namePrefix: 'x${P}'");
        VERIFY_CONTAINS(render(), "=failed");
        QCOMPARE_LT(m_repository->report.listedRows().size(), 10);
    }

    void aConfigMapFromItsOwnComponentIsUsedWithAWarning()
    {
        add("app", needsVariables + "\ncomponents: [../settings]\ntargetNamespace: flux-system");
        write("settings/kustomization.yaml", component + "resources: [vars.yaml]");
        write("settings/vars.yaml", configMap("vars", "X: own"));
        QCOMPARE(fieldOf(m_repository->rendered(), "data.v"), "xown");
        VERIFY_CONTAINS(warningsOf(row("app")), "on a fresh cluster it fails");
    }

    void aConfigMapFromAnotherIsAwaitedAndUsedAsRendered()
    {
        add("app", needsVariables);
        add("maker", "targetNamespace: flux-system\npostBuild: {substitute: {X: m, Z: made}}");
        write("maker/vars.yaml", configMap("vars", "X: '${Z}'"));
        QCOMPARE(fieldOf(m_repository->rendered(), "data.v"), "xmade");
        write("maker/broken.yaml", "a: b");
        QCOMPARE(render(), "app=blocked maker=failed");
        QCOMPARE(firstCauseOf("app"), "Kustomization/flux-system/maker");
    }

    void aConfigMapFromNobodyFailsAndBlocksTheChain()
    {
        add("app", needsVariables);
        add("next", after("app"));
        add("last", after("next"));
        QCOMPARE(render(), "app=failed last=blocked next=blocked");
        VERIFY_CONTAINS(
            row("last").message,
            "Waits, through next, for app, which failed: cluster/app.yaml:8: "
            "substitute from 'ConfigMap/vars' error: ConfigMap flux-system/vars not found. That leaves X unset.");
        QCOMPARE(firstCauseOf("last"), "ConfigMap/flux-system/vars");
    }

    void anOptionalConfigMapIsSeenHoweverLateItIsRendered()
    {
        add("app", "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars, optional: true}]}");
        write("cluster/slow.yaml", kustomization("slow", "./slow", "postBuild: {substitute: {NAME: vars}}"));
        write("slow/slow.yaml", configMap("'${NAME}'", "X: late", "flux-system"));
        QCOMPARE(statesUntilBuilt("slow"), "app=pending slow=pending");
        QCOMPARE(fieldOf(row("app"), "data.v"), "xlate");
    }

    void aNameThatReadsAsANumberIsKept()
    {
        add("2024");
        VERIFY_CONTAINS(render(), "2024=");
    }

    void aSuspendedOneHasNoOutputAndHoldsNothingUp()
    {
        add("app", after("paused"));
        add("paused", "suspend: true");
        QCOMPARE(render(), "app=ready paused=suspended");
        QCOMPARE(namesIn(row("paused")), {"suspended"});
        QCOMPARE(m_repository->buildCount, 1);
    }

    void childrenOfAFailedParentAreBlockedAndOrphansOnlyWarn()
    {
        add("parent");
        add("child", {}, "parent");
        write("parent/broken.yaml", "a: b");
        QCOMPARE(render(), "child=blocked parent=failed");
        write("parent/kustomization.yaml", "resources: [child.yaml]\npatches: [{target: {name: child}, patch: "
                                           "'{$patch: delete, kind: K, metadata: {name: c}}'}]");
        QCOMPARE(render(), "child=skipped parent=ready");
        VERIFY_CONTAINS(warningsOf(row("child")), "Flux would never see it");
        write("parent/kustomization.yaml", "resources: [own.yaml]");
        QCOMPARE(render(), "parent=ready");
    }

    void discoveryFindsAnUnlistedBootstrapAndPassesOverWhatIsNotOne()
    {
        add("app");
        add("listed");
        write("cluster/fragment.yaml",
              "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: patch}}");
        write("cluster/other.json", compactJson(yaml(kustomization("json", "./listed"))));
        write("cluster/kustomization.yaml", "resources: [listed.yaml]");
        QCOMPARE(render(), "app=ready json=ready listed=ready");
        write("setup/instance.yaml", "kind: FluxInstance\nspec: {sync: {path: cluster}}");
        QCOMPARE(render(), "listed=ready");
    }

    void theEntryIsScannedAsFluxScansIt()
    {
        add("app");
        add("hidden", {}, "cluster/.hidden");
        add("template", {}, "cluster/templates");
        write("cluster/settings.yaml", configMap("settings", {}, "default"));
        QCOMPARE(render(), "app=ready hidden=ready template=ready");
        QCOMPARE(namesIn(row("flux-system")), QStringList({"hidden", "app", "settings", "template"}));
    }

    void aBrokenFileFailsTheEntryAndBlocksOnlyWhatItMayPatch()
    {
        add("app");
        add("inner", {}, "cluster/overlay");
        write("cluster/overlay/kustomization.yaml", "resources: [inner.yaml]");
        write("cluster/broken.yaml", kustomization("lost", "./app", "a: b: c"));
        QCOMPARE(render(), "app=ready flux-system=failed inner=blocked");
        QCOMPARE(row("flux-system").location.text(), "cluster/broken.yaml:8");
    }

    void aBrokenFileThatIsAllOfTheEntryIsARowOfItsOwn()
    {
        write("cluster/broken.yaml", kustomization("lost", "./app", "a: b: c"));
        QCOMPARE(render(), "cluster/broken.yaml=failed");
        QCOMPARE(row("cluster/broken.yaml").location.line, 8);
    }

    void variablesAreAsAFolderOfTheEntryPatchesThem()
    {
        add("app", needsVariables);
        write("cluster/vars/kustomization.yaml", "resources: [cm.yaml]\npatches: [{path: patch.yaml}]");
        write("cluster/vars/cm.yaml", configMap("vars", "X: unpatched", "flux-system"));
        write("cluster/vars/patch.yaml", configMap("vars", "X: patched", "flux-system"));
        QCOMPARE(fieldOf(m_repository->rendered(), "data.v"), "xpatched");
        QCOMPARE(namesIn(row("flux-system")), QStringList({"app", "vars"}));
    }

    void aRootThatItsOwnEntryPatchesIsTakenFromThatBuild_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("path");
        QTest::newRow("bootstrap") << "flux-system" << "./${ENV}";
        QTest::newRow("another name") << "root" << "./${ENV}";
        QTest::newRow("the whole repository") << "root" << "./";
    }

    void aRootThatItsOwnEntryPatchesIsTakenFromThatBuild()
    {
        QFETCH(const QString, name);
        QFETCH(const QString, path);
        write("base/ks.yaml", kustomization(name, path) + kustomization("app", "./apps/${ENV}"));
        write("base/kustomization.yaml", "resources: [ks.yaml]");
        write("cluster/kustomization.yaml", "resources: [../base]\npatches: [{target: {name: " + name
                                                + "}, patch: '{kind: K, metadata: {name: k}, "
                                                  "spec: {path: ./cluster, postBuild: {substitute: {ENV: prod}}}}'}]");
        write("apps/prod/a.yaml", configMap("a"));
        QCOMPARE(render(), "app=ready " + name + "=ready");
        QCOMPARE(m_repository->report.listedRows().size(), 2);
        QCOMPARE(namesIn(row("app")), {"a"});
    }

    void whatAnotherBuildsOfTheEntryIsLeftToIt()
    {
        write("cluster/ks.yaml", kustomization("flux-system", "./cluster/apps", "postBuild: {substitute: {DIR: app}}"));
        write("cluster/apps/ks.yaml", kustomization("app", "./${DIR}"));
        write("app/a.yaml", configMap("a"));
        QCOMPARE(render(), "app=ready flux-system=ready");
        QCOMPARE(namesIn(row("flux-system-entry")), {"flux-system"});
    }

    void anOperatorsEntryIsRenderedThoughItHoldsNoKustomization()
    {
        write("cluster/instance.yaml", "apiVersion: fluxcd.controlplane.io/v1\nkind: FluxInstance\n"
                                       "metadata: {name: flux}\nspec: {sync: {path: cluster}}");
        QCOMPARE(namesIn(m_repository->rendered("flux-system")), {"flux"});
    }

    void anEntryOfPlainFilesIsTheSameWithoutKustomize()
    {
        const QStringList values =
            QString(
                "a|3|-4|1.50|1e3|true|null|~|''|\"a\\nb\"|[]|{}|a b|é|1h|0.5|0|1:30|&x a|'007'|${A}|a #b|yes|Off|010|"
                "0x1F|1_0|2024-01-02|!!str 3|{<<: {a: 1}}|{on: 1}|{1: a}|{1.50: a}|.5|+1|1.|.inf|=|{true: a}")
                .split('|');
        QRandomGenerator random(5);
        add("app", "suspend: true");
        int withoutKustomize = 0;
        for (qsizetype round = 0; round < values.size(); ++round) {
            write("cluster/own.yaml",
                  u"apiVersion: example.com/v1\nkind: A\nmetadata: {name: a}\nspec:\n  a: %1\n  b:\n  - %2\n"_s.arg(
                      values[round], values[random.bounded(20)]));
            const auto printed = [this] {
                const Row entry = m_repository->rendered("flux-system");
                return entry.objects().isEmpty() ? "failed" : compactJson(entry.objects().last().json);
            };
            QFile::remove(m_repository->path("cluster/kustomization.yaml"));
            const QByteArray plain = printed();
            withoutKustomize += m_repository->buildCount == 0 ? 1 : 0;
            write("cluster/kustomization.yaml", "resources: [app.yaml, own.yaml]");
            QCOMPARE(plain, printed());
            QCOMPARE(m_repository->buildCount, 1);
        }
        QCOMPARE_GE(withoutKustomize, 20);
    }

    void whatTheApiServerWouldRefuseFails_data()
    {
        QTest::addColumn<QString>("cause");
        QTest::newRow("dependOn: [{name: a}]") << "has no field dependOn. Did you mean dependsOn?";
        QTest::newRow("dependsOn: {name: a}") << "Is a dash missing?";
        QTest::newRow("dependsOn: [a]") << "is written like {name: a}";
        QTest::newRow("sourceRef: {kind: GitRepo, name: flux-system}") << "GitRepo is no kind of source";
        QTest::newRow("postBuild: {substitute: {A: 1}}") << "The value of A is not a string";
        QTest::newRow("wiat: true\nsuspend: true") << "has no field wiat";
    }

    void whatTheApiServerWouldRefuseFails()
    {
        QFETCH(const QString, cause);
        add("app", QTest::currentDataTag());
        add("fine");
        QCOMPARE(render(), "app=failed fine=ready");
        QCOMPARE(row("app").location.text(), "cluster/app.yaml:8");
        VERIFY_CONTAINS(row("app").message, cause);
    }

    void aStopEndsDiscoveryAndTheSurvey()
    {
        add("app");
        add("child", {}, "app");
        const Checkout checkout = Checkout::open(m_repository->target).value();
        World world{Sources(checkout), m_repository->options};
        world.catalog = Catalog::discover(checkout, world.sources);
        QCOMPARE(world.catalog.kustomizations.size(), 3);
        QVERIFY(!Survey::of(world, {}, {}).wanted.isEmpty());

        std::stop_source stop;
        stop.request_stop();
        QVERIFY(failedWith(Checkout::open(m_repository->target, stop.get_token()), Error::Kind::Cancelled));
        QVERIFY(Catalog::discover(checkout, world.sources, nullptr, stop.get_token()).kustomizations.isEmpty());
        QVERIFY(Survey::of(world, {}, {}, stop.get_token()).wanted.isEmpty());
    }

    void readyExprReplacesTheReadyTest_data()
    {
        QTest::addColumn<QString>("state");
        QTest::addColumn<QString>("message");
        QTest::newRow(
            "dep.status.conditions.filter(e, e.type == 'Ready').all(e, e.status == 'True') && dep.spec.path == './db'")
            << "ready" << "";
        QTest::newRow("dep.metadata.generation != dep.status.observedGeneration")
            << "blocked" << "not ready according to readyExpr eval";
        QTest::newRow("dep.metadata.labels.version == 'v2'") << "blocked" << "no such key: version";
        QTest::newRow("dep.metadata.name") << "failed" << "is invalid";
        QTest::newRow("dep.metadata.name.matches('db')") << "blocked" << "was not evaluated";
    }

    void readyExprReplacesTheReadyTest()
    {
        QFETCH(const QString, state);
        QFETCH(const QString, message);
        add("db");
        add("app", u"dependsOn: [{name: db, readyExpr: \"%1\"}]"_s.arg(QTest::currentDataTag()));
        add("broken", "components: [gone]");
        add("bold", "dependsOn: [{name: broken, readyExpr: 'true'}]");
        QCOMPARE(render(), "app=" + state + " bold=ready broken=failed db=ready");
        VERIFY_CONTAINS(row("app").message, message);
    }

    void generatedDependencyGraphsComeOutAsAPlainModelSays()
    {
        constexpr int count = 12;
        m_repository->options.cacheFolder = m_repository->outside("cache");
        write("good/a.yaml", configMap("a"));
        QRandomGenerator random(7);
        for (int round = 0; round < 40; ++round) {
            QString file;
            QStringList expected;
            QList<bool> isReady;
            for (int i = 0; i < count; ++i) {
                const bool isBroken = random.bounded(8) == 0;
                const QList<int> needs =
                    i == 0 ? QList<int>() : QList{random.bounded(i), random.bounded(i)}.first(random.bounded(3));
                QString list;
                for (const int need : needs)
                    list += u"{name: k%1},"_s.arg(99 - need);
                const bool mayRun = std::ranges::all_of(needs, [&isReady](int need) { return isReady[need]; });
                isReady.append(mayRun && !isBroken);
                expected.prepend(u"k%1=%2"_s.arg(99 - i).arg(!mayRun ? "blocked" : isBroken ? "failed" : "ready"));
                file +=
                    kustomization(u"k%1"_s.arg(99 - i), isBroken ? "./gone" : "./good", "dependsOn: [" + list + "]");
            }
            write("cluster/all.yaml", file);
            QCOMPARE(render(), expected.join(' '));
        }
    }

    void anObjectThatTwoProduceIsWarnedOfInBoth()
    {
        add("a");
        add("b");
        add("remote", "kubeConfig: {secretRef: {name: edge}}");
        for (const QString name : {"a", "b", "remote"})
            write(name + "/shared.yaml", configMap("shared", "", "default"));
        render();
        VERIFY_CONTAINS(warningsOf(row("a")),
                        "a/shared.yaml:2: ConfigMap default/shared is also produced by flux-system/b.");
        VERIFY_CONTAINS(warningsOf(row("b")), "is also produced by flux-system/a.");
        QCOMPARE(warningsOf(row("remote")), "");
    }

    void aCrdOrNamespaceThatIsNotWaitedForIsWarnedOf()
    {
        add("infra");
        add("base", {}, "infra");
        write("base/own.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}\n---\n"
                               "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: "
                               "backups.example.com},"
                               " spec: {group: example.com, names: {kind: Backup}}}");
        add("middle", after("base"));
        const auto warningsWith = [this](const QString &spec, const QString &type = "example.com/v1, kind: Backup") {
            add("app", spec);
            write("app/own.yaml", "{apiVersion: " + type + ", metadata: {name: b, namespace: shop}}");
            return warningsOf(m_repository->rendered());
        };
        VERIFY_CONTAINS(warningsWith({}), "Backup b needs the CRD of Backup, which flux-system/base makes");
        VERIFY_CONTAINS(warningsWith(after("infra"), "v1, kind: ConfigMap"), "ConfigMap b needs the namespace shop");
        QCOMPARE(warningsWith(after("middle")), "");
        add("infra", "wait: true");
        QCOMPARE(warningsWith(after("infra")), "");
    }

    void changedOnlyRendersALeafAndItsAncestorsOrEveryConsumerOfAComponent()
    {
        add("apps");
        add("infra");
        add("db", {}, "infra");
        add("one", "components: [../shared]\n" + after("db"), "apps");
        add("two", "components: [../shared]", "apps");
        add("three", {}, "apps");
        write("shared/kustomization.yaml", component + "commonAnnotations: {v: a}");
        m_repository->commit();
        QCOMPARE(render("HEAD"), "apps=skipped db=skipped infra=skipped one=skipped three=skipped two=skipped");

        write("one/own.yaml", configMap("edited"));
        QCOMPARE(render("HEAD"), "apps=ready db=skipped infra=skipped one=ready three=skipped two=skipped");
        QCOMPARE(namesIn(row("two")), {"unchanged"});
        m_repository->commit();
        m_repository->replace("shared/kustomization.yaml", "v: a", "v: b");
        QCOMPARE(render("HEAD"), "apps=ready db=skipped infra=skipped one=ready three=skipped two=ready");
    }

    void changedOnlyBuildsNoLeafThatIsUnchanged()
    {
        for (const QString name : {"a", "b", "c"}) {
            add(name);
            write(name + "/own.yaml", "{apiVersion: v1, kind: Service, metadata: {name: " + name + "}}");
        }
        m_repository->commit();
        write("b/crds/more.yaml", configMap("more"));
        QCOMPARE(render("HEAD"), "a=skipped b=ready c=skipped");
        QCOMPARE(m_repository->buildCount, 1);
    }

    void changedOnlyGoesByWhatParentsEmit()
    {
        add("apps", "postBuild: {substitute: {ENV: prod}}\npatches: [{target: {name: app}, patch: '{kind: K, metadata: "
                    "{name: k}, spec: {"
                        + needsVariables + "}}'}]");
        write("apps/app.yaml", kustomization("app", "./app/${ENV}"));
        write("app/prod/a.yaml", configMap("a", "v: '${X}'"));
        add("maker", "postBuild: {substituteFrom: [{kind: ConfigMap, name: base}]}");
        write("maker/vars.yaml", configMap("vars", "X: '${B}'", "flux-system"));
        write("cluster/base.yaml", configMap("base", "B: one", "flux-system"));
        add("other");
        m_repository->commit();
        m_repository->replace("cluster/base.yaml", "one", "two");
        QCOMPARE(render("HEAD"), "app=ready apps=ready maker=ready other=skipped");
        QCOMPARE(fieldOf(row("app"), "data.v"), "two");
        m_repository->commit();
        write("app/prod/a.yaml", "broken: yes");
        QCOMPARE(render("HEAD"), "app=failed apps=ready maker=ready other=skipped");
    }

    void anEntryThatPatchesIsBuiltAsTheFluxOperatorWould()
    {
        add("app", {}, "base");
        write("production/a.yaml", configMap("production"));
        write("cluster/kustomization.yaml", "resources: [../base/app.yaml]\npatches: [{target: {name: app}, patch: '- "
                                            "{op: replace, path: /spec/path, value: ./production}'}]");
        QCOMPARE(render(), "app=ready");
        QCOMPARE(namesIn(row("flux-system")), {"app"});
        QCOMPARE(namesIn(row("app")), {"production"});
    }

    void whatGoesToAnotherClusterOrIsRenamedAwaySuppliesNoVariables()
    {
        add("app", needsVariables);
        add("maker", "kubeConfig: {secretRef: {name: edge}}");
        write("maker/vars.yaml", configMap("vars", "X: far", "flux-system"));
        QCOMPARE(render(), "app=failed maker=ready");
        add("maker", "namePrefix: x-");
        QCOMPARE(render(), "app=failed maker=ready");
    }

    void changedOnlyFollowsVariablesDeletionsAndCycles()
    {
        add("app", needsVariables);
        add("maker");
        add("other", after("app"));
        write("maker/vars.yaml", configMap("vars", "X: a", "flux-system"));
        m_repository->commit();
        const auto statesAfter = [this](const std::function<void()> &edit) {
            edit();
            const QString states = render("HEAD");
            m_repository->git("checkout --quiet .");
            return states;
        };
        QCOMPARE(statesAfter([this] { write("app/own.yaml", ""); }), "app=ready maker=ready other=skipped");
        QCOMPARE(statesAfter([this] { m_repository->replace("maker/vars.yaml", "X: a", "X: b"); }),
                 "app=ready maker=ready other=skipped");
        QCOMPARE(statesAfter([this] { QFile::remove(m_repository->path("maker/vars.yaml")); }),
                 "app=failed maker=ready other=skipped");
        QCOMPARE(statesAfter([this] { QFile::remove(m_repository->path("cluster/app.yaml")); }),
                 "maker=skipped other=blocked");
        QCOMPARE(statesAfter([this] { add("app", after("other")); }), "app=failed maker=skipped other=failed");
        QCOMPARE(statesAfter([this] { m_repository->replace("app/own.yaml", "\n", "\r\n"); }),
                 "app=skipped maker=skipped other=skipped");
    }
};

QTEST_GUILESS_MAIN(TestRender)
#include "tst_render.moc"
