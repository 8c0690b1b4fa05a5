#include "tests/support/fluxrepository.h"

using namespace Flux;

/// Variables and secrets, on what the real kustomize prints.
class TestPostBuild : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;

    void write(const QString &path, const QString &text) { m_repository->write(path, text); }

    /// Renders a ConfigMap whose data.v, on line 5, is written as \a field.
    Row render(const QString &field, const QString &postBuild, const QString &metadata = {})
    {
        write("app/a.yaml",
              u"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, %1}\ndata:\n  v: %2\n"_s.arg(metadata, field));
        write("cluster/ks.yaml", kustomization("app", "./app", "postBuild: {" + postBuild + "}"));
        return m_repository->rendered();
    }

    QJsonValue valueOf(const QString &field, const QString &postBuild, const QString &metadata = {})
    {
        return fieldOf(render(field, postBuild, metadata), "data.v");
    }

private slots:
    void init() { m_repository = std::make_unique<FluxRepository>(); }

    void theAuthorsQuotesAreGoneBeforeSubstitution_data()
    {
        QTest::addColumn<QString>("field");
        QTest::addColumn<QString>("value");
        QTest::addColumn<QString>("json");
        const QList<std::array<QString, 3>> cases{
            {"\"${X}\"", "3", "3"},
            {"'${X}'", "true", "true"},
            {"${X}", "yes", "true"},
            {"${X}", "Off", "false"},
            {"${X}", "n", "false"},
            {"${X}", "~", "null"},
            {"\"${X}\"", "", "null"},
            {"!!str ${X}", "3", "3"},
            {"${X}", "010", "8"},
            {"${X}", "08", "8"},
            {"${X}", "0x1F", "31"},
            {"${X}", "1_000", "1000"},
            {"${X}", "1.10", "1.1"},
            {"${X}", "1e3", "1000"},
            {"${X}", "2024-01-02", "\"2024-01-02\""},
            {"${X}", "1:30", "\"1:30\""},
            {"${X}", "\"3\"", "\"3\""},
            {"${X}3${X}", "\"", "\"3\""},
            {"${X:=\"3\"}", "", "\"3\""},
            {"v${X}", "3", "\"v3\""},
            {"${X}", "{a: 1}", "{\"a\": 1}"},
            {"${X}", "[a, b]", "[\"a\", \"b\"]"},
            {"${X}", "a #b", "\"a\""},
            {"\"x: ${X}\"", "3", "\"x: 3\""},
            {"${X}", "a: b", ""},
            {"${X}", "*.x", ""},
            {"\"x: ${X}\"", "it's", ""},
            {"x # ${bad[@]}", "3", "\"x\""},
            {"|\n    ${X}", "3", "\"3\\n\""},
            {"|-\n    ${X}", "3", "3"},
        };
        for (const auto &[field, value, json] : cases)
            QTest::newRow(qPrintable(field + " with " + value)) << field << value << json;
    }

    void theAuthorsQuotesAreGoneBeforeSubstitution()
    {
        QFETCH(const QString, field);
        QFETCH(const QString, value);
        QFETCH(const QString, json);
        const Row app = render(field, "substitute: " + compactJson({{"X", value}}));
        if (json.isEmpty())
            VERIFY_CONTAINS(
                app.message,
                "app/a.yaml:5: post build failed for ConfigMap a: with the value of X it is no longer valid YAML");
        else
            QCOMPARE(fieldOf(app, "data.v"), QJsonDocument::fromJson("[" + json.toUtf8() + "]")[0]);
    }

    void anExpansionMaySpanAFold()
    {
        const QString words = QString("word ").repeated(30) + "end";
        QCOMPARE(valueOf("${U:=" + words + "}", "substitute: {X: x}"), words);
    }

    void inlineBeatsTheLastReferenceWhichBeatsTheFirst()
    {
        write("cluster/vars.yaml",
              configMap("first", "X: one", "flux-system") + configMap("second", "X: two", "flux-system"));
        const QString references = "substituteFrom: [{kind: ConfigMap, name: first}, {kind: ConfigMap, name: second}]";
        QCOMPARE(valueOf("${X}", references + ", substitute: {X: inline}"), "inline");
        const Row app = render("${X}", references);
        QCOMPARE(fieldOf(app, "data.v"), "two");
        QCOMPARE(app.variables().first().source, "ConfigMap second");
        QCOMPARE(app.variables().first().location.text(), "cluster/vars.yaml:10");
    }

    void lineFeedsAreDeletedAndEveryKeyMustBeAName()
    {
        QCOMPARE(valueOf("${X}", "substitute: {X: \"a\\nb\\n\"}"), "ab");
        VERIFY_CONTAINS(render("${X}", "substitute: {X: x, a-b: unused}").message, "'a-b' var name is invalid");
    }

    void withNoVariablesNothingRuns()
    {
        m_repository->options.profile.strict = true;
        const Row app = render("${U:=d} $${V}", "substitute: {}");
        QCOMPARE(fieldOf(app, "data.v"), "${U:=d} $${V}");
        QCOMPARE(app.variables().first().useName(), "notSubstituted");
        QCOMPARE(valueOf("${U:=d} $${V}", "substitute: {ANY: x}"), "d ${V}");
        m_repository->options.profile.version = QVersionNumber(2, 9);
        QCOMPARE(valueOf("${U:=d}", "substituteStrategy: Always"), "d");
    }

    void onlyTheExactWordDisabledLeavesAnObjectAlone()
    {
        const QString mark = "annotations: {kustomize.toolkit.fluxcd.io/substitute: %1}";
        QCOMPARE(valueOf("${A[@]}", "substitute: {A: a}", mark.arg("disabled")), "${A[@]}");
        VERIFY_CONTAINS(render("${A[@]}", "substitute: {A: a}", mark.arg("Disabled")).message,
                        "app/a.yaml:5: post build failed for ConfigMap a: missing closing brace, at ${A[");
    }

    void strictModeFollowsTheVersionOfFlux()
    {
        const QString some = "substitute: {A: a}";
        QCOMPARE(valueOf("x${U}", some), "x");
        m_repository->options.profile.strict = true;
        VERIFY_CONTAINS(render("x${U}", some).message, "variable not set (strict mode): \"U\"");
        QCOMPARE(valueOf("${U:=d}${U^^}", some), "d");
        m_repository->options.profile = {QVersionNumber(2, 9)};
        QCOMPARE(render("x${U^^}", some).state, State::Failed);
    }

    void twoObjectsMayNotCollapseIntoOne()
    {
        write("app/b.yaml", configMap("'${NAME}'"));
        VERIFY_CONTAINS(render("x", "substitute: {NAME: a}").message, "Two objects become ConfigMap a");
    }

    void unsetVariablesAndChangesOfTypeAreReported()
    {
        const Row app = render("'${COUNT}'\n  w: x${GONE}${OPTIONAL:=d}", "substitute: {COUNT: '3', SPARE: s}");
        QStringList uses;
        for (const Variable &variable : app.variables())
            uses.append(variable.name + "=" + variable.useName() + variable.typeChanges.join("").prepend(' '));
        QCOMPARE(uses, QStringList({"GONE=unset ", "OPTIONAL=defaulted ",
                                    "COUNT=substituted data.v of ConfigMap a becomes a number", "SPARE=unused "}));
        VERIFY_CONTAINS(warningsOf(app), "app/a.yaml:6: ${GONE} is not set");
        VERIFY_CONTAINS(warningsOf(app), "app/a.yaml:5: With ${COUNT}, data.v of ConfigMap a becomes a number");
    }

    void aSopsSecretGivesPlaceholdersThatMustNotBeApplied()
    {
        write("cluster/secret.yaml", sopsSecret("vault", "DOMAIN"));
        write("app/b.yaml", configMap("b"));
        for (const bool shows : {false, true}) {
            m_repository->options.showsSecrets = shows;
            const Row app = render("${DOMAIN} ${DOMAIN,,}", "substituteFrom: [{kind: Secret, name: vault}]");
            QCOMPARE(fieldOf(app, "data.v"), "..PLACEHOLDER_DOMAIN.. ..placeholder_domain..");
            QVERIFY(app.objects().first().hasPlaceholder);
            QVERIFY(!app.objects().last().hasPlaceholder);
        }
    }

    void aSopsSecretNeedsDecryption()
    {
        write("app/a.yaml", sopsSecret("vault", "A"));
        write("cluster/ks.yaml", kustomization("app", "./app"));
        VERIFY_CONTAINS(m_repository->rendered().message,
                        "Secret vault is SOPS encrypted, and Kustomization app has no spec.decryption");
        write("cluster/ks.yaml", kustomization("app", "./app", "decryption: {provider: sops}"));
        QCOMPARE(m_repository->rendered().state, State::Ready);
    }

    void aLabelThatIsNoStringFails()
    {
        const Row app = render("x", "substitute: {N: '3'}", "labels: {size: '${N}'}");
        QCOMPARE(app.state, State::Failed);
        VERIFY_CONTAINS(app.message, "app/a.yaml:3: In the labels of ConfigMap a, size is a number");
    }

    void aFailedBuildKeepsItsCauseFileAndLineButNoSecret_data()
    {
        QTest::addColumn<QString>("buildFile");
        QTest::addColumn<QString>("objects");
        QTest::addColumn<QByteArray>("environment");
        QTest::addColumn<QString>("expected");
        const QString release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n"
                                "  values:\n    password: hunter2\n    tcp: {%1}\n";
        const QString secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {k: hunter2}\n";
        const QString generator = "secretGenerator: [{name: g, envs: [x.env]}]";
        const QByteArray utf16 =
            QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(u"A=hunter2\n");
        const QByteArray none;
        QTest::newRow("number as key")
            << "" << release.arg("9000: default/svc:80") << none
            << "app/a.yaml:7: kustomize build failed: the key 9000 in HelmRelease a is not a string";
        QTest::newRow("infinity") << "" << release.arg("a: .inf") << none
                                  << "app/a.yaml:7: kustomize build failed: a number in HelmRelease a is infinite";
        QTest::newRow("UTF-16") << generator << secret << utf16
                                << "app/x.env:1: kustomize build failed: x.env is saved as UTF-16";
        QTest::newRow("Latin-1") << generator << secret << QByteArray("B=1\nA=hunter2\xe9\n")
                                 << "app/x.env:2: kustomize build failed: x.env has invalid UTF-8";
        QTest::newRow("literal") << "secretGenerator: [{name: g, literals: [hunter2]}]" << secret << none
                                 << "invalid literal source …, expected key=value";
        QTest::newRow("no base") << "secretGenerator: [{name: g, behavior: merge, literals: [a=hunter2]}]" << secret
                                 << none
                                 << "app/kustomization.yaml:2: kustomize build failed: id Secret g does not exist";
        QTest::newRow("no patch") << "patches: [{patch: 'stringData: {k: hunter2x}'}]" << secret << none
                                  << "app/kustomization.yaml:2: kustomize build failed: trouble configuring builtin "
                                     "PatchTransformer: unable to parse SM or JSON patch from …";
        QTest::newRow("wrong kind")
            << "patches: [{patch: '{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: [hunter2x]}'}]"
            << secret << none << "expected MappingNode but got SequenceNode";
    }

    void aFailedBuildKeepsItsCauseFileAndLineButNoSecret()
    {
        QFETCH(const QString, buildFile);
        QFETCH(const QString, objects);
        QFETCH(const QByteArray, environment);
        QFETCH(const QString, expected);
        write("cluster/ks.yaml", kustomization("app", "./app"));
        write("app/kustomization.yaml", "resources: [a.yaml]\n" + buildFile);
        write("app/a.yaml", objects);
        writeFile(m_repository->path("app/x.env"), environment);
        const QString message = m_repository->rendered().message;
        VERIFY_CONTAINS(message, expected);
        QVERIFY2(!message.contains("hunter") && !message.contains("104"), qPrintable(message));
    }

    void anAbsentSecretIsAWarningOnlyWhereAVariableIsLeftUnset()
    {
        const QString sources =
            "substituteFrom: [{kind: Secret, name: vault}, {kind: ConfigMap, name: spare, optional: true}]";
        QCOMPARE(warningsOf(render("plain", sources)), "");
        const Row app = render("x${TOKEN}", sources);
        QCOMPARE(app.state, State::Ready);
        QCOMPARE(app.warnings.size(), 1);
        VERIFY_CONTAINS(warningsOf(app), "If it is in Secret vault, which is not in the checkout");
    }

    void aSecretsValuesAreWipedUnlessAskedFor()
    {
        const QString encryptedFile =
            QByteArray("a: ENC[AES256_GCM,data:x]\nsops:\n  mac: ENC[AES256_GCM,data:y]\n").toBase64();
        write("app/0.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: s, namespace: flux-system}\n"
                            "stringData: {A: hunter2}\ndata: {B: aHVudGVyMg==, FILE: "
                                + encryptedFile + "}");
        const auto encoded = [](const QByteArray &key) {
            return QString(QByteArray("..PLACEHOLDER_" + key + "..").toBase64());
        };
        const QString postBuild = "substituteFrom: [{kind: Secret, name: s}]";
        Row app = render("${A} ${B}", postBuild);
        QCOMPARE(fieldOf(app, "stringData.A"), "..PLACEHOLDER_A..");
        QCOMPARE(fieldOf(app, "data.B"), encoded("B"));
        QCOMPARE(app.objects().last().json.value("data")["v"], "..PLACEHOLDER_A.. ..PLACEHOLDER_B..");

        m_repository->options.showsSecrets = true;
        app = render("${A} ${B}", postBuild);
        QCOMPARE(app.objects().last().json.value("data")["v"], "hunter2 hunter2");
        QCOMPARE(fieldOf(app, "data.FILE"), encoded("FILE"));
    }

    void suppliedVariablesStandInForAClustersOwn()
    {
        const QString postBuild = "substituteFrom: [{kind: ConfigMap, name: outputs}], substitute: {FIXED: inline}";
        m_repository->options.supplied = {{"ZONE", "north"}, {"FIXED", "supplied"}};
        const Row app = render("${ZONE} ${FIXED}", postBuild);
        QCOMPARE(fieldOf(app, "data.v"), "north inline");
        VERIFY_CONTAINS(warningsOf(app), "The supplied variables stand in for it");
        VERIFY_CONTAINS(render("${ZONE} ${OTHER}", postBuild).message, "substitute from 'ConfigMap/outputs' error");
    }
};

QTEST_GUILESS_MAIN(TestPostBuild)
#include "tst_postbuild.moc"
