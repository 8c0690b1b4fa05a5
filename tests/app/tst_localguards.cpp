#include "tests/support/applyfixture.h"
#include "tests/support/charts.h"

/// What a local apply refuses, hides and survives.
class TestLocalGuards : public QObject
{
    Q_OBJECT

    ControlPlane m_plane{ControlPlane::Controllers::Real};
    std::unique_ptr<ApplyFixture> m_it;

    QStringList configMapsInCluster()
    {
        const QString names = m_plane.kubectl("get cm -o jsonpath={..metadata.name} -n " + m_it->space);
        return names.split(' ', Qt::SkipEmptyParts);
    }

private slots:
    void initTestCase() { m_plane.loadSample(); }

    void init() { m_it = std::make_unique<ApplyFixture>(m_plane); }

    void anotherClustersCheckoutIsRefusedUnlessOverriddenByName_data()
    {
        QTest::addColumn<QString>("liveSpec");
        QTest::addColumn<QString>("objection");
        QTest::newRow("path") << "path: ./production"
                              << "its path is ./app in the checkout, but ./production in the cluster";
        QTest::newRow("prune") << "prune: false" << "its prune is on in the checkout, but off in the cluster";
        QTest::newRow("namespace") << "targetNamespace: other" << "its target namespace is";
        QTest::newRow("source") << "sourceRef: {name: platform}" << "its source is";
        QTest::newRow("variable") << "postBuild: {substitute: {REGION: eu}}" << "that the checkout's lacks: REGION";
        QTest::newRow("variables") << "postBuild: {substituteFrom: [{kind: Secret, name: s}]}" << "lacks: Secret s";
    }

    void anotherClustersCheckoutIsRefusedUnlessOverriddenByName()
    {
        QFETCH(QString, liveSpec);
        QFETCH(QString, objection);
        m_it->define("base", configMap("base"));
        m_it->define("app", configMap("a"), "dependsOn: [{name: base}]");
        m_plane.patch("-n flux-system kustomization/app", "spec: {" + liveSpec + '}');
        const QString chain = "flux-system/app --with-dependencies --yes";
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", chain), 2, objection);
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", chain + " --override base"), 2, "add --override app");
        QCOMPARE(m_plane.writes(), QStringList());
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", chain + " --override app"), 0, "Overridden for flux-system/app");
    }

    void aModifiedCheckoutIsNeverRecordedAsAGitRevision()
    {
        m_it->define("app", configMap("a"));
        m_it->write(".gitignore", "ignored.yaml\n");
        m_it->commit();
        m_it->write("app/ignored.yaml", configMap("ignored"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "with nothing uncommitted");
        QCOMPARE(configMapsInCluster(), {"a"});

        m_it->write("app/new.yaml", configMap("new"));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "1 uncommitted file: app/new.yaml");
        QVERIFY(m_it->status()["lastAppliedRevision"].toString().startsWith("local@sha256:"));
        QCOMPARE(configMapsInCluster(), QStringList({"a", "new"}));
    }

