#include "controllers/kustomizations/checkout/entries.h"
#include "controllers/kustomizations/programs/git.h"
#include "controllers/kustomizations/source/ignorerules.h"
#include "tests/support/fluxrepository.h"

#include <QRandomGenerator>

#include <fnmatch.h>

using namespace Flux;

namespace {

QString source(const QString &kind, const QString &name, const QString &spec)
{
    return u"---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: %1\nmetadata: {name: %2, namespace: flux-system}\n"
           "spec: {%3}\n"_s.arg(kind, name, spec);
}

QString generator(const QString &rules)
{
    return "---\napiVersion: source.extensions.fluxcd.io/v1beta1\nkind: ArtifactGenerator\n"
           "metadata: {name: split, namespace: flux-system}\n"
           "spec:\n  sources: [{alias: repo, kind: GitRepository, name: flux-system}]\n"
           "  artifacts:\n  - name: apps\n    copy: ["
           + rules + "]\n" + kustomization("app", "./", "sourceRef: {kind: ExternalArtifact, name: apps}");
}

QString randomOf(QRandomGenerator &random, const QString &pieces, int most)
{
    const QStringList all = pieces.split(' ');
    QString text;
    for (int count = random.bounded(1, most + 1); count > 0; --count)
        text += all.at(random.bounded(all.size()));
    return text;
}

QStringList entriesOf(const FluxRepository &repository)
{
    QStringList paths;
    for (const EntryFolder &entry : entriesOfferedBy(Checkout::open({repository.path()}).value()))
        paths.append(entry.path);
    return paths;
}

} // namespace

/// Which files a Kustomization gets: its source, that source's root, and what is ignored.
class TestSources : public QObject
{
    Q_OBJECT

private slots:
    void generatedGlobsAgreeWithTheCLibrary()
    {
        QRandomGenerator random(1);
        int matches = 0;
        for (int i = 0; i < 20'000; ++i) {
            const QString pattern = randomOf(random, "a b / * * ? [a-b] [^a] \\*", 5);
            const QString text = randomOf(random, "a b c / *", 5);
            const bool expected = fnmatch(qPrintable(pattern), qPrintable(text), 0) == 0;
            QVERIFY2(Glob(pattern).matches(text) == expected, qPrintable(pattern + " on " + text));
            matches += expected ? 1 : 0;
        }
        QCOMPARE_GT(matches, 1000);
        QVERIFY(!Glob(QString("*a").repeated(200) + "b").matches(QString("a").repeated(5000)));
    }

    void generatedIgnorePatternsAgreeWithGit()
    {
        const FluxRepository repository;
        const QStringList files{"a/a/b.y", "a/b", "a/c.y", "b/a/c/a", "b/b/a", "c", "c.y"};
        for (const QString &file : files)
            repository.write(file, "");
        QRandomGenerator random(2);
        int ignoredCount = 0;
        for (int i = 0; i < 150; ++i) {
            const QString pattern = randomOf(random, "/ a/ b/ */ **/", 1).mid(random.bounded(2) ? 3 : 0)
                                    + randomOf(random, "a/ b/ */", 1).mid(random.bounded(2) ? 3 : 0)
                                    + randomOf(random, "a b c *.y ? [ab] a/ b/", 1);
            repository.write(".gitignore", pattern);
            IgnoreRules rules;
            rules.add(pattern);
            QString ours;
            for (const QString &file : files)
                ours += rules.ignores(file, false) ? file + "\n" : "";
            QCOMPARE(pattern + "\n" + ours,
                     pattern + "\n" + runToEnd("git", QStringList{"check-ignore"} + files, repository.path()).out);
            ignoredCount += ours.count('\n');
        }
        QCOMPARE_GT(ignoredCount, 100);
    }

    void theLastPatternDecidesAndCanReachBelowAnExcludedFolder()
    {
        FluxRepository repository;
        repository.write("cluster/ks.yaml",
                         kustomization("app", "./app") + source("GitRepository", "flux-system", "ignore: d.yaml"));
        for (const QString name : {"a", "old/b", "old/c", "d", "inner/e", "inner/f"})
            repository.write("app/" + name + ".yaml", configMap(name.right(1)));
        repository.write(".sourceignore", "\uFEFFold/\r\n# a.yaml\r\n\r\n!c.yaml\r\ne.yaml\r\n");
        repository.write("app/inner/.sourceignore", "!e.yaml\n/f.yaml\na.yaml");
        repository.commit();
        repository.write(".gitignore", "a.yaml");
        QCOMPARE(namesIn(repository.rendered()), QStringList({"a", "e", "c"}));
    }

