#include "tests/support/charts.h"

#include <QProcess>

/// The built program on a checkout, with no kubeconfig anywhere.
class TestCheckoutCommands : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;

    Finished run(const QString &arguments)
    {
        return runToEnd(PILOTHOUSE_PROGRAM, QProcess::splitCommand(arguments), m_repository->path());
    }

    static QJsonValue rowOf(const Finished &finished, const QString &name)
    {
        for (const QJsonValue row : QJsonDocument::fromJson(finished.out).array()) {
            if (row["name"] == name)
                return row;
        }
        return finished.err;
    }

    void mend() { m_repository->replace("clusters/production/variables.yaml", "name: db-var", "name: db-vars"); }

private slots:
    void init()
    {
        m_repository = std::make_unique<FluxRepository>();
        m_repository->copyIn(PILOTHOUSE_SOURCE_DIR "/resources/sandbox/repository");
        for (const char *name : {"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "KUBECONFIG"})
            qputenv(name, m_repository->outside(name).toUtf8());
    }

    void renderPrintsEachStateAndFailsWhileAnyIsBroken()
    {
        const Finished broken = run("render clusters/production");
        QCOMPARE(broken.status, 1);
        VERIFY_CONTAINS(broken.out.simplified(),
                        "flux-system database failed - clusters/production/infrastructure.yaml:");
        VERIFY_CONTAINS(broken.out, "Did you mean db-var?");
        mend();
        const Finished mended = run("render clusters/production");
        VERIFY_CONTAINS(mended.out.simplified(),
                        "flux-system checkout ready 1 shop HelmRelease/checkout ready 3 web 1.4.0");
        QVERIFY2(mended.err.startsWith("Schemas: 37 objects checked, and 23 unchecked") && mended.err.count('\n') == 1,
                 qPrintable(mended.err));
        QCOMPARE(mended.status, 0);
    }

    void renderAsJsonHasTheObjectsAndVariablesAndNoSecret()
    {
        mend();
        const Finished json = run("render clusters/production -o json");
        const QJsonValue database = rowOf(json, "database");
        QCOMPARE(database["namespace"], "flux-system");
        QCOMPARE(database["state"], "ready");
        QCOMPARE(database["message"], "Rendered 3 objects.");
        QCOMPARE(database["objects"][2]["spec"]["keep"], "14d");
        QCOMPARE(database["variables"][1]["source"], "ConfigMap db-vars");
        QVERIFY(!json.out.contains("sample-payment-key"));
        QVERIFY(!run("render clusters/production -o yaml").out.contains("sample-payment-key"));
        VERIFY_CONTAINS(run("render clusters/production -o yaml --show-secrets").out, "apiKey: sample-payment-key");
        QCOMPARE(runToEnd("grep", {"-r", "sample-payment-key", m_repository->outside("XDG_CACHE_HOME")}).status, 1);
    }

    void chartsAreInTheJsonAndOnRequestInTheYaml()
    {
        mend();
        const QJsonValue release = rowOf(run("render . -o json"), "checkout")["releases"][0];
        for (const auto &[key, value] : Flux::textMapOf(yaml("{namespace: shop, name: checkout, state: ready, message: "
                                                             "Rendered 3 objects., chart: web, version: 1.4.0}"))
                                            .asKeyValueRange())
            QCOMPARE(release[key], value);
        QCOMPARE(release["objects"][2]["kind"], "Deployment");

        const QByteArray plain = run("render . -o yaml").out;
        QCOMPARE(plain, run("render . -o yaml --no-charts").out);
        QVERIFY(!plain.contains("checkout:2.7.3"));
        VERIFY_CONTAINS(run("render . -o yaml --with-charts").out, "checkout:2.7.3");
        VERIFY_CONTAINS(run("graph --repo . --with-charts").out, "Deployment/shop/checkout (ready)");
        VERIFY_CONTAINS(run("why Deployment/shop/checkout --repo .").out,
                        "apps/checkout/release.yaml:1: HelmRelease shop/checkout makes it.");
    }

    void aReleaseThatFailsIsStatusOneUnlessChartsAreOff()
    {
        mend();
        m_repository->commit();
        m_repository->replace("apps/checkout/release.yaml", "tag:", "tga:");
        for (const QString command : {"render .", "render . -o yaml", "render . -o json", "diff . --base HEAD",
                                      "why HelmRelease/shop/checkout --repo .", "graph --repo . -o json"}) {
            const Finished finished = run(command);
            VERIFY_CONTAINS(finished.out + finished.err, "apps/checkout/release.yaml:15: The chart's schema refuses");
            QCOMPARE(finished.status, 1);
            QCOMPARE(run(command + " --no-charts").status, 0);
        }
    }

    void aMirrorMayBeAFolderAndOfflineUsesWhatItGave()
    {
        mend();
        const FluxRepository team;
        team.write("a.yaml", configMap("from-team"));
        team.commit();
        m_repository->write(
            "clusters/production/team.yaml",
            kustomization("team", "./", "sourceRef: {kind: GitRepository, name: team, namespace: apps}")
                + fluxSource("GitRepository", "team", "{url: 'https://git.example.com/team', ref: {branch: main}}"));
        QCOMPARE(rowOf(run("render . -o json --offline"), "team")["state"], "blocked");
        VERIFY_CONTAINS(run("render . -o yaml --mirror \"https://git.example.com/team=" + team.path() + '"').out,
                        "from-team");
        VERIFY_CONTAINS(run("render . -o yaml --offline").out, "from-team");
    }

    void variablesMayComeFromFilesAndAFlagBeatsThose()
    {
        m_repository->write("my vars.env", "DB_VERSION=17\nDB_STORAGE=1Gi\n");
        VERIFY_CONTAINS(run("render . -o yaml --var-file \"my vars.env\"").out, "postgres:17");
        VERIFY_CONTAINS(run("render . -o yaml --var DB_VERSION=18 --var-file \"my vars.env\"").out, "postgres:18");
        QCOMPARE(run("render . --var-file none").status, 2);
    }

    void gitHubIsGivenAnnotationsAndNothingElse()
    {
        const Finished finished = run("render . -o github");
        QCOMPARE(finished.status, 1);
        QCOMPARE(finished.out.count('\n'), 1);
        QVERIFY2(
            finished.out.startsWith("::error file=clusters/production/infrastructure.yaml,line=39,title=Kustomization "
                                    "flux-system/database::"),
            finished.out);
    }

    void whyListsTheDependentsOfAHealthyNode()
    {
        VERIFY_CONTAINS(run("why cache --repo .").out,
                        "Kustomization/flux-system/sessions depends on Kustomization flux-system/cache");
    }

    void theClustersThatAreOfferedAreBuildsAndNeverPatchFiles()
    {
        m_repository = std::make_unique<FluxRepository>();
        m_repository->write("apps/base/defaults.yaml", kustomization("defaults", "./apps/web/prod"));
        m_repository->write("apps/web/base/ks.yaml", kustomization("web", "./apps/web/prod"));
        m_repository->write("apps/web/prod/a.yaml", configMap("a"));
        const QString build = "resources: [../../apps/web/base/ks.yaml]\npatches: [{path: "
                              "../../apps/base/defaults.yaml, target: {kind: Kustomization}}]";
        m_repository->write("clusters/one/kustomization.yaml", build);
        VERIFY_CONTAINS(run("render .").err, "The cluster's entry is clusters/one.");
        m_repository->write("clusters/two/kustomization.yaml", build);
        VERIFY_CONTAINS(run("render .").err, "Name one of them:\n  clusters/one\n  clusters/two\n");
    }

    void variablesCanBeSuppliedAndTheCacheLeftAlone()
    {
        const Finished supplied = run("render . --no-cache -o json --var DB_VERSION=18=b --var DB_STORAGE=1Gi");
        QCOMPARE(supplied.status, 0);
        VERIFY_CONTAINS(supplied.out, "postgres:18=b");
        VERIFY_CONTAINS(supplied.err, "The cluster's entry is clusters/production.");
        QVERIFY(!QFile::exists(m_repository->outside("XDG_CACHE_HOME")));
    }

    void whyAndGraphTakeACheckout()
    {
        const Finished why = run("why flux-system/checkout --repo clusters/production -o json");
        QCOMPARE(why.status, 1);
        QCOMPARE(QJsonDocument::fromJson(why.out)["causes"][0]["id"], "ConfigMap/flux-system/db-vars");
        const QJsonDocument graph = QJsonDocument::fromJson(run("graph --repo clusters/production -o json").out);
        QVERIFY(graph["edges"].toArray().contains(
            yaml("{from: Kustomization/flux-system/shop, to: Kustomization/flux-system/checkout, kind: dependsOn, "
                 "holdsUp: true}")));
        VERIFY_CONTAINS(run("graph --repo clusters/production -o svg").out, "traefik");
    }

    void aScreenshotOfACheckoutNeedsNoCluster()
    {
        const QString picture = m_repository->outside("picture.png");
        const Finished shot = run("--repo . --screenshot " + picture);
        QVERIFY2(shot.status == 0, qPrintable(shot.err));
        QVERIFY(contentsOf(picture).startsWith("\x89PNG"));
        QCOMPARE(run("--repo nowhere --screenshot " + picture).status, 2);
    }

    void diffComesInThreeFormsAndSetsTheStatusOnRequest()
    {
        mend();
        m_repository->commit();
        QCOMPARE(run("diff clusters/production --base main --exit-code").status, 0);
        m_repository->replace("apps/checkout/release.yaml", "2.7.3", "2.8.0");
        const QByteArray before = m_repository->fingerprint();
        const Finished text = run("diff clusters/production --base main");
        QCOMPARE(text.status, 0);
        VERIFY_CONTAINS(text.out, "+   registry.example.com/shop/checkout:2.8.0");
        QCOMPARE(run("diff clusters/production --base main --exit-code").status, 1);
        VERIFY_CONTAINS(run("diff clusters/production --base main -o markdown").out,
                        "### `flux-system/checkout` changed");
        const QJsonValue checkout = rowOf(run("diff clusters/production --base main -o json"), "checkout");
        QCOMPARE(checkout["objects"][0]["fields"][0]["path"], "spec.values.image.tag");
        QVERIFY(checkout["objects"][0]["release"].isUndefined());
        QCOMPARE(checkout["objects"][1]["fields"][0]["path"], "spec.template.spec.containers[name=web].image");
        QCOMPARE(checkout["objects"][1]["release"], "shop/checkout");
        QCOMPARE(checkout["impact"][1]["kind"], "restart");
        QCOMPARE(rowOf(run("render clusters/production --changed-since main -o json"), "shop")["message"], "unchanged");
        QCOMPARE(m_repository->fingerprint(), before);
    }

    void whatLacksItsSourceIsNeverStatusZero()
    {
        mend();
        m_repository->write("clusters/production/team.yaml",
                            kustomization("team", "./", "sourceRef: {kind: Bucket, name: team}")
                                + kustomization("paused", "./", "suspend: true")
                                + "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: Bucket\n"
                                  "metadata: {name: team, namespace: flux-system}\nspec: {bucketName: team}\n");
        m_repository->commit();
        writeFile(m_repository->outside("team/a.yaml"), configMap("a").toUtf8());
        const QString mapped = " --source Bucket/flux-system/team=" + m_repository->outside("team");
        for (const QString command :
             {"render .", "render . -o yaml", "diff . --base HEAD", "why team --repo .", "graph --repo . -o json"}) {
            const Finished skipped = run(command);
            VERIFY_CONTAINS(skipped.out + skipped.err, "Not rendered, for want of its source");
            QCOMPARE(skipped.status, 1);
            QCOMPARE(run(command + mapped).status, 0);
        }
        VERIFY_CONTAINS(run("diff . --base HEAD -o markdown").out, "1 Kustomization could not be rendered");
        QCOMPARE(run("render . --changed-since HEAD").status, 0);
        QCOMPARE(run("why paused --repo .").status, 0);
    }

    void aFolderAboveTheEntryStandsForIt()
    {
        mend();
        const Finished above = run("render clusters");
        VERIFY_CONTAINS(above.err, "The cluster's entry is clusters/production.");
        QCOMPARE(above.status, 0);

        m_repository = std::make_unique<FluxRepository>();
        m_repository->write("cluster/ks.yaml", kustomization("app", "./app"));
        m_repository->write("app/a.yaml", configMap("a"));
        m_repository->write("mkdocs.yml", "site_name: Fleet");
        const Finished top = run("render .");
        VERIFY_CONTAINS(top.err, "The cluster's entry is cluster.");
        QCOMPARE(top.status, 0);
    }

    void whatCannotBeDoneIsNamedWithStatusTwo_data()
    {
        QTest::addColumn<QString>("cause");
        QTest::newRow("render") << "Usage: pilothouse render ENTRY";
        QTest::newRow("render nowhere") << "The entry nowhere does not exist.";
        QTest::newRow("render apps/shop") << "No Flux Kustomization was found in apps/shop.";
        QTest::newRow("render . --var hunter2") << "Variable number 1 is not NAME=VALUE.";
        QTest::newRow("render . --source apps=../apps") << "is not KIND/NAMESPACE/NAME=FOLDER";
        QTest::newRow("render . --flux-version latest") << "is not a valid version for --flux-version";
        QTest::newRow("render . --changed-since nothing") << "Git cannot read \"nothing\"";
        QTest::newRow("diff . --base=--help") << "Git cannot read \"--help\"";
        QTest::newRow("diff .") << "Usage: pilothouse diff ENTRY (--base REF | --against ENTRY)";
        QTest::newRow("render . --mirror oci://a.example.com") << "is not a valid from=to for --mirror";
        QTest::newRow("render . --cluster-objects charts/web/values.yaml")
            << "values.yaml:1: This is no Kubernetes object";
        QTest::newRow("graph --root .") << "--root needs --repo.";
        QTest::newRow("why shopp --repo .") << "Did you mean shop?";
    }

    void whatCannotBeDoneIsNamedWithStatusTwo()
    {
        QFETCH(const QString, cause);
        const Finished finished = run(QTest::currentDataTag());
        VERIFY_CONTAINS(finished.err, cause);
        QCOMPARE(finished.status, 2);
    }

    void theTopOfARepositoryWithSeveralClustersListsThem()
    {
        m_repository->write("clusters/staging/sync.yaml", kustomization("flux-system", "./clusters/staging"));
        VERIFY_CONTAINS(run("render .").err, "Name one of them:\n  clusters/production\n  clusters/staging");
    }

    void aKillInMidBuildLeavesTheCheckoutAsItWasAndNoProcessBehind()
    {
        const QString started = m_repository->outside("started");
        m_repository->wrapKustomize("echo $$ >'" + started + "'; exec sleep 600");
        const QByteArray before = m_repository->fingerprint();
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH", m_repository->outside("bin"));
        environment.insert("TMPDIR", m_repository->outside(""));
        QProcess process;
        process.setProcessEnvironment(environment);
        process.start(PILOTHOUSE_PROGRAM, {"render", m_repository->path("clusters/production")});
        EVENTUALLY(contentsOf(started).endsWith('\n'));
        const QString status = "/proc/" + contentsOf(started).trimmed() + "/cmdline";
        EVENTUALLY(contentsOf(status).contains("sleep"));
        process.kill();
        QVERIFY(process.waitForFinished());
        QCOMPARE(m_repository->fingerprint(), before);
        EVENTUALLY(contentsOf(status).isEmpty());
    }

    void fluxsOwnExamplesRender_data()
    {
        QTest::addColumn<QString>("states");
        for (const QString cluster : {"staging", "production"}) {
            QTest::newRow(qPrintable("flux2-kustomize-helm-example/clusters/" + cluster)) << "ready ready ready ready";
            QTest::newRow(qPrintable("flux2-multi-tenancy/clusters/" + cluster))
                << "blocked ready ready blocked ready ready";
        }
    }

    void fluxsOwnExamplesRender()
    {
        QFETCH(const QString, states);
        const QString tag = QTest::currentDataTag();
        const QString examples = PILOTHOUSE_SOURCE_DIR "/../shared/data/flux/";
        if (!QFile::exists(examples))
            QSKIP("Flux's example repositories are not beside this checkout.");
        m_repository = std::make_unique<FluxRepository>();
        m_repository->copyIn(examples + tag.section('/', 0, 0));
        const Finished finished = run("render --offline -o json " + tag.section('/', 1));
        QStringList found;
        for (const QJsonValue row : QJsonDocument::fromJson(finished.out).array())
            found.append(row["state"].toString());
        QCOMPARE(found.join(' '), states);
    }
};

QTEST_GUILESS_MAIN(TestCheckoutCommands)
#include "tst_checkoutcommands.moc"
