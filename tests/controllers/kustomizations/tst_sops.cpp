#include "tests/support/charts.h"

using namespace Flux;

/// The real sops, with an age key that is made for the test.
class TestSops : public QObject
{
    Q_OBJECT

    QTemporaryDir m_home;
    QString m_recipient;
    std::unique_ptr<FluxRepository> m_repository;

    /// Without a \a pattern, all of it is encrypted.
    void writeEncrypted(const QString &path, const QString &text, const QString &pattern = {})
    {
        m_repository->write(path, text);
        QStringList arguments{"encrypt", "--in-place", "--age", m_recipient};
        if (!pattern.isEmpty())
            arguments << "--encrypted-regex" << pattern;
        mustRun("sops", arguments << m_repository->path(path));
    }

    void writeSecret(const QString &data = "word: zebrafish")
    {
        writeEncrypted("app/secret.yaml",
                       "apiVersion: v1\nkind: Secret\nmetadata: {name: s, namespace: a}\nstringData: {" + data + "}",
                       "^stringData$");
    }

    void loseKey() { qputenv("SOPS_AGE_KEY_FILE", m_home.filePath("none").toUtf8()); }

    /// What can be seen of a render that is not asked to show secrets, or found on disk after it.
    QString tracesOfRender()
    {
        m_repository->options.showsSecrets = false;
        m_repository->options.cacheFolder = m_repository->outside("cache");
        return everythingShownIn(m_repository->render())
               + runToEnd("grep", {"-rh", "", m_repository->outside("cache")}).out;
    }

private slots:
    void initTestCase()
    {
        qputenv("HOME", m_home.path().toUtf8());
        mustRun("age-keygen", {"-o", m_home.filePath("key")});
        m_recipient = mustRun("age-keygen", {"-y", m_home.filePath("key")}).trimmed();
    }

    void init()
    {
        qputenv("SOPS_AGE_KEY_FILE", m_home.filePath("key").toUtf8());
        m_repository = std::make_unique<FluxRepository>();
        m_repository->options.showsSecrets = true;
        m_repository->write("cluster/app.yaml",
                            kustomization("app", "./app", "decryption: {provider: sops}\ntargetNamespace: apps"));
    }

    void aSecretGivenAnotherNamespaceStillDecrypts()
    {
        writeSecret();
        const Row app = m_repository->rendered();
        QCOMPARE(fieldOf(app, "stringData.word"), "zebrafish");
        QCOMPARE(fieldOf(app, "metadata.namespace"), "apps");
        QVERIFY(!app.objects().first().hasPlaceholder);
        QVERIFY(!tracesOfRender().contains("zebrafish"));
    }

    void withoutAKeyNamesAndKeysAreStillKnown()
    {
        writeSecret();
        m_repository->write("app/z.yaml", configMap("rest"));
        loseKey();
        const Row app = m_repository->rendered();
        QCOMPARE(namesIn(app), QStringList({"s", "rest"}));
        QCOMPARE(fieldOf(app, "stringData.word"), "..PLACEHOLDER_word..");
        QVERIFY(app.objects().first().hasPlaceholder);
        // The key may be there for the next render.
        QVERIFY(!app.output->footprint);
    }

    void envsFilesAndPatchesAreDecryptedBeforeTheBuild()
    {
        writeEncrypted("app/db.env", "WORD=zebrafish\n");
        writeEncrypted("app/blob.bin", "pufferfish");
        writeEncrypted("app/patch.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {a: swordfish}",
                       "^data$");
        m_repository->write("app/c.yaml", configMap("c", "b: visible"));
        m_repository->write("app/kustomization.yaml",
                            "resources: [c.yaml]\npatches: [{path: patch.yaml}]\n"
                            "secretGenerator: [{name: s, envs: [db.env], files: [blob.bin]}]");
        const Row app = m_repository->rendered();
        QCOMPARE(fieldOf(app, "data"), yaml("{a: swordfish, b: visible}"));
        QCOMPARE(valuesOf(app.objects().last()), (TextMap{{"WORD", "zebrafish"}, {"blob.bin", "pufferfish"}}));
        QVERIFY(!app.objects().last().hasWrongName);
        const QString traces = tracesOfRender();
        VERIFY_CONTAINS(traces, "visible");
        QVERIFY2(!traces.contains("fish"), qPrintable(traces));
    }