    void aFileThatIsListedButIgnoredFailsWithTheReason()
    {
        FluxRepository repository;
        repository.write("cluster/ks.yaml", kustomization("app", "./app"));
        repository.write("app/kustomization.yaml", "configMapGenerator:\n- {name: logo, files: [logo.png]}");
        repository.write("app/logo.png", "");
        VERIFY_CONTAINS(repository.rendered().message, "app/kustomization.yaml:2: logo.png is left out of the source");
    }

    void addressesOfOneRepositoryAreEqual()
    {
        for (const char *url : {"https://user:token@Example.com/shop/platform.git/",
                                "git@example.com:shop/platform.git", "ssh://git@example.com:2222/shop/platform"})
            QCOMPARE(repositoryIdentity(url), "example.com/shop/platform");
    }

    void anotherRepositoryIsFetchedUnlessItIsMappedOrIsARemote()
    {
        FluxRepository repository;
        repository.write("cluster/ks.yaml",
                         source("GitRepository", "team", "url: 'https://bot:hunter2@example.com/team'")
                             + kustomization("app", "./app", "sourceRef: {kind: GitRepository, name: team}")
                             + kustomization("after", "./app", "dependsOn: [{name: app}]"));
        repository.write("app/here.yaml", configMap("here"));
        VERIFY_CONTAINS(repository.rendered().message, "https://***@example.com/team");
        QCOMPARE(repository.states(), "after=ready app=blocked");

        writeFile(repository.outside("team/app/there.yaml"), configMap("there").toUtf8());
        repository.target.sourceFolders =
            parseSourceFolders({"GitRepository/flux-system/team=" + repository.outside("team")}).value();
        QCOMPARE(namesIn(repository.rendered()), {"there"});

        repository.target.sourceFolders.clear();
        repository.git("remote add upstream git@example.com:team.git");
        QCOMPARE(namesIn(repository.rendered()), {"here"});
    }

    void anotherBranchOfTheCheckoutIsFetched()
    {
        FluxRepository repository;
        repository.git("remote add origin https://example.com/fleet");
        repository.write("cluster/ks.yaml", kustomization("tenants", "./tenants") + kustomization("first", "./first"));
        repository.write("first/a.yaml", configMap("a"));
        repository.write("tenants/team.yaml",
                         source("GitRepository", "team", "url: 'https://example.com/fleet', ref: {branch: team}")
                             + kustomization("team", "./", "sourceRef: {kind: GitRepository, name: team}"));
        VERIFY_CONTAINS(repository.rendered("team").message, "Cannot fetch https://example.com/fleet.");
        repository.replace("tenants/team.yaml", "branch: team", "branch: main");
        QCOMPARE(repository.rendered("team").state, State::Ready);
        QVERIFY(!repository.row("first").parent);
    }

    void aSourceThatAppliesItsOwnDefinitionIsTheCheckout()
    {
        FluxRepository repository;
        repository.write("cluster/ks.yaml",
                         source("GitRepository", "home", "url: 'https://example.com/fork'")
                             + kustomization("app", "./cluster", "sourceRef: {kind: GitRepository, name: home}"));
        QCOMPARE(namesIn(repository.rendered()), QStringList({"home", "app"}));
    }

    void aSourceThatNothingDefinesFails_data()
    {
        QTest::addColumn<QString>("cause");
        QTest::newRow("kind: GitRepository, name: flux-sytem") << "Did you mean flux-system?";
        QTest::newRow("kind: OCIRepository, name: team") << "Did you mean GitRepository/flux-system/team?";
        QTest::newRow("kind: GitRepository, name: team, namespace: shop")
            << "Did you mean GitRepository/flux-system/team?";
        QTest::newRow("kind: Bucket, name: files") << "add --source Bucket/flux-system/files=FOLDER";
        QTest::newRow("kind: ExternalArtifact, name: apps") << "Nothing in the checkout defines it.";
    }

    void aSourceThatNothingDefinesFails()
    {
        QFETCH(const QString, cause);
        FluxRepository repository;
        repository.write("a/a.yaml", configMap("a"));
        repository.write("cluster/ks.yaml",
                         kustomization("app", "./a", u"sourceRef: {%1}"_s.arg(QTest::currentDataTag()))
                             + kustomization("next", "./a", "dependsOn: [{name: app}]")
                             + source("GitRepository", "team", "url: 'https://example.com/team'"));
        VERIFY_CONTAINS(repository.rendered().message, "cluster/ks.yaml:8: Its source ");
        VERIFY_CONTAINS(repository.row("app").message, cause);
        QCOMPARE(repository.states(), "app=failed next=blocked");
    }

