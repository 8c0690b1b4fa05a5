#include "tests/support/charts.h"

using namespace Flux;

/// What helm-controller would make of a HelmRelease whose chart is in the checkout.
class TestReleases : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;

    Row release(const QString &spec = {}, const QString &name = "web")
    {
        m_repository->write("app/release.yaml", helmRelease(name, chartInCheckout() + spec));
        return m_repository->renderedMaker(name);
    }

    void addTemplate(const QString &text, const QString &chart = "web")
    {
        m_repository->write("charts/" + chart + "/templates/a.yaml", text);
    }

    void addRelease(const QString &name, const QString &folder = "app", const QString &more = {})
    {
        writeChart(m_repository->path("charts/" + name));
        m_repository->write(folder + '/' + name + ".yaml", helmRelease(name, chartInCheckout("charts/" + name) + more));
    }

    static QJsonObject objectOf(const Row &row, const QString &name)
    {
        for (const RenderedObject &object : row.objects()) {
            if (object.id.name == name)
                return object.json;
        }
        return {{"why", row.message}};
    }

    static QString crd(const QString &kind)
    {
        return u"---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: %1}\n"
               "spec: {group: example.com, names: {kind: %1}, versions: [{name: v1, served: true}]}\n"_s.arg(kind);
    }

private slots:
    void init()
    {
        m_repository = std::make_unique<FluxRepository>();
        m_repository->write("cluster/app.yaml", kustomization("app", "./app"));
        writeChart(m_repository->path("charts/web"));
    }

    void theObjectsAreHelmsWithOnlyFluxsLabelsAdded()
    {
        m_repository->copyIn(PILOTHOUSE_SOURCE_DIR "/resources/sandbox/repository");
        QFile::remove(m_repository->path("charts/web/templates/told.yaml"));
        QMap<ObjectId, QJsonObject> expected;
        const QByteArray printed =
            mustRun("helm", {"template", "web", "charts/web", "--set=image.repository=a"}, m_repository->path());
        for (Manifest object : fileHolding(printed, {})->manifests()) {
            addToMetadata(object.json, "labels",
                          {{"helm.toolkit.fluxcd.io/name", "web"}, {"helm.toolkit.fluxcd.io/namespace", "apps"}});
            expected.insert({object.id.type, "apps", object.id.name}, object.json);
        }
        QMap<ObjectId, QJsonObject> rendered;
        for (const RenderedObject &object : release("values: {image: {repository: a}}").objects())
            rendered.insert(object.id, object.json);
        QCOMPARE(expected.size(), 3);
        QCOMPARE(rendered, expected);
    }

    void aTargetNamespaceGoesIntoTheNameAndNotIntoTheStorage()
    {
        const Row web = release("targetNamespace: shop");
        QCOMPARE(toldBy(web, "release"), "shop-web");
        QCOMPARE(toldBy(web, "namespace"), "shop");
        QCOMPARE(valueOf(web.installation).storageNamespace, "apps");
        QCOMPARE(toldBy(release("targetNamespace: shop\nreleaseName: own"), "release"), "own");
    }

    void onlyANameOfMoreThan53CharactersIsShortened()
    {
        const QString name(53, 'a');
        QCOMPARE(toldBy(release({}, name), "release"), name);
        const QString sum = QCryptographicHash::hash(name.toUtf8() + 'a', QCryptographicHash::Sha256).toHex();
        QCOMPARE(toldBy(release({}, name + 'a'), "release"), name.first(40) + '-' + sum.first(12));
    }

    void aNameThatLooksLikeAFlagStaysAName()
    {
        VERIFY_CONTAINS(release("releaseName: --help").message, "release name");
    }

    void bothOrNeitherOfChartAndChartRefFails()
    {
        QCOMPARE(release("chartRef: {kind: OCIRepository, name: a}").message,
                 "app/release.yaml:8: A HelmRelease needs either chart or chartRef, and not both.");
        m_repository->write("app/release.yaml", helmRelease("web", "interval: 1h"));
        VERIFY_CONTAINS(m_repository->renderedMaker().message, "either chart or chartRef");
    }

    void aMissingChartOrSourceIsBlamedOnItsLine()
    {
        m_repository->write("app/release.yaml", helmRelease("web", chartInCheckout("charts/webb")));
        QCOMPARE(m_repository->renderedMaker().message,
                 "app/release.yaml:7: The chart charts/webb does not exist (did you mean web?).");
        m_repository->write("app/release.yaml", helmRelease("web", "chartRef: {kind: OCIRepository, name: none}"));
        VERIFY_CONTAINS(m_repository->renderedMaker().message,
                        "app/release.yaml:7: Its source OCIRepository/apps/none was not found.");
    }

    void aBrokenTemplateInTheCheckoutIsBlamedItself()
    {
        addTemplate("\n\n{{ nonsense }}");
        QCOMPARE(release().location.text(), "charts/web/templates/a.yaml:3");
    }

    void aHelmChartAndItsLocalDependencyAreFollowed()
    {
        writeChart(m_repository->path("charts/part"));
        m_repository->replace("charts/web/Chart.yaml", "name: web",
                              "name: web\ndependencies: [{name: part, version: 1.0.0, repository: 'file://../part'}]");
        m_repository->write("app/release.yaml",
                            helmRelease("web", "chartRef: {kind: HelmChart, name: c, namespace: flux-system}")
                                + fluxSource("HelmChart", "c",
                                             "{chart: charts/web, sourceRef: {kind: GitRepository, name: flux-system}}")
                                      .replace("namespace: apps", "namespace: flux-system"));
        QCOMPARE(namesIn(m_repository->renderedMaker()), QStringList({"web-part", "web-web"}));
    }

    void postRenderersRunInOrderAndOriginLabelsWinAtTheTopOnly()
    {
        addTemplate("{apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {template: {spec: {containers: "
                    "[{name: c, image: one}]}}}}");
        const Row web = release(R"(postRenderers:
- kustomize: {images: [{name: one, newName: two}]}
- kustomize:
    images: [{name: two, newTag: v3}]
    patches: [{target: {kind: Deployment}, patch: '- {op: add, path: /spec/replicas, value: 4}'}]
commonMetadata: {labels: {team: a, helm.toolkit.fluxcd.io/name: other}})");
        QCOMPARE(objectOf(web, "d"), yaml(R"({apiVersion: apps/v1, kind: Deployment, metadata: {name: d, labels:
            {team: a, helm.toolkit.fluxcd.io/name: web, helm.toolkit.fluxcd.io/namespace: apps}},
            spec: {replicas: 4, template: {spec: {containers: [{name: c, image: 'two:v3'}]}}}})"));
    }

    void aPostRenderersFaultIsBlamedOnItsPatch()
    {
        const Row web = release("postRenderers:\n- kustomize:\n    patches:\n    - patch: '{apiVersion: v1, kind: "
                                "Service, metadata: {name: none}}'");
        VERIFY_CONTAINS(web.message, "app/release.yaml:11: A post-renderer failed.");
    }

    void hooksArePatchedUnderFlux29AndNotUnder28()
    {
        addTemplate(
            "{apiVersion: v1, kind: Pod, metadata: {name: hook, annotations: {helm.sh/hook: pre-install}}}\n---\n"
            "{apiVersion: v1, kind: Pod, metadata: {name: test, annotations: {helm.sh/hook: test}}}");
        const QString patch = "postRenderers: [{kustomize: {patches: [{target: {kind: Pod}, patch: '- {op: add, path: "
                              "/spec, value: {}}'}]}}]";
        m_repository->options.profile.version = {2, 8, 8};
        QCOMPARE(objectOf(release(patch), "hook").keys(), QStringList({"apiVersion", "kind", "metadata"}));
        m_repository->options.profile.version = {2, 9};
        QVERIFY(objectOf(release(patch), "hook").contains("spec"));
        QVERIFY(!objectOf(release(patch + "\npostRenderStrategy: nohooks"), "hook").contains("spec"));

        QCOMPARE(namesIn(release()), QStringList({"web-web", "hook"}));
        QCOMPARE(namesIn(release("test: {enable: true}")), QStringList({"web-web", "hook", "test"}));
        QCOMPARE(namesIn(release("install: {disableHooks: true}")), {"web-web"});
    }

    void skippingCrdsOmitsTheirFolderAndKeepsTemplatedOnes()
    {
        m_repository->write("charts/web/crds/all.yaml", crd("One") + crd("Two") + configMap("stray"));
        addTemplate(crd("Templated"));
        QCOMPARE(namesIn(release()), QStringList({"One", "Two", "web-web", "Templated"}));
        QCOMPARE(namesIn(release("install: {crds: Skip}")), QStringList({"web-web", "Templated"}));
    }

    void aChartIsToldOfTheApisThatTheRepositoryShows()
    {
        addTemplate(R"(
{{- range list "example.com/v1/Widget" "used.example.org/v2" "extra.example.net/v1" "policy/v1/PodDisruptionBudget" }}
{{- if $.Capabilities.APIVersions.Has . }}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ . | splitList "/" | first }}-{{ $.Capabilities.KubeVersion.Minor }} }}
{{- end }}{{ end }})");
        m_repository->options.kubeVersion = "1.31";
        QCOMPARE(namesIn(release()), QStringList({"policy-31", "web-web"}));
        addRelease("operator");
        addTemplate(crd("Widget"), "operator");
        m_repository->write("app/used.yaml", "{apiVersion: used.example.org/v2, kind: Thing, metadata: {name: a}}");
        m_repository->options.apiVersions = {"extra.example.net/v1"};
        QCOMPARE(namesIn(release()).size(), 5);
        QCOMPARE(m_repository->chartCount, 2);
    }

    void whatAChartEmitsTakesPartInTheGraphAndTheWarnings()
    {
        addTemplate(crd("Widget") + kustomization("made", "./made")
                    + helmRelease("inner", chartInCheckout("charts/inner")).remove(", namespace: apps"));
        writeChart(m_repository->path("charts/inner"));
        m_repository->write("made/a.yaml", configMap("a"));
        m_repository->write("cluster/user.yaml", kustomization("user", "./user"));
        m_repository->write("user/a.yaml", "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}");
        const Row web = release();
        QCOMPARE(m_repository->states(), "app=ready made=ready user=ready");
        QVERIFY(m_repository->row("made").links.contains(Link{web.id, Link::Kind::Parent}));
        QCOMPARE(toldBy(m_repository->maker("inner"), "namespace"), "apps");
        VERIFY_CONTAINS(warningsOf(m_repository->row("user")),
                        "needs the CRD of Widget, which HelmRelease apps/web makes");

        m_repository->write("cluster/app.yaml", kustomization("app", "./app", "wait: true"));
        m_repository->write("cluster/user.yaml", kustomization("user", "./user", "dependsOn: [{name: app}]"));
        QCOMPARE(warningsOf(m_repository->rendered("user")), "");
    }

    void aChartsSecretsAreMasked()
    {
        addTemplate("{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: {{ print \"zebra\" "
                    "\"fish-12345\" }} }}");
        m_repository->options.cacheFolder = m_repository->outside("cache");
        QCOMPARE(objectOf(release(), "s")["stringData"], yaml("{a: ..PLACEHOLDER_a..}"));
        QCOMPARE(runToEnd("grep", {"-rq", "zebrafish", m_repository->outside("cache")}).status, 1);
    }

    void aChartThatLoopsOrSwellsFailsAlone_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("cause");
        QTest::addColumn<int>("seconds");
        QTest::newRow("a loop") << "{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}"
                                << "did not finish within 4 s" << 4;
        QTest::newRow("output") << "# {{ repeat 34000000 \"a\" }}" << "printed more than 32 MiB" << 60;
        QTest::newRow("memory") << "# {{ repeat 3000000000 \"a\" }}" << "more than 2,048 MiB of memory" << 60;
        QTest::newRow("releases") << helmRelease("x{{ .Release.Name }}", chartInCheckout()) << "more than 8 deep" << 60;
    }

    void aChartThatLoopsOrSwellsFailsAlone()
    {
        QFETCH(QString, text);
        QFETCH(QString, cause);
        QFETCH(int, seconds);
        addTemplate(text);
        addRelease("other", "app", "dependsOn: [{name: web}]");
        m_repository->options.timeout = seconds * 1s;
        release();
        VERIFY_CONTAINS(everythingShownIn(m_repository->report).replace("2048", "2,048"), cause);
        QCOMPARE(m_repository->maker("other").state, State::Ready);
        QCOMPARE(m_repository->states(), "app=ready");
    }

    void afterAnEditToOneReleaseOnlyThatIsRenderedAgain()
    {
        m_repository->options.cacheFolder = m_repository->outside("cache");
        for (const QString name : {"one", "two"})
            m_repository->write("app/" + name + ".yaml", helmRelease(name, chartInCheckout()));
        release("values: {a: 1}");
        QCOMPARE(m_repository->chartCount, 3);
        QCOMPARE(valuesGivenTo(release("values: {a: 2}")), "{'a':2}");
        QCOMPARE(m_repository->chartCount, 1);
        addTemplate(configMap("new"));
        QCOMPARE(namesIn(m_repository->renderedMaker("one")).size(), 2);
    }

    void changedSinceFollowsChartsAndValues()
    {
        m_repository->write("cluster/more.yaml",
                            kustomization("other", "./other") + kustomization("values", "./values"));
        addRelease("quiet", "other");
        m_repository->write("values/a.yaml", configMap("one", "values.yaml: 'a: 1'", "apps"));
        release("valuesFrom: [{kind: ConfigMap, name: one}]");
        m_repository->commit();
        m_repository->render("HEAD");
        QCOMPARE(m_repository->states(), "app=skipped other=skipped values=skipped");
        QCOMPARE(m_repository->chartCount, 0);

        addTemplate(configMap("new"));
        m_repository->render("HEAD");
        QCOMPARE(m_repository->states(), "app=ready other=skipped values=ready");
        m_repository->commit();
        m_repository->replace("values/a.yaml", "a: 1", "a: 2");
        m_repository->render("HEAD");
        QCOMPARE(valuesGivenTo(m_repository->maker("web")), "{'a':2}");
        QCOMPARE(m_repository->chartCount, 1);
    }

    void aSuspendedReleaseAndOneWithoutChartsAreNotRendered()
    {
        QCOMPARE(release("suspend: true").state, State::Suspended);
        m_repository->options.rendersCharts = false;
        QCOMPARE(release().message, "The object is rendered. Its chart is not.");
        QCOMPARE(m_repository->chartCount, 0);
    }

    void filesAsPeopleSaveThemGiveTheSame()
    {
        const QString plain = valuesGivenTo(release("values: {a: é}"));
        for (const QString file :
             {"charts/web/Chart.yaml", "charts/web/values.yaml", "charts/web/templates/told.yaml", "app/release.yaml"})
            writeFile(m_repository->path(file),
                      "\xef\xbb\xbf" + contentsOf(m_repository->path(file)).replace("\n", "\r\n"));
        QCOMPARE(valuesGivenTo(m_repository->renderedMaker()), plain);
        QCOMPARE(plain, "{'a':'é'}");
    }
};

QTEST_GUILESS_MAIN(TestReleases)
#include "tst_releases.moc"
