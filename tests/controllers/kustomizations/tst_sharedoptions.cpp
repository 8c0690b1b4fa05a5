#include "controllers/kustomizations/checkout/sharedoptions.h"
#include "controllers/kustomizations/postbuild/variablefile.h"
#include "tests/support/charts.h"
#include "tests/support/mutation.h"

using namespace Flux;

/// Variables in files, and the options that a repository holds.
class TestSharedOptions : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;

    QString valueWith(const QString &options)
    {
        m_repository->write(".pilothouse", options);
        const Row app = m_repository->rendered();
        return fieldOf(app, "data.k").toString(app.message) + warningsOf(app);
    }

    QString faultIn(const QString &options)
    {
        m_repository->write(".pilothouse", options);
        const Result<SharedOptions> read = SharedOptions::of(Checkout::open(m_repository->target).value());
        return read ? QString() : read.error().text();
    }

private slots:
    void init()
    {
        m_repository = std::make_unique<FluxRepository>();
        m_repository->write(
            "cluster/app.yaml",
            kustomization("app", "./app", "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"));
        m_repository->write("app/a.yaml", configMap("a", "k: 'x${A}'"));
    }

    void aFileOfVariablesMayBeSavedInAnyUsualWay_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("lines") << QByteArray("A=é b\nB=1");
        QTest::newRow("for a shell") << QByteArray("\xef\xbb\xbf# Mine\r\n\r\nexport A=\"é b\"\r\nB='1' # One\r\n");
        QTest::newRow("YAML") << QByteArray("---\nA: é b\nB: 1\n---\n");
        QTest::newRow("JSON") << QByteArray("{\"A\": \"é b\", \"B\": \"1\"}");
        QTest::newRow("a ConfigMap") << configMap("vars", "A: é b, B: '1'").toUtf8();
    }

    void aFileOfVariablesMayBeSavedInAnyUsualWay()
    {
        QFETCH(QByteArray, text);
        QCOMPARE(variablesIn(*fileHolding(text, "f")).value(), TextMap({{"A", "é b"}, {"B", "1"}}));
    }

    void aBadLineIsNamedAndNotQuoted()
    {
        const QString fault = variablesIn(*fileHolding("A=1\nhunter2\n", "f")).error().text();
        QVERIFY2(fault.startsWith("f:2: ") && !fault.contains("hunter2"), qPrintable(fault));
        QCOMPARE(variablesIn(*fileHolding("A: a\nV: 1.10\n", "f")).error().text(),
                 "f:2: The value of V is not text. Quote it.");
    }

    void anyLineOfTextInQuotesArrivesWhole()
    {
        QRandomGenerator random(15);
        for (int round = 0; round < 500; ++round) {
            const QString value = randomText(random).remove('\n').remove('\r').remove(QChar(0));
            QCOMPARE(variablesIn(*fileHolding(("A='" + value + "'\n").toUtf8(), "f")).value().value("A"), value);
        }
    }

    void variablesStandInForWhatIsAbsentAndFlagsBeatThem()
    {
        QCOMPARE(valueWith("variables: {A: shared}"), "xshared");
        QCOMPARE(valueWith("variables: {A: shared}\nclusters:\n  ./cluster: {variables: {A: own}}\n  app: {variables: "
                           "{A: other}}"),
                 "xown");
        m_repository->write("ci/vars.env", "A=filed");
        QCOMPARE(valueWith("variableFile: ci/vars.env"), "xfiled");
        m_repository->write("ci/objects.yaml", configMap("vars", "A: object", "flux-system"));
        QCOMPARE(valueWith("clusterObjects: ci/objects.yaml"), "xobject");

        m_repository->write("cluster/vars.yaml", configMap("vars", "A: real", "flux-system"));
        QCOMPARE(valueWith("variables: {A: shared}"), "xreal");
        m_repository->options.supplied = {{"A", "given"}};
        QCOMPARE(valueWith("variables: {A: shared}"), "xgiven");
    }

    void theVersionOfFluxCountsUnlessTheUserNamesOne()
    {
        m_repository->write("cluster/vars.yaml", configMap("vars", "B: b", "flux-system"));
        VERIFY_CONTAINS(valueWith("fluxVersion: '2.9'"), "post build failed");
        m_repository->options.profile.isStated = true;
        VERIFY_CONTAINS(valueWith("fluxVersion: '2.9'"), "expands to nothing");
    }

    void bothSidesOfADiffTakeTheWorkingTreesOptions()
    {
        m_repository->commit();
        m_repository->write(".pilothouse", "variables: {A: shared}");
        QVERIFY(m_repository->diff().kustomizations.isEmpty());
    }

    void aSourceMayBeAFolderOfTheCheckout()
    {
        m_repository->write("cluster/app.yaml",
                            kustomization("app", "./").replace("name: flux-system}", "name: team}"));
        QCOMPARE(valueWith("sources: {GitRepository/flux-system/team: app}"), "x${A}");
    }

    void aFaultIsNamedByItsLineAndNothingOutsideIsRead()
    {
        VERIFY_CONTAINS(faultIn("variables: {}\nmirror: a"), ".pilothouse:2: There is no option mirror.");
        VERIFY_CONTAINS(faultIn("kubeVersion: 1.30"), ".pilothouse:1: This must be a version of Kubernetes in quotes");
        VERIFY_CONTAINS(faultIn("clusters:\n  nowhere: {}"), ".pilothouse:2: nowhere is no folder");
        writeFile(m_repository->outside("vars.env"), "A=1");
        VERIFY_CONTAINS(faultIn("variableFile: ../vars.env"), "a file in the checkout");
        VERIFY_CONTAINS(faultIn("sources: {GitRepository/a/b: ..}"), "no folder of the checkout");
        QCOMPARE(faultIn("# Nothing yet\n"), "");
    }
};

QTEST_GUILESS_MAIN(TestSharedOptions)
#include "tst_sharedoptions.moc"