    void aSourceThatABootstrapOrAnOperatorMakesIsTheCheckout()
    {
        FluxRepository repository;
        repository.write("a/a.yaml", configMap("a"));
        repository.write("cluster/ks.yaml",
                         kustomization("app", "./a", "sourceRef: {kind: OCIRepository, name: flux-system}"));
        QCOMPARE(namesIn(repository.rendered()), {"a"});
        repository.replace("cluster/ks.yaml", "name: flux-system", "name: fleet");
        QCOMPARE(repository.rendered().state, State::Failed);
        repository.write("setup/values.yaml", "instance: {sync: {kind: OCIRepository, name: fleet, path: cluster}}");
        QCOMPARE(namesIn(repository.rendered()), {"a"});
    }

    void whatGitIgnoresIsNotInTheSourceUnlessItIsCommitted()
    {
        FluxRepository repository;
        repository.write("cluster/ks.yaml", kustomization("app", "./app"));
        repository.write("app/a.yaml", configMap("a"));
        repository.write("app/local/b.yaml", configMap("b"));
        repository.write("app/.env", "A=1");
        repository.write(".gitignore", ".env\nlocal/");
        QCOMPARE(namesIn(repository.rendered()), {"a"});
        repository.write("app/kustomization.yaml", "configMapGenerator:\n- {name: a, envs: [.env]}");
        QCOMPARE(repository.rendered().message,
                 "app/kustomization.yaml:2: .env is ignored by Git, so Flux will never have it.");
        repository.git("add --force app/.env");
        QCOMPARE(fieldOf(repository.rendered(), "data.A"), "1");
        repository.write("cluster/ks.yaml", kustomization("app", "./app/local"));
        VERIFY_CONTAINS(repository.rendered().message, "./app/local is ignored by Git");
    }

    void aFolderThatGitIgnoresCanStillBeTheEntryOrAnotherSource()
    {
        FluxRepository repository;
        repository.write(".gitignore", "/scratch");
        repository.write("scratch/app/a.yaml", configMap("a"));
        repository.write("cluster/ks.yaml",
                         kustomization("app", "./app", "sourceRef: {kind: GitRepository, name: team}"));
        repository.target.sourceFolders =
            parseSourceFolders({"GitRepository/flux-system/team=" + repository.path("scratch")}).value();
        QCOMPARE(namesIn(repository.rendered()), {"a"});
        repository.write("scratch/cluster/ks.yaml", kustomization("app", "./app"));
        repository.target = {repository.path("scratch/cluster")};
        QCOMPARE(namesIn(repository.rendered()), {"a"});
    }

    void aBootstrapInADotFolderIsFoundAndAnArchivedOneIsNot()
    {
        FluxRepository repository;
        repository.write(".flux/prod/.system/sync.yaml", kustomization("flux-system", "./.flux/prod"));
        repository.write(".archive/clusters/old/sync.yaml", kustomization("flux-system", "./clusters/old"));
        repository.write(".flux/prod/apps.yaml", kustomization("app", "./app"));
        repository.write("app/a.yaml", configMap("a"));
        QCOMPARE(entriesOf(repository), {".flux/prod"});
        repository.target.entry = repository.path(".flux/prod");
        QCOMPARE(repository.rendered().parent.value_or(ObjectId()).name, "flux-system");
        QCOMPARE(repository.states(), "app=ready flux-system=ready");
    }

    void anArtifactGeneratorCopiesLikeCp_data()
    {
        QTest::addColumn<QString>("rules");
        QTest::addColumn<QString>("resources");
        QTest::addColumn<QString>("outcome");
        QTest::newRow("contents") << "{from: '@repo/apps/**', to: '@artifact/x/'}" << "x/a.yaml, x/sub/b.yaml" << "a b";
        QTest::newRow("folder") << "{from: '@repo/apps/sub/', to: '@artifact/x/'}" << "x/sub/b.yaml" << "b";
        QTest::newRow("glob") << "{from: '@repo/apps/*.yaml', to: '@artifact/'}" << "apps/a.yaml" << "a";
        QTest::newRow("renamed") << "{from: '@repo/apps/a.yaml', to: '@artifact/z.yaml'}" << "z.yaml" << "a";
        QTest::newRow("excluded") << "{from: '@repo/apps/**', to: '@artifact/', exclude: ['**/sub/**']}" << "sub/b.yaml"
                                  << "sub/b.yaml does not exist";
        QTest::newRow("merged") << "{from: '@repo/apps/a.yaml', to: '@artifact/'}, "
                                   "{from: '@repo/name.yaml', to: '@artifact/a.yaml', strategy: Merge}"
                                << "a.yaml" << "merged";
        QTest::newRow("no match") << "{from: '@repo/none/**', to: '@artifact/'}" << ""
                                  << "nothing in the source matches";
        QTest::newRow("escaping") << "{from: '@repo/apps/**', to: '@artifact/../'}" << ""
                                  << "must be inside @artifact/";
    }

