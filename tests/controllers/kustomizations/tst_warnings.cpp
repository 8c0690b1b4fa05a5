#include "tests/support/charts.h"

using namespace Flux;

/// What is worth a warning, and what is not.
class TestWarnings : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;

    void write(const QString &path, const QString &text) { m_repository->write(path, text); }

    QString warnings()
    {
        const Report &report = m_repository->render();
        QStringList texts;
        for (const Warning &warning : warningsIn(report.withMakers(report.listedRows())))
            texts.append(warning.text());
        return texts.join('\n');
    }

    /// With \a line as line 5 of app/a.yaml.
    QString warningsFor(const QString &kind, const QString &line)
    {
        write("cluster/app.yaml", kustomization("app", "./app", "postBuild: {substitute: {V: '1.10', N: '80'}}"));
        write("app/a.yaml", "apiVersion: " + kind + "\nmetadata: {name: a}\nspec:\n  " + line);
        return warnings();
    }

    static QString patchFor(const QString &target)
    {
        return "patches:\n- target: {" + target + "}\n  patch: '- {op: add, path: /metadata/labels, value: {a: b}}'\n";
    }

private slots:
    void init()
    {
        m_repository = std::make_unique<FluxRepository>();
        m_repository->options.checksSchemas = true;
        write("cluster/app.yaml", kustomization("app", "./app"));
        write("app/a.yaml", configMap("a"));
    }

    void aVariableMayBeANumberWhereOneIsMeant()
    {
        QCOMPARE(warningsFor("apps/v1\nkind: Deployment", "replicas: ${R:=2}"), "");
        QCOMPARE(warningsFor("apps/v1\nkind: Deployment", "replicas: '${N}'"), "");
        QCOMPARE(warningsFor("example.com/v1\nkind: Thing", "mode: ${MODE:=0644}"), "");
        VERIFY_CONTAINS(warningsFor("example.com/v1\nkind: Thing", "id: '${N}'"), "app/a.yaml:5: With ${N}");
        VERIFY_CONTAINS(warningsFor("example.com/v1\nkind: Thing", "version: ${V}"), "becomes a number");
    }

    void theAdviceOnAVariableThatIsQuotedAlreadyWorks()
    {
        const QString advised = "${q:=\"}${N}${q:=\"}";
        warningsFor("v1\nkind: Pod", "hostname: \"${N}\"");
        VERIFY_CONTAINS(m_repository->row("app").message, "To keep it text, write " + advised);
        QCOMPARE(warningsFor("v1\nkind: Pod", "hostname: " + advised), "");
        QCOMPARE(fieldOf(m_repository->row("app"), "spec.hostname"), "80");

        write("app/a.yaml", kustomization("child", "./child", "postBuild:\n  substitute:\n    A: \"${N}\""));
        VERIFY_CONTAINS(m_repository->rendered("child").message, advised);
    }

    void oneLineThatManyBuildsShareIsWarnedOfOnceWithACount()
    {
        QString all;
        for (const QString name : {"one", "two", "three"})
            all += kustomization(name, "./app", "targetNamespace: " + name + "\npostBuild: {substitute: {A: b}}");
        write("cluster/app.yaml", all);
        write("app/a.yaml", configMap("a", "k: 'x${UNSET}'"));
        QCOMPARE(warnings().count('\n'), 0);
        VERIFY_CONTAINS(warnings(), "${UNSET} is not set, so in ConfigMap a it expands to nothing. (3 times)");
    }

    void aPatchTargetThatMatchesNothingIsCaught_data()
    {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("said");
        QTest::newRow("a name") << "kind: ConfigMap, name: settigns"
                                << "matches no ConfigMap settigns, so it does nothing. Did you mean settings?";
        QTest::newRow("a version") << "kind: ConfigMap, version: v2" << "It would without its version.";
        QTest::newRow("a namespace") << "name: settings, namespace: other" << "It would without its namespace.";
        QTest::newRow("a kind") << "kind: Secret" << "matches no Secret,";
        QTest::newRow("a pattern that matches") << "kind: Config.*, name: (a|set.*)" << "";
    }

    void aPatchTargetThatMatchesNothingIsCaught()
    {
        QFETCH(QString, target);
        QFETCH(QString, said);
        write("app/a.yaml", configMap("settings"));
        write("app/kustomization.yaml", "namespace: own\nresources: [a.yaml]\n" + patchFor(target));
        const QString all = warnings();
        QCOMPARE(all.startsWith("app/kustomization.yaml:4: "), !said.isEmpty());
        VERIFY_CONTAINS(all, said);
        // Kustomize is the judge.
        QCOMPARE(runToEnd("kustomize", {"build", m_repository->path("app")}).out.contains("labels"), said.isEmpty());
    }

    void aSharedPatchNeedMatchInOneBuildOnly()
    {
        const QString patch = patchFor("kind: ConfigMap, name: a");
        write("cluster/app.yaml", kustomization("app", "./app", patch) + kustomization("other", "./other", patch));
        write("other/b.yaml", configMap("b"));
        QCOMPARE(warnings(), "");
    }

    void anImageOrAPostRendererThatMatchesNothingIsCaught()
    {
        writeChart(m_repository->path("charts/web"));
        write("app/a.yaml", helmRelease("web", chartInCheckout() + "postRenderers:\n- kustomize:\n    "
                                                   + patchFor("kind: ConfigMap, name: none").replace("\n", "\n    ")));
        write("app/kustomization.yaml", "resources: [a.yaml]\nimages: [{name: ngnix, newTag: '2'}]");
        const QString all = warnings();
        VERIFY_CONTAINS(all, "app/kustomization.yaml:2: No container has the image ngnix");
        VERIFY_CONTAINS(all, "app/a.yaml:11: The target of this patch matches no ConfigMap none");
    }

    void whatNothingListsIsCaughtUnlessSwitchedOffOrUsedElsewhere()
    {
        write("app/kustomization.yaml", "resources:\n- a.yaml\n# - ./off/ks.yaml\n");
        write("app/off/ks.yaml", kustomization("off", "./app/off/app"));
        write("app/off/app/a.yaml", configMap("off"));
        write("app/values.yaml", "replicas: 1");
        write("app/for staging.yaml", configMap("staging"));
        write("staging/kustomization.yaml", "resources:\n- ../app/for staging.yaml\n");
        QCOMPARE(warnings(), "");

        write("app/forgotten.yaml", configMap("forgotten"));
        write("app/new/ks.yaml", kustomization("new", "./app/new/app"));
        write("app/new/app/a.yaml", configMap("new"));
        write("app/part/kustomization.yaml", "resources: []");
        const QStringList all = warnings().split('\n');
        QCOMPARE(all.size(), 3);
        VERIFY_CONTAINS(all[0], "Flux never sees ConfigMap forgotten. Add it to app/kustomization.yaml.");
        VERIFY_CONTAINS(all[1], "Flux never sees Kustomization new.");
        VERIFY_CONTAINS(all[2], "app/part/kustomization.yaml:1: Nothing lists this folder");
    }

    void aChartRefToNothingIsCaughtWithoutCharts()
    {
        m_repository->options.rendersCharts = false;
        write("app/a.yaml", helmRelease("web", "chartRef: {kind: OCIRepository, name: wbe}")
                                + fluxSource("OCIRepository", "web", "url: oci://registry.test/web"));
        VERIFY_CONTAINS(warnings(), "app/a.yaml:7: The source of HelmRelease web, OCIRepository/apps/wbe, is not in "
                                    "the checkout. Did you mean");
        m_repository->replace("app/a.yaml", "wbe", "web");
        QCOMPARE(warnings(), "");
    }

    void aVariableWithNoPostBuildIsCaughtWhereOthersDefineIt()
    {
        write("app/a.yaml", configMap("a", "host: 'www.${DOMAIN}', script: 'cd ${HOME}'"));
        QCOMPARE(warnings(), "");
        write("cluster/other.yaml", kustomization("other", "./other", "postBuild: {substitute: {DOMAIN: a}}"));
        write("other/b.yaml", configMap("b"));
        QCOMPARE(
            warnings().section(": ", 1),
            "${DOMAIN} stays as it is written in ConfigMap a, since Kustomization app has no postBuild variables.");
        write("app/a.yaml", configMap("a", "host: '${HOST}'"));
        VERIFY_CONTAINS(warnings(), "${HOST} stays");
    }

    void whereNothingWaitsForACrdThatIsNoSlip()
    {
        write("app/a.yaml", "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: "
                            "a}, spec: {group: example.com, names: {kind: Thing}}}");
        write("user/a.yaml", "{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}}");
        for (const QString name : {"a", "b", "c", "d", "e", "f"})
            write("cluster/" + name + ".yaml", kustomization(name, "./user", "namePrefix: " + name));
        QCOMPARE(warnings(), "");
        write("cluster/a.yaml", kustomization("a", "./user", "dependsOn: [{name: app}]"));
        VERIFY_CONTAINS(warnings(), "Add it to dependsOn. (5 times)");
    }

    void aConfigMapFromOutsideGitNamesWhatIsUnsetAndTheWaysOut()
    {
        write(
            "cluster/app.yaml",
            kustomization("app", "./app",
                          "postBuild:\n  substituteFrom: [{kind: ConfigMap, name: vars}, {kind: Secret, name: sec}]"));
        write("app/a.yaml", configMap("a", "k: 'x-${ONE}-${TWO}'"));
        for (const int minor : {8, 9}) {
            m_repository->options.profile.version = {2, minor};
            m_repository->options.supplied = {};
            VERIFY_CONTAINS(m_repository->rendered().message,
                            "That leaves ONE and TWO unset. If something outside Git makes it, supply those with "
                            "--var, with --var-file, or in the file .pilothouse.");
            m_repository->options.supplied = {{"ONE", "1"}};
            VERIFY_CONTAINS(warnings(),
                            "${TWO} is not set, so in ConfigMap a it expands to nothing. If it is in Secret sec");
            QCOMPARE(m_repository->states(), "app=ready");
        }
    }

    void aSecretFromOutsideGitThatNothingMissesIsNoWarning()
    {
        write("cluster/app.yaml",
              kustomization("app", "./app", "postBuild: {substituteFrom: [{kind: Secret, name: sec}]}"));
        QCOMPARE(warnings(), "");
    }

    void oneBrokenBaseFileIsOneFirstCause()
    {
        write("base/kustomization.yaml", "resources: [a.yaml]");
        write("base/a.yaml", "apiVersion: v1\nkind: ConfigMap\n metadata: {name: a}\n");
        for (const QString name : {"app", "b", "c", "d", "e"}) {
            write("cluster/" + name + ".yaml", kustomization(name, "./" + name));
            write(name + "/kustomization.yaml", "resources: [../base, a.yaml]");
            write(name + "/a.yaml", configMap(name));
        }
        const Graph graph = m_repository->render().graph();
        QCOMPARE(m_repository->states(), "app=failed b=failed c=failed d=failed e=failed");
        QCOMPARE(graph.firstCauses(), (QList<ObjectId>{{fileKind, {}, "base/a.yaml:3"}}));
    }

    void oneServerThatIsDownIsOneFirstCause()
    {
        m_repository->options.fetching.isOffline = true;
        for (const QString name : {"a", "b", "c", "d", "e"})
            write("app/" + name + ".yaml", helmRelease(name, "chartRef: {kind: OCIRepository, name: " + name + '}')
                                               + fluxSource("OCIRepository", name, "url: oci://registry.test/" + name));
        const QList<ObjectId> causes = m_repository->render().graph().firstCauses();
        QCOMPARE(causes.size(), 1);
        QCOMPARE(causes.first().name, "registry.test");
    }

    void aReleaseThatNothingBuildsIsNotReady()
    {
        m_repository->target.entry = m_repository->path();
        write("attic/a.yaml", helmRelease("retired", "chartRef: {kind: OCIRepository, name: a}"));
        write(".sourceignore", "/attic/");
        QCOMPARE(m_repository->renderedMaker("retired").state, State::Skipped);
    }

    void swappedLettersAreOneSlip()
    {
        write("cluster/app.yaml", kustomization("redis", "./app") + kustomization("reda", "./app")
                                      + kustomization("app", "./app", "dependsOn: [{name: redsi}]"));
        VERIFY_CONTAINS(m_repository->rendered().message, "Did you mean redis?");
    }
};

QTEST_GUILESS_MAIN(TestWarnings)
#include "tst_warnings.moc"
