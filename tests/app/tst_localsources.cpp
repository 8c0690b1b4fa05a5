#include "controllers/kustomizations/apply/sources/sourcespec.h"
#include "controllers/kustomizations/programs/git.h"
#include "tests/support/applyfixture.h"
#include "tests/support/podnetwork.h"

/// Which sources a checkout may stand in for, and which of its files each of them gets.
class TestLocalSources : public QObject
{
    Q_OBJECT

    ControlPlane m_plane{ControlPlane::Controllers::Real};
    std::unique_ptr<PodNetwork> m_artifacts;
    std::unique_ptr<ApplyFixture> m_it;

    const QString m_confirmed = "flux-system/app --yes";
    const QString m_ownAddress = "url: 'https://git.example.com/flux-system'";

    void setSource(const QString &spec, const QString &name = "flux-system")
    {
        m_plane.patch("-n flux-system gitrepository/" + name, "spec: {" + spec + '}');
    }

    /// Publishes another repository, whose folder "app" holds one ConfigMap.
    void publishOther(const QString &source, const QString &configMapName)
    {
        const FluxRepository other;
        other.write("app/objects.yaml", configMap(configMapName));
        other.commit();
        m_plane.apply(ApplyFixture::source(source));
        m_plane.publish(other.path(), source);
    }

    /// Makes app/vendor a submodule with one ConfigMap, and commits.
    void addSubmodule()
    {
        m_it->write("app/vendor/objects.yaml", configMap("vendored"));
        m_it->git("-C app/vendor init --quiet");
        m_it->git("-C app/vendor add --all");
        m_it->git("-C app/vendor commit --quiet --message Vendor");
        m_it->commit();
    }

    QString automaticallyUntil(const QString &sign)
    {
        return m_it->automaticallyUntil(sign, "--commit main" + m_it->repoFlag());
    }

private slots:
    void initTestCase()
    {
        m_plane.loadSample();
        m_artifacts = std::make_unique<PodNetwork>(m_plane.file({}));
    }

    void init()
    {
        m_plane.kubectl("delete gitrepositories --all -n flux-system");
        m_it = std::make_unique<ApplyFixture>(m_plane);
    }

    void oneRepositoryHasManyAddresses_data()
    {
        QTest::addColumn<QString>("address");
        QTest::addColumn<QString>("remote");
        QTest::addColumn<bool>("isSame");
        QTest::newRow("scp") << "ssh://git@github.com/org/repo" << "git@github.com:Org/repo.git" << true;
        QTest::newRow("port") << "https://github.com/org/repo/" << "ssh://git@ssh.github.com:443/org/repo" << true;
        QTest::newRow("Azure") << "https://org@dev.azure.com/org/project/_git/repo"
                               << "git@ssh.dev.azure.com:v3/org/project/repo" << true;
        QTest::newRow("Bitbucket") << "https://git.example.com/scm/ops/repo.git"
                                   << "ssh://git@git.example.com:7999/ops/repo.git" << true;
        QTest::newRow("owner") << "https://github.com/org/repo" << "https://github.com/other/repo" << false;
        QTest::newRow("host") << "https://github.com/org/repo" << "https://gitlab.com/org/repo" << false;
        QTest::newRow("longer") << "https://github.com/org/repo" << "https://github.com/org/repo-apps" << false;
    }

    void oneRepositoryHasManyAddresses()
    {
        QFETCH(QString, address);
        QFETCH(QString, remote);
        QTEST(Flux::isAmong(Flux::repositoryIdentity(address), {Flux::repositoryIdentity(remote)}), "isSame");
    }