    void anArtifactGeneratorCopiesLikeCp()
    {
        QFETCH(const QString, rules);
        QFETCH(const QString, resources);
        QFETCH(const QString, outcome);
        FluxRepository repository;
        repository.write("cluster/ks.yaml", generator(rules + ", {from: '@repo/top/**', to: '@artifact/'}"));
        repository.write("top/kustomization.yaml", "resources: [" + resources + "]");
        repository.write("apps/a.yaml", configMap("a"));
        repository.write("apps/sub/b.yaml", configMap("b"));
        repository.write("name.yaml", "metadata: {name: merged}");
        const Row app = repository.rendered();
        if (outcome.count(' ') > 1)
            VERIFY_CONTAINS(app.message, outcome);
        else
            QCOMPARE(namesIn(app).join(' '), outcome);
    }

    void aSubfolderThatIsPublishedAsTheSourceIsFound()
    {
        FluxRepository repository;
        repository.write("deploy/clusters/a/ks.yaml", kustomization("app", "./apps/shop"));
        repository.write("deploy/apps/shop/a.yaml", configMap("real"));
        repository.write("docs/apps/shop/a.yaml", configMap("example"));
        repository.target.entry = repository.path("deploy/clusters/a");
        QCOMPARE(namesIn(repository.rendered()), {"real"});
        VERIFY_CONTAINS(Checkout::open(repository.target)->rootNote(), "source root is taken to be deploy/");
        repository.target.root = repository.path("docs");
        QCOMPARE(namesIn(repository.rendered()), {"example"});
        QCOMPARE(Checkout::open(repository.target)->rootNote(), "");
    }

    void aDownloadWithNoGitFolderFindsItsTop()
    {
        FluxRepository repository;
        QDir(repository.path(".git")).removeRecursively();
        repository.write("app/a.yaml", configMap("a"));
        repository.write("cluster/ks.yaml", kustomization("app", "./app"));
        QCOMPARE(namesIn(repository.rendered()), {"a"});
        repository.write("cluster/ks.yaml", kustomization("app", "../app"));
        VERIFY_CONTAINS(repository.rendered().message, "leaves the source root");
    }

    void theTopOfARepositoryOffersItsClusters()
    {
        const FluxRepository repository;
        repository.write("clusters/one/ks.yaml", kustomization("apps", "./apps"));
        repository.write("clusters/two/ks.yaml", kustomization("apps", "./apps"));
        repository.write("apps/team/ks.yaml", kustomization("team", "./work"));
        QCOMPARE(entriesOf(repository), QStringList({"clusters/one", "clusters/two"}));

        repository.write("clusters/one/flux-system/sync.yaml", kustomization("flux-system", "./clusters/one"));
        repository.write("setup/instance.yaml", "kind: FluxInstance\nspec: {sync: {path: clusters/two}}");
        repository.write("setup/release.yaml",
                         "kind: HelmRelease\nspec: {values: {instance: {sync: {path: ./three}}}}");
        repository.write("setup/three/ks.yaml", kustomization("apps", "./apps"));
        QCOMPARE(entriesOf(repository), QStringList({"clusters/one", "clusters/two", "setup/three"}));
    }

    void readingACommitRunsNothingThatTheRepositoryConfigures()
    {
        FluxRepository repository;
        repository.write("cluster/ks.yaml", kustomization("app", "./app"));
        repository.write("app/a.yaml", configMap("a"));
        repository.commit();
        repository.write("app/a.yaml", configMap("b"));
        repository.write(".gitattributes", "* filter=trap");
        const QString trap = "touch " + repository.outside("ran");
        repository.write(".git/config",
                         contentsOf(repository.path(".git/config"))
                             + u"[filter \"trap\"]\nclean=%1\nsmudge=%1\n[core]\nfsmonitor=%1\n"_s.arg(trap));
        repository.render("HEAD");
        QCOMPARE(namesIn(repository.row("app")), {"b"});
        QVERIFY(!QFile::exists(repository.outside("ran")));
        repository.git("status");
        QVERIFY(QFile::exists(repository.outside("ran")));
    }
};

QTEST_GUILESS_MAIN(TestSources)
#include "tst_sources.moc"