    void lineEndingsThatGitConvertedAreNotDeployed()
    {
        m_it->define("app", {});
        m_it->write("app/kustomization.yaml",
                    "configMapGenerator: [{name: a, files: [run.sh], options: {disableNameSuffixHash: true}}]");
        m_it->write("app/run.sh", "a\nb\n");
        m_it->commit();
        m_it->write("app/run.sh", "a\r\nb\r\n");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "with nothing uncommitted");
        QCOMPARE(m_it->live("cm/a").value("data")["run.sh"], "a\nb\n");
    }

    void aSubmoduleThatIsNotCheckedOutPrunesNothing()
    {
        m_it->define("app", configMap("a"));
        m_it->write("cluster/source.yaml",
                    ApplyFixture::source("flux-system").replace("1m", "1m, recurseSubmodules: true"));
        m_it->commit();
        m_it->git("update-index --add --cacheinfo 160000," + m_it->head() + ",app/vendor");
        m_it->git("commit --quiet --message Submodule");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 1, "The submodule app/vendor is not checked out");
    }

    void aSuspendedOneGetsItsArtifactOnlyByName()
    {
        m_it->define("app", configMap("a"), "suspend: true");
        VERIFY_OUTCOME(m_it->fromArtifact("reconcile"), 2, "It is suspended, and its artifact may undo");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "app is suspended, and is applied all the same.");
    }

    void aSecretValueThatIsNotTextIsRefused()
    {
        for (const char *value : {"0123", "{marker: a}"}) {
            m_it->define(
                "app", u"---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {pin: %1}}"_s.arg(value));
            VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 1, "stringData.pin is not text");
        }
    }

    void automaticModeAppliesAPinnedCommitAndNeverASavedFile()
    {
        m_it->define("app", configMap("a"));
        m_it->commit();
        m_it->write("app/saved.yaml", configMap("saved"));
        const QString command = "run kustomizations --local" + m_it->repoFlag();
        VERIFY_OUTCOME(Program(m_it->home, command, ApplyFixture::withTools()).outcome(), 2, "only with --commit");

        const QString pinned = m_it->head();
        Program program(m_it->home, command + " --commit main", ApplyFixture::withTools());
        EVENTUALLY_EQUAL(m_it->status()["lastAppliedRevision"], "main@sha1:" + pinned);
        m_it->commit();
        m_plane.kubectl("annotate -n flux-system kustomization/app reconcile.fluxcd.io/requestedAt=now");
        EVENTUALLY_EQUAL(m_it->status()["lastHandledReconcileAt"], "now");
        QCOMPARE(configMapsInCluster(), {"a"});
        program.terminate();
        VERIFY_OUTCOME(program.outcome(), 0, "commit " + pinned.left(7));
    }

    void pruningANamespaceListsWhatGoesWithItVolumesFirst()
    {
        m_it->define("app", configMap("a") + "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: x}\n");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");
        m_plane.apply(
            "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: " + m_it->space
            + "}, spec: {accessModes: [ReadWriteOnce], volumeName: disk, resources: {requests: {storage: 1Gi}}}}");
        m_it->fill("app", configMap("a"));
        VERIFY_OUTCOME(
            m_it->fromCheckout("reconcile"), 2,
            u"Namespace/%1 takes these along. PersistentVolume: disk. PersistentVolumeClaim: %1/data. ConfigMap: %1/a."_s
                .arg(m_it->space));

        m_it->commit();
        m_plane.forgetAudit();
        Program program(m_it->home, "run kustomizations --local --yes --commit main" + m_it->repoFlag(),
                        ApplyFixture::withTools());
        EVENTUALLY(program.printed().contains("leaves that deletion to a person"));
        program.terminate();
        VERIFY_OUTCOME(program.outcome(), 0, "flux-system/app (blocked)");
        QCOMPARE(m_plane.writes().filter("delete"), QStringList());
    }

    void aPlaceholderIsNeverAppliedAndAFailedRenderPrunesNothing()
    {
        m_it->define("app", configMap("a") + configMap("b") + sopsSecret("sealed", "KEY"),
                     "decryption: {provider: sops}");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2, "it is encrypted, and not in the cluster");
        QCOMPARE(m_it->condition("Ready"), "Unknown Progressing");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --continue-anyway"), 0,
                       "neither applied nor pruned: Secret/");
        QVERIFY(m_it->live("secret/sealed").isEmpty());
        QCOMPARE(m_it->inventory(), QStringList({"a", "b", "sealed"}));

        m_it->fill("app", configMap("a") + "---\nkind: [\n");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --yes"), 1, "app/objects.yaml");
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void withTheUsersKeyAnEncryptedSecretIsAppliedAndNeverShown()
    {
        const QString key = m_it->home.filePath(".config/sops/age/keys.txt");
        writeFile(key, mustRun("age-keygen", {}));
        m_it->define("app", "{apiVersion: v1, kind: Secret, metadata: {name: sealed}, stringData: {KEY: zebrafish}}",
                     "decryption: {provider: sops}");
        mustRun("sops", {"encrypt", "--in-place", "--age", mustRun("age-keygen", {"-y", key}).trimmed(),
                         "--encrypted-regex", "^stringData$", m_it->path("app/objects.yaml")});
        const QString planned = m_it->fromCheckout("plan");
        const QString applied = m_it->fromCheckout("reconcile");
        VERIFY_OUTCOME(applied, 0, "sealed");
        const QByteArray encoded = QByteArray("zebrafish").toBase64();
        QCOMPARE(m_it->live("secret/sealed")["data"].toObject().value("KEY").toString(), encoded);
        const QString traces = planned + applied + everythingUnder(m_it->home);
        QVERIFY(!traces.contains("zebrafish") && !traces.contains(encoded));
    }

    void aRemoteBaseIsAppliedOnlyOnceAllowed()
    {
        const FileServer server;
        writeFile(server.path("a.yaml"), configMap("far").toUtf8());
        m_it->define("app", {});
        m_it->write("app/kustomization.yaml", "resources: ['" + server.url() + "/a.yaml']");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2, "--allow-remote-bases");
        QCOMPARE(server.received.size(), 0);
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --allow-remote-bases"), 0, "far");
        QCOMPARE(m_it->inventory(), {"far"});
    }

    void secretValuesAreAppliedAndNeverShown()
    {
        const QString secret = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: %1}\nstringData:\n  KEY: %2\n";
        const QString objects = secret.arg("own", "marker-in-git") + secret.arg("copy", "${KEY}")
                                + configMap("a", "url: 'db:${KEY}@host', part: '${KEY:0:9}', plain: shown");
        m_it->define("app", objects, "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}");
        QString said;
        for (const QString value : {"marker-one", "marker-two"}) {
            m_plane.apply(secret.arg("vars, namespace: flux-system", value));
            said += m_it->fromCheckout("plan") + m_it->fromCheckout("plan", "flux-system/app -o json");
            said += m_it->fromCheckout("reconcile");
            QCOMPARE(m_it->live("cm/a").value("data")["url"], "db:" + value + "@host");
        }
        m_plane.apply(secret.arg("vars, namespace: flux-system", "marker-\"three"));
        m_it->fill("app", QString(objects).replace("url:", "address:"));
        said += m_it->fromCheckout("plan");
        m_it->fill("app", objects + configMap("b, labels: {invalid: '${KEY} !'}"));
        const QString refusal = m_it->fromCheckout("reconcile");
        VERIFY_OUTCOME(refusal, 1, "Invalid value");

        VERIFY_CONTAINS(said, "-> shown");
        said += refusal + everythingUnder(m_it->home);
        QVERIFY2(!said.contains("marker-") && !said.contains(QByteArray("marker").toBase64()), qPrintable(said));
    }

    void aCheckThatCannotBeEvaluatedStopsUnlessItIsWaived()
    {
        m_it->define(
            "app", configMap("a"),
            "wait: true\nhealthCheckExprs: [{apiVersion: v1, kind: ConfigMap, current: \"url('a').getHost() == ''\"}]");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 2, "add --continue-anyway");
        QCOMPARE(m_it->condition("Ready"), "Unknown Progressing");
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile", "flux-system/app --continue-anyway"), 0, "(ready");
        VERIFY_CONTAINS(everythingUnder(m_it->home), "Continued anyway");
    }

    void aKillAtAnyWriteLosesNoInventoryEntry()
    {
        const QString journal = m_it->home.filePath(".local/state/pilothouse/journal.jsonl");
        const QString command = "reconcile kustomizations flux-system/app --local --yes" + m_it->repoFlag();
        const auto generation = [](int number) {
            return configMap(u"a%1"_s.arg(number)) + configMap(u"b%1"_s.arg(number));
        };
        m_it->define("app", generation(0));
        // A journal that is longer than any staged file, so that the limit strikes only there.
        writeFile(journal, QByteArray(20'000, '\n'));
        VERIFY_OUTCOME(m_it->fromCheckout("reconcile"), 0, "(ready");

        // Each run wants other objects than the last, and dies a little later.
        int kills = 0;
        for (;; ++kills) {
            m_it->fill("app", generation(kills + 1));
            writeFile(journal, QByteArray(20'000, '\n'));
            const QString outcome =
                Program(m_it->home, command, ApplyFixture::withTools(20'000 + kills * 400L)).outcome();
            if (outcome.startsWith("0 "))
                break;
            QVERIFY2(outcome.startsWith("killed") && kills < 100, qPrintable(outcome));
            const QStringList inventory = m_it->inventory();
            for (const QString &name : configMapsInCluster())
                QVERIFY2(inventory.contains(name), qPrintable(name));
        }
        QCOMPARE_GE(kills, 10);
        QCOMPARE(configMapsInCluster(), QStringList({u"a%1"_s.arg(kills + 1), u"b%1"_s.arg(kills + 1)}));
        QCOMPARE(m_it->inventory(), configMapsInCluster());
    }

    void itsFlagsNeedEachOther()
    {
        const auto run = [this](const QString &arguments) {
            return Program(m_it->home, arguments, ApplyFixture::withTools()).outcome();
        };
        VERIFY_OUTCOME(run("reconcile kustomizations a/b" + m_it->repoFlag()), 2, "--repo needs --local");
        VERIFY_OUTCOME(run("plan seeds --local"), 2, "only with kustomizations");
        VERIFY_OUTCOME(run("plan kustomizations --local --commit main"), 2, "--repo");
        VERIFY_OUTCOME(run("plan kustomizations a/b --local"), 2, "Kustomization a/b was not found");
    }
};

QTEST_GUILESS_MAIN(TestLocalGuards)
#include "tst_localguards.moc"
