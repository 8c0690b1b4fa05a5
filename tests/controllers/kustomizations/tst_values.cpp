#include "controllers/kustomizations/releases/assignments.h"
#include "tests/support/charts.h"
#include "tests/support/mutation.h"

using namespace Flux;

/// What a release's chart is given, and where a fault in that is blamed.
class TestValues : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;

    /// \a spec starts at line 8 of app/release.yaml.
    Row release(const QString &spec, const QString &others = {})
    {
        m_repository->write("app/release.yaml", helmRelease("web", chartInCheckout() + spec));
        m_repository->write("app/others.yaml", others.isEmpty() ? configMap("unused") : others);
        return m_repository->renderedMaker();
    }

    static QString secret(const QString &name, const QString &data)
    {
        return u"---\n{apiVersion: v1, kind: Secret, metadata: {name: %1, namespace: apps}, stringData: {%2}}\n"_s.arg(
            name, data);
    }

    void setDefaults(const QString &values) { m_repository->write("charts/web/values.yaml", values); }

private slots:
    void init()
    {
        m_repository = std::make_unique<FluxRepository>();
        m_repository->write("cluster/app.yaml", kustomization("app", "./app"));
        writeChart(m_repository->path("charts/web"));
    }

    void aLaterValuesFromBeatsAnEarlierAndInlineValuesBeatBoth()
    {
        const Row web =
            release("valuesFrom: [{kind: ConfigMap, name: one}, {kind: ConfigMap, name: two, valuesKey: v}]\n"
                    "values: {m: {c: inline}}",
                    configMap("one", "values.yaml: 'm: {a: one, b: one, c: one}'", "apps")
                        + configMap("two", "v: 'm: {b: two, c: two}'", "apps"));
        QCOMPARE(valuesGivenTo(web), "{'m':{'a':'one','b':'two','c':'inline'}}");
    }

    void listsAreReplacedAndNullRemovesADefault()
    {
        setDefaults("{list: [1, 2], gone: {a: 1}, kept: 1}");
        QCOMPARE(valuesGivenTo(release("values: {list: [3], gone: null}")), "{'kept':1,'list':[3]}");
    }

    void aMissingObjectOrKeyFailsByNameUnlessOptional()
    {
        const Row noObject = release("valuesFrom:\n- {kind: Secret, name: db}");
        QCOMPARE(noObject.state, State::Failed);
        VERIFY_CONTAINS(noObject.message,
                        "app/release.yaml:9: Secret apps/db, which has its values, is not in the checkout.");
        VERIFY_CONTAINS(noObject.message, "--cluster-objects");
        QCOMPARE(m_repository->report.graph().causesOf(noObject.id).first().last().text(), "Secret/apps/db");
        QCOMPARE(m_repository->states(), "app=ready");

        const QString other = configMap("one", "other: x", "apps");
        VERIFY_CONTAINS(release("valuesFrom: [{kind: ConfigMap, name: one}]", other).message,
                        "ConfigMap apps/one has no key values.yaml");
        const QString optional =
            "valuesFrom: [{kind: ConfigMap, name: one, optional: true}, {kind: Secret, name: db, optional: true}]";
        QCOMPARE(valuesGivenTo(release(optional, other)), "{}");
        VERIFY_CONTAINS(release(optional, configMap("one", "values.yaml: '{'", "apps")).message, "is not valid YAML");
    }

    void whatOnlyAClusterHasCanBeSupplied()
    {
        const QString list = "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: ConfigMap, "
                             "metadata: {name: one, namespace: apps}, data: {values.yaml: 'a: 1'}}]}";
        m_repository->options.clusterObjects =
            readClusterObjects(writeFile(m_repository->outside("objects.yaml"), list.toUtf8())).value();
        const QString spec = "valuesFrom: [{kind: ConfigMap, name: one}]";
        QCOMPARE(valuesGivenTo(release(spec)), "{'a':1}");
        QCOMPARE(valuesGivenTo(release(spec, configMap("one", "values.yaml: 'a: 2'", "apps"))), "{'a':2}");
    }

    void aSecretThatAnExternalSecretMakesIsStoodInFor()
    {
        const Row web =
            release("valuesFrom: [{kind: Secret, name: db, valuesKey: url, targetPath: url}]",
                    "{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: e, namespace: apps}, "
                    "spec: {target: {name: db}}}");
        QCOMPARE(valuesGivenTo(web), "{'url':'..PLACEHOLDER_url..'}");
        VERIFY_CONTAINS(warningsOf(web), "Only a cluster has Secret apps/db, which ExternalSecret e makes.");
    }

    void valuesMayComeFromAKustomizationThatIsRenderedLater()
    {
        m_repository->write("cluster/late.yaml",
                            kustomization("late", "./late", "dependsOn: [{name: app}]\ntargetNamespace: apps"));
        m_repository->write("late/a.yaml", configMap("one", "values.yaml: 'a: 1'"));
        QCOMPARE(valuesGivenTo(release("valuesFrom: [{kind: ConfigMap, name: one, optional: true}]")), "{'a':1}");
        QCOMPARE(m_repository->chartCount, 1);
    }

    void targetPathTypesItsValueUnlessQuotedOrLiteral_data()
    {
        QTest::addColumn<QString>("written");
        QTest::addColumn<QString>("more");
        QTest::addColumn<QString>("given");
        QTest::newRow("a number") << "3" << "" << "3";
        QTest::newRow("in quotes") << R"("3")" << "" << "'3'";
        QTest::newRow("a list") << "{x,2}" << "" << "['x',2]";
        QTest::newRow("literal") << "{x,2}" << "literal: true" << "'{x,2}'";
    }

    void targetPathTypesItsValueUnlessQuotedOrLiteral()
    {
        QFETCH(QString, written);
        QFETCH(QString, more);
        QFETCH(QString, given);
        const Row web =
            release("valuesFrom: [{kind: ConfigMap, name: one, valuesKey: k, targetPath: a.b, " + more + "}]",
                    configMap("one", "k: '" + written + "'", "apps"));
        QCOMPARE(valuesGivenTo(web), "{'a':{'b':" + given + "}}");
    }

    void assignmentsAreReadAsHelmReadsThem()
    {
        const QStringList steps{".a", ".b", "[0]", "[2]", "\\.c"};
        const QStringList pieces{"x", "1", "0", "-", "true", "{", "}", ",", "\\,", "y=", " ", "é"};
        QRandomGenerator random(14);
        for (int i = 0; i < 40; ++i) {
            QString path = "k";
            QString value = pieces.at(random.bounded(pieces.size()));
            for (int count = random.bounded(4); count > 0; --count) {
                path += steps.at(random.bounded(steps.size()));
                value += pieces.at(random.bounded(pieces.size()));
            }
            const Finished helm =
                runToEnd("helm", {"template", m_repository->path("charts/web"), "--set", path + '=' + value});
            const Result<QList<Assignment>> ours = parseAssignments(path, value, false);
            QVERIFY2(ours.has_value() == (helm.status == 0), qPrintable(path + '=' + value + ' ' + helm.err));
            QJsonValue values;
            for (const Assignment &assignment : ours.value_or(QList<Assignment>()))
                values = withValueAt(values, assignment.path, assignment.value);
            if (ours)
                QCOMPARE(values.toObject(), yaml(yaml(helm.out)["data"].toObject()["values"].toString()));
        }
    }

    void aLiteralValueArrivesWhole()
    {
        QRandomGenerator random(15);
        for (int i = 0; i < 2000; ++i) {
            const QString text = randomText(random);
            const QList<Assignment> assignments = parseAssignments("a.b", text, true).value();
            QCOMPARE(assignments.size(), 1);
            QCOMPARE(assignments.first().value, text);
        }
    }

    void aClashWithTheInlineValuesIsDecidedAsInFluxAndReported_data()
    {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("earlier");
        QTest::addColumn<QString>("values");
        QTest::addColumn<QString>("given");
        QTest::newRow("at the top") << "a" << "{}" << "{a: inline}" << "{'a':'inline'}";
        QTest::newRow("in a map") << "m.a" << "{}" << "{m: {a: inline}}" << "{'m':{'a':'set'}}";
        QTest::newRow("in a touched map") << "m.a" << "{m: {}}" << "{m: {a: inline}}" << "{'m':{'a':'inline'}}";
        QTest::newRow("in a list") << "m.l[0].a" << "{m: {}}" << "{m: {l: [{a: inline}]}}"
                                   << "{'m':{'l':[{'a':'set'}]}}";
    }

    void aClashWithTheInlineValuesIsDecidedAsInFluxAndReported()
    {
        QFETCH(QString, path);
        QFETCH(QString, earlier);
        QFETCH(QString, values);
        QFETCH(QString, given);
        const Row web = release(
            "valuesFrom: [{kind: ConfigMap, name: one}, {kind: ConfigMap, name: one, valuesKey: k, targetPath: '" + path
                + "'}]\nvalues: " + values,
            configMap("one", "k: set, values.yaml: '" + earlier + "'", "apps"));
        QCOMPARE(valuesGivenTo(web), given);
        VERIFY_CONTAINS(warningsOf(web),
                        given.contains("set") ? "Flux takes this one." : "Flux takes the one in spec.values.");
    }

    void valuesFilesDiscardTheDefaultsUnlessListed()
    {
        setDefaults("{a: 1}");
        m_repository->write("prod.yaml", "{b: 2}");
        const auto with = [this](const QString &files) {
            m_repository->write("app/release.yaml", helmRelease("web", chartInCheckout("charts/web", files)));
            return m_repository->renderedMaker();
        };
        QCOMPARE(valuesGivenTo(with("valuesFiles: [prod.yaml]")), "{'b':2}");
        QCOMPARE(valuesGivenTo(with("valuesFiles: [charts/web/values.yaml, prod.yaml]")), "{'a':1,'b':2}");
        VERIFY_CONTAINS(with("valuesFiles: [prd.yaml]").message,
                        "app/release.yaml:7: The values file prd.yaml does not exist");
        QCOMPARE(valuesGivenTo(with("valuesFiles: [prd.yaml], ignoreMissingValuesFiles: true")), "{'a':1}");
    }

    void aValueThatTheSchemaRefusesIsBlamedWhereItIsWritten()
    {
        m_repository->write("charts/web/values.schema.json", R"({"properties": {"a": {"properties": {"b": {"items":
            {"additionalProperties": false, "properties": {"port": {"type": "integer"}}}}}}}})");
        const QString good = "a:\n  b:\n  - port: 1\n  - port: 2\n";
        const QString bad = QString(good).replace("2", "two");
        const QString inlineValues = "values:\n  " + QString(bad).replace("\n", "\n  ");
        QCOMPARE(release(inlineValues).message,
                 "app/release.yaml:12: The chart's schema refuses the value a.b[1].port: got string, want integer.");
        QCOMPARE(release(QString(inlineValues).replace("port: two", "prot: 2")).location.text(), "app/release.yaml:12");

        const QString from = "valuesFrom: [{kind: ConfigMap, name: one}]";
        const QString block =
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: one, namespace: apps}\ndata:\n  values.yaml: |\n    ";
        QCOMPARE(release(from, block + QString(bad).replace("\n", "\n    ")).location.text(), "app/others.yaml:9");

        m_repository->write("app/values.yaml", "# Generated from.\n" + bad);
        m_repository->write("app/kustomization.yaml",
                            "resources: [release.yaml]\ngeneratorOptions: {disableNameSuffixHash: true}\n"
                            "configMapGenerator: [{name: one, namespace: apps, files: [values.yaml]}]");
        QCOMPARE(release(from).location.text(), "app/values.yaml:5");

        m_repository->write("app/patch.yaml", "\n" + helmRelease("web", inlineValues));
        m_repository->write("app/kustomization.yaml", "resources: [release.yaml]\npatches: [{path: patch.yaml}]");
        QCOMPARE(release("values: {a: {b: []}}").location.text(), "app/patch.yaml:12");
    }

    void aFailedRequiredIsBlamedOnTheValuesAroundIt()
    {
        m_repository->write("charts/web/templates/b.yaml", "# {{ required \"name a host\" .Values.db.host }}");
        QCOMPARE(release("values:\n  other: 1\n  db:\n    port: 1").message,
                 "app/release.yaml:10: The chart refuses its values, in templates/b.yaml: name a host");
        const Row withoutMap = release("values:\n  other: 1");
        QCOMPARE(withoutMap.location.text(), "app/release.yaml:8");
        VERIFY_CONTAINS(withoutMap.message, ".Values.db.host");
    }

    void aSecretValueIsMaskedWhateverTheChartMakesOfIt()
    {
        m_repository->options.cacheFolder = m_repository->outside("cache");
        m_repository->write("charts/web/templates/b.yaml", R"(
{apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {
  cut: {{ .Values.word | trunc 5 | upper }}, sum: x{{ .Values.pin | add 1000 }}, plain: {{ .Values.plain }} }})");
        const QString spec = "valuesFrom: [{kind: Secret, name: db}]\nvalues: {plain: visible}";
        const Row web = release(spec, secret("db", "values.yaml: '{word: zebrafish, pin: 4711}'"));
        QCOMPARE(fieldOf(web, "data"), yaml("{cut: '***', sum: '***', plain: visible}"));
        QVERIFY(!everythingShownIn(m_repository->report).contains("zebra", Qt::CaseInsensitive));
        QCOMPARE(runToEnd("grep", {"-rsiq", "zebra", m_repository->outside("cache")}).status > 0, true);

        m_repository->options.showsSecrets = true;
        QCOMPARE(fieldOf(m_repository->renderedMaker(), "data.cut"), "ZEBRA");
    }

    void aSecretIsMaskedThoughTheChartRefusesOtherValues_data()
    {
        QTest::addColumn<QString>("guard");
        QTest::addColumn<QString>("plain");
        QTest::newRow("it names the mode") << "{{ if ne .Values.mode \"ha\" }}{{ fail \"no\" }}{{ end }}" << "visible";
        QTest::newRow("it makes less") << "{{ if eq .Values.mode \"ha\" }}" + configMap("more") + "{{ end }}"
                                       << "visible";
        QTest::newRow("it checks the password")
            << "{{ if not (hasPrefix \"z\" .Values.pw) }}{{ fail \"no\" }}{{ end }}" << "***";
    }

    void aSecretIsMaskedThoughTheChartRefusesOtherValues()
    {
        QFETCH(QString, guard);
        QFETCH(QString, plain);
        m_repository->write("charts/web/templates/told.yaml",
                            configMap("a", "a: {{ .Values.pw | b32enc }}, b: visible") + guard);
        const Row web =
            release("valuesFrom: [{kind: Secret, name: db}]", secret("db", "values.yaml: '{pw: zebrafish, mode: ha}'"));
        QCOMPARE(fieldOf(web, "data.a"), "***");
        QCOMPARE(fieldOf(web, "data.b"), plain);
    }

    void aSecretThatBecomesAKeyOrPartOfAnErrorIsMasked_data()
    {
        QTest::addColumn<QString>("password");
        QTest::addColumn<QString>("data");
        QTest::newRow("an alias") << "*zebrafish" << "a: {{ .Values.pw }}";
        QTest::newRow("a template") << "a{{zebrafish}}" << "a: {{ tpl .Values.pw . }}";
        QTest::newRow("a message") << "hsifarbez"
                                   << "a: {{ fail (.Values.pw | splitList \"\" | reverse | join \"\") }}";
        QTest::newRow("a key") << "zebrafish" << "{{ .Values.pw }}: a";
    }

    void aSecretThatBecomesAKeyOrPartOfAnErrorIsMasked()
    {
        QFETCH(QString, password);
        QFETCH(QString, data);
        m_repository->write("charts/web/templates/told.yaml", configMap("a", ' ' + data));
        release("valuesFrom: [{kind: Secret, name: db}]", secret("db", "values.yaml: 'pw: \"" + password + "\"'"));
        QVERIFY(!everythingShownIn(m_repository->report).contains("zebrafish"));
        m_repository->options.showsSecrets = true;
        VERIFY_CONTAINS(everythingShownIn(m_repository->render()), "zebrafish");
    }

    void aPlaceholderOfAVariableFailsNoRelease()
    {
        m_repository->write("cluster/app.yaml",
                            kustomization("app", "./app", "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}")
                                + secret("vars", "HOST: zebrafish, PORT: '50'").replace("apps", "flux-system"));
        m_repository->write(
            "charts/web/values.schema.json",
            "{\"properties\": {\"host\": {\"pattern\": \"^[a-z.]+$\"}, \"size\": {\"type\": \"integer\"}}}");
        QCOMPARE(valuesGivenTo(release("values:\n  host: a.${HOST}")), "{'host':'a...PLACEHOLDER_HOST..'}");
        VERIFY_CONTAINS(release("values:\n  host: a.${HOST}\n  size: big").message, "refuses the value size");

        m_repository->write("charts/web/templates/told.yaml", configMap("a", "a: x{{ div 100 (int .Values.port) }}"));
        QCOMPARE(fieldOf(release("values:\n  port: ${PORT}"), "data.a"), "***");
    }

    void anInlineValueThatEndsInASecretIsMaskedInTheRelease()
    {
        m_repository->write("charts/web/templates/told.yaml", secret("s", "a: {{ .Values.word }}"));
        QCOMPARE(release("values: {word: zebrafish}").state, State::Ready);
        QVERIFY(!everythingShownIn(m_repository->report).contains("zebrafish"));
    }

    void anIntegerFromATargetPathIsNoFloat()
    {
        m_repository->write("charts/web/templates/told.yaml", configMap("a", "a: {{ .Values.size | quote }}"));
        const Row web = release("valuesFrom: [{kind: ConfigMap, name: one, valuesKey: v, targetPath: size}]",
                                configMap("one", "v: '10485760'", "apps"));
        QCOMPARE(fieldOf(web, "data.a"), "10485760");
    }

    void valuesMayComeFromTheChartOfAReleaseThatLacksOptionalOnes()
    {
        writeChart(m_repository->path("charts/maker"));
        m_repository->write("charts/maker/templates/a.yaml", configMap("made", "values.yaml: 'a: 1'"));
        m_repository->write("cluster/other.yaml", kustomization("other", "./other"));
        m_repository->write("other/a.yaml",
                            helmRelease("maker", chartInCheckout("charts/maker")
                                                     + "valuesFrom: [{kind: Secret, name: none, optional: true}]"));
        QCOMPARE(valuesGivenTo(release("valuesFrom: [{kind: ConfigMap, name: made}]")), "{'a':1}");

        m_repository->commit();
        m_repository->replace("app/release.yaml", "valuesFrom", "values: {b: 2}\n  valuesFrom");
        m_repository->render("HEAD");
        QCOMPARE(valuesGivenTo(m_repository->maker("web")), "{'a':1,'b':2}");
    }

    void changedSinceTakesTheKustomizationThatPromisesASecret()
    {
        m_repository->write("cluster/other.yaml", kustomization("other", "./other"));
        m_repository->write(
            "other/a.yaml",
            "{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: db, namespace: apps}}");
        release("");
        m_repository->commit();
        m_repository->write("app/release.yaml",
                            helmRelease("web", chartInCheckout() + "valuesFrom: [{kind: Secret, name: db}]"));
        m_repository->render("HEAD");
        QCOMPARE(m_repository->maker("web").state, State::Ready);
    }

    void aChartsErrorQuotesNoSecret()
    {
        m_repository->write("charts/web/templates/b.yaml", R"({{ fail (printf "bad %s" .Values.word) }})");
        const Row web = release("valuesFrom: [{kind: Secret, name: db}]", secret("db", "values.yaml: 'word: zebra'"));
        VERIFY_CONTAINS(web.message, "bad ***");
    }

    void aSuppliedVariableThatIsSecretStaysSoInTheChart()
    {
        m_repository->write("cluster/app.yaml", kustomization("app", "./app", "postBuild: {}"));
        m_repository->options.supplied = {{"WORD", "zebra"}};
        const Row web = release("values:\n  word: ${WORD}",
                                "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  a: ${WORD}");
        QCOMPARE(web.state, State::Ready);
        QVERIFY(!everythingShownIn(m_repository->report).contains("zebra"));
    }
};

QTEST_GUILESS_MAIN(TestValues)
#include "tst_values.moc"