    void decryptedValuesReachAChartAndNoOutput()
    {
        writeChart(m_repository->path("charts/web"));
        writeSecret("values.yaml: 'a: zebrafish'");
        writeEncrypted(
            "app/release.yaml",
            helmRelease("web", chartInCheckout() + "valuesFrom: [{kind: Secret, name: s}]\nvalues: {b: fish}"),
            "^values$");
        QCOMPARE(valuesGivenTo(m_repository->renderedMaker()), "{'a':'zebrafish','b':'fish'}");
        const QString traces = tracesOfRender();
        QVERIFY2(!traces.contains("fish"), qPrintable(traces));

        loseKey();
        const Row web = m_repository->renderedMaker();
        QCOMPARE(valuesGivenTo(web), "{'b':'..PLACEHOLDER_b..'}");
        VERIFY_CONTAINS(warningsOf(web), "Secret apps/s is encrypted, and you have no SOPS key for it.");
    }

    void aDecryptedConfigMapsVariablesAreSecretWhereverTheyGo()
    {
        writeEncrypted("app/vars.yaml", configMap("vars", "WORD: fish"), "^data$");
        m_repository->write(
            "cluster/user.yaml",
            kustomization("user", "./user", "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"));
        m_repository->replace("cluster/app.yaml", "targetNamespace: apps", "targetNamespace: flux-system");
        m_repository->write("user/a.yaml", configMap("a", "a: 'x${WORD}'"));
        QCOMPARE(fieldOf(m_repository->rendered("user"), "data.a"), "xfish");
        const QString traces = tracesOfRender();
        QVERIFY2(!traces.contains("fish"), qPrintable(traces));
    }

    void nothingIsDecryptedWhereFluxWouldNot()
    {
        writeSecret();
        m_repository->replace("app/secret.yaml", "name: s",
                              "name: s\n    annotations: {kustomize.toolkit.fluxcd.io/decrypt: disabled}");
        QCOMPARE(fieldOf(m_repository->rendered(), "stringData.word"), "..PLACEHOLDER_word..");
        writeSecret();
        m_repository->write("cluster/app.yaml", kustomization("app", "./app"));
        VERIFY_CONTAINS(m_repository->rendered().message, "has no spec.decryption");
    }

    void aKeyThatWasRenamedWithoutSopsFails()
    {
        writeSecret();
        m_repository->replace("app/secret.yaml", "word:", "other:");
        QCOMPARE(m_repository->rendered().message,
                 "app/secret.yaml:1: Secret s: sops cannot decrypt it. Was it edited without sops?");
    }

    void encryptingAgainIsNoChange()
    {
        m_repository->options.showsSecrets = false;
        writeSecret("word: zebrafish, other: one");
        m_repository->commit();
        writeSecret("word: zebrafish, other: two");
        const QList<FieldDiff> fields = m_repository->diff().kustomizations.first().objects.first().fields;
        QCOMPARE(fields.size(), 1);
        QCOMPARE(fields.first().path, "stringData.other");
        QCOMPARE(fields.first().after, "*** (after)");
    }

    void anInputOfASetStaysSecretInTheChartsOfItsReleases()
    {
        writeChart(m_repository->path("charts/web"));
        m_repository->write("charts/web/templates/told.yaml", configMap("a", "a: {{ .Values.word | b32enc }}"));
        const QString release =
            helmRelease("web", chartInCheckout() + "values:\n  word: << inputs.word | upper | trunc 5 >>");
        writeEncrypted("app/set.yaml",
                       "apiVersion: fluxcd.controlplane.io/v1\nkind: ResourceSet\nmetadata: {name: set}\nspec:\n  "
                       "inputs: [{word: zebrafish}]\n  resourcesTemplate: |\n    "
                           + QString(release).replace("\n", "\n    "),
                       "^word$");
        QVERIFY(!tracesOfRender().contains("ZEBRA"));
        QCOMPARE(fieldOf(m_repository->maker("web"), "data.a"), "***");
    }
};

QTEST_GUILESS_MAIN(TestSops)
#include "tst_sops.moc"