    void anotherTeamsSourceIsNotTakenForTheCheckout()
    {
        publishOther("team", "theirs");
        m_it->define("app", configMap("ours"), "sourceRef: {kind: GitRepository, name: team}");
        m_it->define("own", configMap("own"), "dependsOn: [{name: app}]");
        m_it->commit();
        VERIFY_OUTCOME(m_it->fromArtifact("reconcile"), 0, "(ready");

        const QString why = "is git.example.com/team, but the checkout is a clone of git.example.com/flux-system";
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", m_confirmed), 2, why);
        VERIFY_OUTCOME(automaticallyUntil("flux-system/app ("), 0, why);
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "--all --yes"), 0, "flux-system/app is passed over.");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/own --with-dependencies --yes"), 0,
                       "app comes from the cluster's artifact.");
        QCOMPARE(m_it->inventory(), {"theirs"});
        QCOMPARE(m_it->inventory("own"), {"own"});
    }

    void aSourceThatOnlyTheClusterDefinesIsTheCheckoutByItsAddress()
    {
        m_plane.apply(ApplyFixture::source("team"));
        m_it->define("app", configMap("a"), "sourceRef: {kind: GitRepository, name: team}");
        m_it->commit();
        m_it->git("config url.git@git.example.com:.insteadOf work:");
        m_it->git("remote add second work:team.git");
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 0, "1 to create");

        setSource("ref: {branch: staging}", "team");
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 2, "follows another branch, staging");
        m_it->git("switch --quiet --create staging");
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 0, "1 to create");
    }

    void theBootstrapSourceMustBeARemoteOrBeOverridden()
    {
        m_it->define("app", configMap("a"));
        m_it->commit();
        setSource("url: 'ssh://git@git.example.com/other'");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2, "its source is git.example.com/other, but the checkout is");
        VERIFY_OUTCOME(automaticallyUntil("flux-system/app ("), 0, "may be another cluster's");
        QCOMPARE(m_it->writes(), QStringList());
        m_it->git("remote remove origin");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2, "the checkout has no remote");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --override app"), 0, "(ready");
    }

    void aSourceThatWeMayNotReadIsNotGuessedAt()
    {
        m_it->define("app", configMap("a"));
        m_plane.grant("viewer", "get,list,watch,create,patch",
                      "kustomizations,kustomizations/status,deployments,configmaps");
        writeFile(m_it->home.filePath("kubeconfig"), m_plane.kubeconfigFor("viewer"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2, "The checkout cannot be compared with GitRepository/");
        QCOMPARE(m_it->writes(), QStringList());
    }

    void anImageOrABucketIsTheCheckoutOnlyWhereTheUserSaysSo_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("spec");
        QTest::newRow("image") << "OCIRepository" << "url: 'oci://git.example.com/flux-system', ignore: x.yaml";
        QTest::newRow("bucket") << "Bucket" << "endpoint: s3.example.com, bucketName: b, prefix: app/o";
    }

    void anImageOrABucketIsTheCheckoutOnlyWhereTheUserSaysSo()
    {
        QFETCH(QString, kind);
        QFETCH(QString, spec);
        m_plane.apply(u"---\n{apiVersion: source.toolkit.fluxcd.io/v1, kind: %1, metadata: {name: packed, namespace: "
                      "flux-system}, spec: {interval: 1m, %2}}"_s.arg(kind, spec));
        m_it->define("app", configMap("a"), "sourceRef: {kind: " + kind + ", name: packed}");
        m_it->write("app/x.yaml", configMap("x"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2, "is not fetched from Git");
        const QString mapping = u" --source \"%1/flux-system/packed=%2\""_s.arg(kind, m_it->path());
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", m_confirmed + mapping), 0, "(ready");
        QCOMPARE(m_it->inventory(), {"a"});
    }

    void whatASourceIncludesIsAppliedAndNotPruned()
    {
        publishOther("shared", "included");
        setSource("include: [{repository: {name: shared}, fromPath: app, toPath: app/shared}]");
        m_it->define("app", configMap("a"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0,
                       "includes shared at ./app/shared, from the cluster's artifact");
        QCOMPARE(m_it->inventory(), QStringList({"a", "included"}));

        m_it->fill("app", configMap("b"));
        m_it->commit();
        VERIFY_OUTCOME(automaticallyUntil("The outcome is recorded"), 0, "delete ConfigMap/");
        QCOMPARE(m_it->inventory(), QStringList({"b", "included"}));

        m_it->write("app/shared/own.yaml", configMap("own"));
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 1, "includes shared at ./app/shared, which is taken");
        m_plane.kubectl("delete -n flux-system gitrepository/shared");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", m_confirmed), 1, "includes GitRepository/flux-system/shared");
        QCOMPARE(m_it->writes(), QStringList());
    }

    void theClustersSourceDecidesWhichFilesCount_data()
    {
        QTest::addColumn<QString>("spec");
        QTest::addColumn<QStringList>("applied");
        QTest::newRow("sparseCheckout") << "sparseCheckout: [./app/one]" << QStringList{"one"};
        QTest::newRow("ignore") << "ignore: /app/one/" << QStringList{"a", "two"};
        QTest::newRow("submodules") << "recurseSubmodules: true" << QStringList{"a", "one", "two", "vendored"};
        QTest::newRow("no submodules") << "interval: 2m" << QStringList{"a", "one", "two"};
    }

    void theClustersSourceDecidesWhichFilesCount()
    {
        QFETCH(QString, spec);
        setSource(spec);
        m_it->define("app", configMap("a"));
        m_it->write("app/one/objects.yaml", configMap("one"));
        m_it->write("app/two/objects.yaml", configMap("two"));
        addSubmodule();
        VERIFY_OUTCOME(automaticallyUntil("The outcome is recorded"), 0, "with nothing uncommitted");
        QTEST(m_it->inventory(), "applied");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready, nothing written)");
    }

    void aDefinitionThatTheClusterHasNotGotYetStopsItUnlessTheChainAppliesIt()
    {
        m_it->write("cluster/root.yaml", kustomization("root", "./cluster", "prune: true"));
        m_it->write("cluster/source.yaml", ApplyFixture::source("flux-system").replace("1m", "1m, ignore: x.yaml"));
        m_it->define("app", configMap("a"));
        m_it->write("app/x.yaml", configMap("x"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2,
                       "its source's ignore is x.yaml in the checkout, but not set");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "--all --override root"), 0, "flux-system/app (ready");
        QCOMPARE(m_it->inventory(), {"a"});
    }

    void aPinnedSourceGetsOnlyItsOwnCommit_data()
    {
        QTest::addColumn<QString>("ref");
        QTest::addColumn<QString>("revision");
        QTest::newRow("tag") << "tag: v1.0.0" << "v1.0.0@sha1:";
        QTest::newRow("name") << "name: refs/tags/v1.0.0" << "refs/tags/v1.0.0@sha1:";
        QTest::newRow("commit") << "commit: 'COMMIT'" << "sha1:";
        QTest::newRow("range") << "semver: 1.x" << "v1.0.0@sha1:";
    }

    void aPinnedSourceGetsOnlyItsOwnCommit()
    {
        QFETCH(QString, ref);
        QFETCH(QString, revision);
        m_it->define("app", configMap("released"));
        m_it->commit();
        m_it->git("tag --annotate --message Release v1.0.0");
        const QString released = m_it->head();
        setSource("ref: {" + ref.replace("COMMIT", released) + '}');
        if (ref.startsWith("semver")) {
            m_plane.publish(m_it->path(), "flux-system");
            m_plane.patch("-n flux-system gitrepository/flux-system --subresource=status",
                          "status: {observedGeneration: 2, artifact: {revision: '" + revision + released + "'}}");
        }
        m_it->fill("app", configMap("later"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2, "is pinned to ");
        m_it->commit();
        VERIFY_OUTCOME(automaticallyUntil("flux-system/app ("), 0, "is pinned to ");
        QCOMPARE(m_it->writes(), QStringList());

        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --commit v1.0.0"), 0, "(ready");
        QCOMPARE(m_it->inventory(), {"released"});
        QCOMPARE(m_it->status()["lastAppliedRevision"], revision + released);
    }

    void aSourceThatWantsSignaturesGetsOnlyWhatFluxHasVerified()
    {
        setSource("verify: {mode: HEAD, secretRef: {name: keys}}");
        m_it->define("app", configMap("a"));
        m_it->publish();
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 0, "1 to create");
        m_it->commit();
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 2, "takes only signed commits");
    }

    void aGeneratedArtifactIsTheCheckoutOnlyIfItsInputsAre()
    {
        m_plane.apply(ApplyFixture::source("team"));
        setSource(m_ownAddress, "team");
        m_it->write("cluster/generator.yaml", R"(---
{apiVersion: source.extensions.fluxcd.io/v1beta1, kind: ArtifactGenerator, metadata: {name: g, namespace: flux-system},
 spec: {sources: [{alias: repo, kind: GitRepository, name: team}],
        artifacts: [{name: made, copy: [{from: '@repo/parts/**', to: '@artifact/app/'}]}]}})");
        m_it->define("app", configMap("unused"), "sourceRef: {kind: ExternalArtifact, name: made}");
        m_it->write("parts/objects.yaml", configMap("part"));
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 0, "/part");
        setSource("url: 'https://git.example.com/team'", "team");
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 2, "is git.example.com/team, but the checkout is");
    }

    void aCommitBringsNothingThatIsUncommitted()
    {
        setSource("recurseSubmodules: true");
        m_it->define("app", configMap("a"));
        addSubmodule();
        m_it->write("app/vendor/objects.yaml", configMap("edited"));
        VERIFY_OUTCOME(m_it->fromCheckout("plan"), 0, "1 uncommitted file: app/vendor/objects.yaml");
        VERIFY_OUTCOME(automaticallyUntil("The outcome is recorded"), 0, "with nothing uncommitted");
        QCOMPARE(m_it->inventory(), QStringList({"a", "vendored"}));

        const FluxRepository mapped;
        mapped.write("app/objects.yaml", configMap("committed"));
        mapped.commit();
        mapped.write("app/objects.yaml", configMap("edited"));
        const QString mapping = " --source \"GitRepository/flux-system/flux-system=" + mapped.path() + '"';
        VERIFY_OUTCOME(m_it->fromCheckout("plan", "flux-system/app" + mapping), 0,
                       "1 uncommitted file: app/objects.yaml");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", m_confirmed + mapping + " --commit main"), 0, "(ready");
        QCOMPARE(m_it->inventory(), {"committed"});
    }

    void automaticModeOnACommitNeverTurnsToAnArtifact()
    {
        m_it->define("app", configMap("a"));
        m_it->write("cluster/notes.yaml", configMap("notes"));
        m_it->publish();
        m_it->git("rm --quiet cluster/app.yaml");
        m_it->commit();
        VERIFY_OUTCOME(automaticallyUntil("flux-system/app"), 0, "applies only the commit that it was given");
        QCOMPARE(m_it->writes(), QStringList());
    }

    void filesThatASparseWorkingTreeLeavesOutAreNotDeleted()
    {
        m_it->define("app", configMap("a"));
        m_it->write("app/far/objects.yaml", configMap("far"));
        m_it->commit();
        m_it->git("sparse-checkout set --no-cone /cluster/ /app/objects.yaml");
        QVERIFY(!QFile::exists(m_it->path("app/far/objects.yaml")));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "with nothing uncommitted");
        QCOMPARE(m_it->inventory(), QStringList({"a", "far"}));
    }
};

QTEST_GUILESS_MAIN(TestLocalSources)
#include "tst_localsources.moc"
