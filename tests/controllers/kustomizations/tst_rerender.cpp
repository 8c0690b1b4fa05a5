#include "controllers/kustomizations/source/filestamp.h"
#include "tests/support/charts.h"

#include <QRandomGenerator>

using namespace Flux;

namespace {

/// A file, and the texts that it may have. With an empty one, it is not there.
struct Variants
{
    QString path;
    QStringList texts;
};

QString secretWith(const QString &name, const QString &data)
{
    return u"{apiVersion: v1, kind: Secret, metadata: {name: %1, namespace: apps}, stringData: {%2}}\n"_s.arg(name,
                                                                                                              data);
}

QString crdWhoseSizeIs(const QString &type)
{
    return u"{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: apps.example.com}, "
           "spec: {group: example.com, names: {kind: App}, versions: [{name: v1, schema: {openAPIV3Schema: "
           "{type: object, properties: {size: {type: %1}}}}}]}}\n"_s.arg(type);
}

QString setWith(const QString &team)
{
    return u"apiVersion: fluxcd.controlplane.io/v1\nkind: ResourceSet\nmetadata: {name: teams, namespace: apps}\n"
           "spec:\n  inputs: [{team: %1}]\n"
           "  resources: [{apiVersion: v1, kind: Namespace, metadata: {name: << inputs.team >>}}]\n"_s.arg(team);
}

/// Nearly each of these bears on what is made of a file that it does not touch.
QList<Variants> filesThatBearOnEachOther()
{
    const QString substituting = "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}";
    const QString valuesFrom = chartInCheckout() + "valuesFrom: [{kind: %1, name: values, optional: true}]";
    return {
        {"cluster/apps.yaml", {kustomization("apps", "apps"), kustomization("apps", "apps", "namePrefix: ''")}},
        {"apps/a.yaml", {kustomization("a", "a", substituting), kustomization("a", "a"), kustomization("a", "b")}},
        {"apps/b.yaml",
         {kustomization("b", "b", substituting), kustomization("b", "b", "dependsOn: [{name: a}]"),
          kustomization("b", "b", "components: [../extra]\nignoreMissingComponents: true")}},
        {"apps/vars.yaml",
         {configMap("vars", "WORD: correct-horse-battery", "flux-system"),
          configMap("vars", "WORD: another-long-passphrase", "flux-system"),
          {}}},
        {"a/own.yaml", {configMap("a", "word: '${WORD}', other: '${UNSET}'"), configMap("a"), "a: [unclosed\n"}},
        {"a/app.yaml", {"{apiVersion: example.com/v1, kind: App, metadata: {name: app}, size: 3}\n", {}}},
        {"a/deeper/more.YAML", {{}, configMap("skipped")}},
        {"a/kustomization.yaml", {{}, "resources: [own.yaml]\n", "resources: [own.yaml, ../shared]\nnamspace: a\n"}},
        {"a/kustomization.yml", {{}, {}, {}, "resources: [own.yaml]\n"}},
        {"shared/kustomization.yaml", {"configMapGenerator: [{name: shared, files: [text]}]\n", {}}},
        {"shared/text", {"one\n", "two\n", {}}},
        {"extra/kustomization.yaml",
         {{}, "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, commonAnnotations: {a: b}}\n"}},
        {"b/crd.yaml", {{}, crdWhoseSizeIs("integer"), crdWhoseSizeIs("string")}},
        {"b/secret.yaml", {{}, secretWith("login", "password: '${WORD}'")}},
        {"b/values.yaml",
         {{},
          configMap("values", "values.yaml: 'from: a-long-supplied-value'", "apps"),
          secretWith("values", "values.yaml: 'from: a-long-supplied-value'")}},
        {"b/release.yaml",
         {helmRelease("web", valuesFrom.arg("ConfigMap")), helmRelease("web", valuesFrom.arg("Secret")),
          helmRelease("web", chartInCheckout() + "values: {word: '${WORD}'}")}},
        {"b/set.yaml", {{}, setWith("red"), setWith("blue")}},
        {"charts/web/values.yaml", {"{}\n", "size: 1\n"}},
        {"charts/web/templates/check.yaml",
         {{}, {}, "{{ required `no size` .Values.size | quote | printf `# %s` }}\n"}},
        {".sourceignore", {{}, {}, "app.yaml\n"}},
    };
}

QString withPlaces(const Report &report)
{
    QString text = everythingShownIn(report);
    for (const Row &row : report.rows) {
        text += u"%1 %2 %3 %4\n"_s.arg(row.id.text(), stateName(row.state), row.location.text()).arg(row.checkedCount);
        for (const RenderedObject &object : row.objects())
            text += object.origin.of("metadata.name").text() + '\n';
        for (const Variable &variable : row.variables())
            text += variable.location.text() + '\n';
    }
    return text;
}

} // namespace

/// A renderer that is kept does less for the next render, and must come to the same as a new one.
class TestRerender : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;
    std::unique_ptr<Renderer> m_renderer;
    Checkout m_checkout;

    Report renderAgain()
    {
        if (!m_renderer)
            m_renderer = std::make_unique<Renderer>(m_repository->options);
        const Checkout earlier = std::exchange(m_checkout, Checkout::open(m_repository->target).value());
        m_checkout.keepUnchanged(earlier);
        return finish(m_renderer->render(m_checkout, {}, {}, {})).value();
    }

    static Row rowOf(const Report &report, const QString &name)
    {
        return report.rows.value({kustomizationKind, "flux-system", name});
    }

    void writeOrRemove(const QString &path, const QString &text)
    {
        if (text.isEmpty())
            QFile::remove(m_repository->path(path));
        else
            m_repository->write(path, text);
    }

    void writeTwoApps()
    {
        m_repository->write("cluster/apps.yaml", kustomization("a", "a") + kustomization("b", "b"));
        m_repository->write("a/own.yaml", configMap("one"));
        m_repository->write("b/own.yaml", configMap("two"));
    }

private slots:
    void init()
    {
        m_repository = std::make_unique<FluxRepository>();
        m_repository->options.checksSchemas = true;
        m_renderer.reset();
        m_checkout = {};
    }

    void afterAnyEditsItComesToTheSameAsANewRenderer()
    {
        m_repository->options.cacheFolder = m_repository->outside("cache");
        const QList<Variants> files = filesThatBearOnEachOther();
        writeChart(m_repository->path("charts/web"));
        for (const Variants &file : files)
            writeOrRemove(file.path, file.texts.first());

        QRandomGenerator random(19);
        QSet<QString> outcomes;
        QList<std::pair<QString, QString>> undoings;
        for (int round = 0; round < 300; ++round) {
            const QString expected = withPlaces(m_repository->render());
            QCOMPARE(withPlaces(renderAgain()), expected);
            outcomes.insert(expected);

            // A fault hides all that is behind it, so most are soon undone.
            const bool isFaulty = std::ranges::any_of(m_repository->report.rows, couldNotBeRendered);
            if (isFaulty && !undoings.isEmpty() && random.bounded(4) > 0) {
                const auto [path, text] = undoings.takeLast();
                writeOrRemove(path, text);
                continue;
            }
            const Variants &file = files.at(random.bounded(files.size()));
            const QString place = m_repository->path(file.path);
            undoings.append({file.path, QFile::exists(place) ? contentsOf(place) : QByteArray()});
            const QString text = file.texts.at(random.bounded(file.texts.size()));
            writeOrRemove(file.path, text.isEmpty() ? text : u"# Moved.\n"_s.repeated(random.bounded(2)) + text);
        }
        QCOMPARE_GT(outcomes.size(), 80);
    }

    void whatASaveDoesNotTouchIsNotWorkedOutAgain()
    {
        writeTwoApps();
        writeChart(m_repository->path("charts/web"));
        m_repository->write("a/release.yaml", helmRelease("web", chartInCheckout()));
        const Report before = renderAgain();
        m_repository->write("a/new.yaml", configMap("new"));
        const Report after = renderAgain();

        const auto isKept = [&](const ObjectId &id) {
            return after.rows[id].objects().constData() == before.rows[id].objects().constData();
        };
        QCOMPARE(toldBy(after.rows[{helmReleaseKind, "apps", "web"}], "release"), "web");
        QVERIFY(isKept({helmReleaseKind, "apps", "web"}));
        QCOMPARE(namesIn(rowOf(after, "b")), {"two"});
        QVERIFY(isKept(rowOf(after, "b").id));
        QCOMPARE(namesIn(rowOf(after, "a")), QStringList({"new", "one", "web"}));
    }

    void whatHasFailedIsTriedAgainOnlyOnceItHasChanged()
    {
        writeTwoApps();
        writeChart(m_repository->path("charts/web"));
        m_repository->write("charts/web/templates/check.yaml", "{{ fail `Not yet` }}");
        m_repository->write("a/release.yaml", helmRelease("web", chartInCheckout()));
        m_repository->write("b/own.yaml", configMap("two") + "---\n" + configMap("two"));
        const ObjectId release{helmReleaseKind, "apps", "web"};
        const auto runs = [this] { return m_renderer->builder().buildCount() + m_renderer->builder().chartCount(); };
        renderAgain();
        const int runsBefore = runs();
        const Report failing = renderAgain();
        VERIFY_CONTAINS(failing.rows[release].message, "Not yet");
        QCOMPARE(rowOf(failing, "b").state, State::Failed);
        QCOMPARE(runs(), runsBefore);

        m_repository->write("charts/web/templates/check.yaml", "");
        m_repository->write("b/own.yaml", configMap("two"));
        const Report mended = renderAgain();
        QCOMPARE(mended.rows[release].state, State::Ready);
        QCOMPARE(rowOf(mended, "b").state, State::Ready);
    }

    void whatWasCutShortIsTriedAgainThoughNothingHasChanged()
    {
        const QString mark = m_repository->outside("killed");
        const QString program = m_repository->outside("kustomize");
        const QString script =
            "#!/bin/sh\ngrep -q patched kustomization.yaml && test -e '%1' && kill -9 $$\nexec '%2' \"$@\"\n";
        // The copy is beside the script, since a build may read only there.
        QVERIFY(QFile::copy(m_repository->options.kustomize, program + "-real"));
        writeFile(program, script.arg(mark, program + "-real").toUtf8());
        QVERIFY(QFile::setPermissions(program, QFile::ReadOwner | QFile::ExeOwner));
        m_repository->options.kustomize = program;

        writeTwoApps();
        writeChart(m_repository->path("charts/web"));
        const QString patch = "patches: [{target: {kind: ConfigMap}, patch: '- {op: add, path: /patched, value: 1}'}]";
        m_repository->write("a/release.yaml",
                            helmRelease("web", chartInCheckout() + "postRenderers: [{kustomize: {" + patch + "}}]"));
        m_repository->write("b/kustomization.yaml", "resources: [own.yaml]\n" + patch);
        m_repository->options.checksSchemas = false;
        const ObjectId release{helmReleaseKind, "apps", "web"};

        writeFile(mark, "");
        const Report killed = renderAgain();
        VERIFY_CONTAINS(killed.rows[release].message, "killed by signal 9");
        VERIFY_CONTAINS(rowOf(killed, "b").message, "killed by signal 9");
        QVERIFY(QFile::remove(mark));
        const Report spared = renderAgain();
        VERIFY_CONTAINS(spared.rows[release].message, "Rendered");
        VERIFY_CONTAINS(rowOf(spared, "b").message, "Rendered");
    }

    void aFaultInAChartThatHasMovedIsToldWithItsNewPath()
    {
        writeTwoApps();
        writeChart(m_repository->path("charts/web"));
        m_repository->write("charts/web/templates/broken.yaml", "{{ if }}");
        m_repository->write("a/release.yaml",
                            helmRelease("web", "chartRef: {kind: HelmChart, name: web, namespace: flux-system}"));
        const QString chart =
            "{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmChart, metadata: {name: web, namespace: flux-system}, "
            "spec: {interval: 1h, chart: %1, sourceRef: {kind: GitRepository, name: flux-system}}}\n";
        const ObjectId release{helmReleaseKind, "apps", "web"};
        m_repository->write("b/chart.yaml", chart.arg("charts/web"));
        VERIFY_CONTAINS(renderAgain().rows[release].message, "charts/web/templates/broken.yaml");

        QVERIFY(QDir(m_repository->path()).rename("charts", "moved"));
        m_repository->write("b/chart.yaml", chart.arg("moved/web"));
        VERIFY_CONTAINS(renderAgain().rows[release].message, "moved/web/templates/broken.yaml");
    }

    void aSaveInALongListBuildsOnlyItsPart()
    {
        m_repository->write("cluster/app.yaml", kustomization("app", "app"));
        const QString object = "{apiVersion: example.com/v1, kind: App, metadata: {name: n%1}}";
        for (int i = 100; i < 280; ++i)
            m_repository->write(u"app/%1.yaml"_s.arg(i), object.arg(i));
        renderAgain();
        QCOMPARE(m_renderer->builder().processCount(), 3);
        m_repository->write("app/200.yaml", object.arg("ew"));
        QCOMPARE(namesIn(rowOf(renderAgain(), "app")).indexOf("new"), 100);
        QCOMPARE(m_renderer->builder().processCount(), 4);
    }

    void aFileIsReadAgainUnlessItIsCertainToBeUnchanged()
    {
        writeTwoApps();
        const QString path = m_repository->path("a/own.yaml");
        EVENTUALLY(valueOf(FileStamp::of(m_repository->path("b/own.yaml"))).isConclusive());
        renderAgain();
        const SourceFilePtr untouched = m_checkout.tree->file("b/own.yaml");

        // As rsync or cp -p may leave it: of the same size, and with the same time of modification.
        QFile file(path);
        const QDateTime modified = file.fileTime(QFile::FileModificationTime);
        QVERIFY(file.open(QIODevice::WriteOnly | QIODevice::Unbuffered));
        file.write(configMap("six").toUtf8());
        QVERIFY(file.setFileTime(modified, QFile::FileModificationTime));
        QCOMPARE(namesIn(rowOf(renderAgain(), "a")), {"six"});
        QCOMPARE(m_checkout.tree->file("b/own.yaml"), untouched);
    }

    void filesThatTradePlacesWithTheirFoldersAreReadAgain()
    {
        writeTwoApps();
        EVENTUALLY(valueOf(FileStamp::of(m_repository->path("b/own.yaml"))).isConclusive());
        renderAgain();
        QDir top(m_repository->path());
        QVERIFY(top.rename("a", "c") && top.rename("b", "a") && top.rename("c", "b"));
        const Report report = renderAgain();
        QCOMPARE(namesIn(rowOf(report, "a")) + namesIn(rowOf(report, "b")), QStringList({"two", "one"}));
    }
};

QTEST_GUILESS_MAIN(TestRerender)
#include "tst_rerender.moc"
