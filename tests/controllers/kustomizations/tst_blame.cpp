#include "controllers/kustomizations/blame/blame.h"
#include "tests/support/charts.h"
#include "tests/support/mutation.h"

using namespace Flux;

/// Which line has set a field, by the real kustomize, helm and Git.
class TestBlame : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;

    void write(const QString &path, const QString &text) { m_repository->write(path, text); }

    Result<Blame> blame(const QString &kind, const QString &name, const QString &field)
    {
        return finish(Blame::of(std::make_shared<Renderer>(m_repository->options),
                                Checkout::open(m_repository->target).value(), {{{}, kind}, {}, name},
                                FieldAddress::parse(field).value(), {}));
    }

    /// "how file:line" for each origin, with a star if it decides.
    QString chain(const QString &kind, const QString &name, const QString &field)
    {
        const Result<Blame> found = blame(kind, name, field);
        if (!found || found->origins.isEmpty())
            return found ? found->doubt : found.error().text();
        QStringList links;
        for (const FieldOrigin &origin : found->origins)
            links.append((origin.decides ? "*" : "") + origin.howName() + ' ' + origin.location.text());
        return links.join(", ");
    }

    void writeDeployment()
    {
        write("cluster/app.yaml", kustomization("app", "./app"));
        write("app/kustomization.yaml", "resources: [../base]\n");
        write("base/kustomization.yaml", "resources: [web.yaml]\n");
        write("base/web.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 2\n"
                               "  template:\n    spec:\n      containers:\n      - name: app\n        image: web:1.0\n"
                               "        workingDir: /srv/${SITE:=main}\n");
    }

    void writeRelease(const QString &values, const QString &chart = chartInCheckout())
    {
        write("cluster/app.yaml", kustomization("app", "./app", "postBuild:\n  substitute:\n    TAG: v9"));
        write("app/release.yaml", helmRelease("web", chart + values));
        write("charts/web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n");
        write("charts/web/values.yaml", "image:\n  repository: nginx\n  tag: v1\nverbose: true\ncached: true\n");
        write("charts/web/values.schema.json",
              R"({"properties": {"image": {"properties": {"repository": {"enum": ["nginx"]}}}}})");
        write("charts/web/templates/map.yaml",
              "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: made}\ndata:\n"
              "  image: {{ .Values.image.repository }}:{{ .Values.image.tag }}\n  flag: {{ quote .Values.cached }}\n"
              "  port: '8080'\n  sum: {{ sha1sum .Values.image.tag }}\n");
    }

    /// Each of four fields is set by any of the layers, to one of two values, so that most lines look alike.
    void writeLayers(QRandomGenerator &random)
    {
        const auto fields = [&random](int indent, int percent) {
            QString lines = QString(indent, ' ') + "other: red\n";
            for (int field = 0; field < 4; ++field) {
                const QString value =
                    QStringList{"red", "blue", "${COLOUR}"}.at(random.bounded(percent == 100 ? 2 : 3));
                if (random.bounded(100) < percent)
                    lines += u"%1f%2: %3\n"_s.arg(QString(indent, ' ')).arg(field).arg(value);
            }
            return lines;
        };
        const auto map = [&](const QString &name, int indent, int percent) {
            const QString margin(indent, ' ');
            return u"%1apiVersion: v1\n%1kind: ConfigMap\n%1metadata: {name: %2}\n%1data:\n"_s.arg(margin, name)
                   + fields(indent + 2, percent);
        };
        write("cluster/app.yaml", kustomization("app", "./app",
                                                "postBuild:\n  substitute:\n    UNUSED: red\n    COLOUR: red\n"
                                                "patches:\n- patch: |\n"
                                                    + map("plain", 4, 20)));
        write("base/kustomization.yaml", "resources: [maps.yaml]\n");
        write("base/maps.yaml", map("plain-too", 0, 100) + "---\n" + map("plain", 0, 100));
        write("part/kustomization.yaml", "kind: Component\npatches:\n- patch: |\n" + map("plain", 4, 30));
        write("app/patch.yaml", map("plain", 0, 30) + "---\n" + map("plain-too", 0, 50));
        write("app/values.yaml", fields(0, 40));
        write("app/release.yaml",
              helmRelease("web", chartInCheckout() + "valuesFrom: [{kind: ConfigMap, name: values}]\nvalues:\n"
                                     + fields(2, 30)));
        write("app/kustomization.yaml",
              "resources: [../base, release.yaml]\ncomponents: [../part]\npatches: [{path: patch.yaml}]\n"
              "configMapGenerator:\n- {name: values, namespace: apps, files: [values.yaml], options: "
              "{disableNameSuffixHash: true}}\n");
        write("charts/web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n");
        write("charts/web/values.yaml", fields(0, 100));
        write("charts/web/templates/map.yaml",
              "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: made}\ndata: {{ toJson .Values }}\n");
    }

    QJsonValue renderedField(const QString &name, const QString &key)
    {
        for (const Row &row : m_repository->render().rows) {
            for (const RenderedObject &object : row.objects()) {
                if (object.id.name == name)
                    return object.json["data"][key];
            }
        }
        return {};
    }

private slots:
    void init() { m_repository = std::make_unique<FluxRepository>(); }

    void theLastPatchDecidesOverAComponentAndTheBase()
    {
        writeDeployment();
        QCOMPARE(chain("deployment", "web", "spec.replicas"), "*base base/web.yaml:6");
        write("part/kustomization.yaml",
              "kind: Component\npatches:\n- target: {kind: Deployment, name: web}\n  patch: |\n"
              "    - op: replace\n      path: /spec/replicas\n      value: 2\n");
        write("app/more.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {replicas: 2}\n");
        write("app/kustomization.yaml", "resources: [../base]\ncomponents: [../part]\npatches: [{path: more.yaml}]\n");
        QCOMPARE(chain("Deployment", "web", "spec.replicas"),
                 "*patch app/more.yaml:4, component part/kustomization.yaml:7, base base/web.yaml:6");
    }

    void transformersGeneratorsAndVariablesAreNamed()
    {
        writeDeployment();
        const QString container = "spec.template.spec.containers[name=app].";
        QCOMPARE(chain("Deployment", "web", container + "workingDir"), "*base base/web.yaml:12");
        write("app/kustomization.yaml", "resources: [../base]\nimages:\n- name: web\n  newTag: '2.5'\n"
                                        "configMapGenerator:\n- name: settings\n  literals:\n  - MODE=fast\n");
        write("cluster/app.yaml",
              kustomization("app", "./app", "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"));
        write("cluster/vars.yaml", configMap("vars", "OTHER: shop, SITE: shop", "flux-system"));
        VERIFY_CONTAINS(chain("Deployment", "web", container + "image"), "*transformer app/kustomization.yaml:4, ");
        QCOMPARE(chain("ConfigMap", "settings", "data.MODE"), "*generator app/kustomization.yaml:8");
        QCOMPARE(chain("Deployment", "web", container + "workingDir"),
                 "*variable cluster/vars.yaml:5, *base base/web.yaml:12");
        QCOMPARE(blame("Deployment", "web", container + "workingDir")->origins.first().subject, "SITE");
    }

    void aChartsFieldIsFollowedThroughItsValues()
    {
        writeRelease("values:\n  image:\n    tag: ${TAG}");
        QCOMPARE(
            chain("ConfigMap", "made", "data.image"),
            "*variable cluster/app.yaml:10, *chart-default charts/web/values.yaml:2, helm-value app/release.yaml:10, "
            "chart-default charts/web/values.yaml:3");
        QCOMPARE(chain("ConfigMap", "made", "data.flag"), "*chart-default charts/web/values.yaml:5");
        QCOMPARE(chain("ConfigMap", "made", "data.port"), "*template charts/web/templates/map.yaml:7");
    }

    void theDefaultOfAFetchedChartIsNamedInItsArchive()
    {
        const FileServer server;
        writeRelease({}, "chart: {spec: {chart: web, sourceRef: {kind: HelmRepository, name: charts}}}\n");
        server.addChart(m_repository->path("charts/web"));
        write("app/source.yaml", fluxSource("HelmRepository", "charts", "url: " + server.url()));
        m_repository->options.fetching.isOffline = false;
        const FieldOrigin origin = blame("ConfigMap", "made", "data.flag")->origins.value(0);
        VERIFY_CONTAINS(origin.location.text(), "web/values.yaml:5");
        QVERIFY(origin.how == FieldOrigin::How::ChartDefault && !origin.isOnDisk);
    }

    void whatIsComputedIsNotKnownAndWhatIsAbsentIsAnError()
    {
        writeRelease({});
        VERIFY_CONTAINS(chain("ConfigMap", "made", "data.sum"), "It is not known which line sets it.");
        QCOMPARE(chain("ConfigMap", "made", "data.flags"),
                 "The checkout does not set data.flags of ConfigMap/apps/made.\nDid you mean data.flag?");
        VERIFY_CONTAINS(chain("ConfigMap", "mad", "data.sum"), "does not render ConfigMap/mad.");
    }

    void aSecretsLineIsNamedAndItsValueIsNeitherShownNorCached()
    {
        m_repository->options.cacheFolder = m_repository->outside("cache");
        write("cluster/app.yaml", kustomization("app", "./app"));
        write("app/kustomization.yaml", "secretGenerator:\n- name: login\n  envs: [login.env]\n");
        write("app/login.env", "USER=shop\nPASSWORD=marker-1-of-a-secret\n");
        QCOMPARE(chain("Secret", "login", "data.PASSWORD"), "*generator app/login.env:2");
        const QByteArray shown = blame("Secret", "login", "data.PASSWORD")->value.toString().toUtf8();
        QVERIFY(!(shown + QByteArray::fromBase64(shown)).contains("marker"));
        for (const auto &entry :
             QDirListing(m_repository->outside("cache"),
                         QDirListing::IteratorFlag::Recursive | QDirListing::IteratorFlag::FilesOnly))
            QVERIFY(!contentsOf(entry.filePath()).contains("bWFya2Vy"));
    }

    void aVariableFromASecretIsNamed()
    {
        write("cluster/app.yaml",
              kustomization("app", "./app", "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}"));
        write("cluster/vars.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: vars, namespace: "
                                   "flux-system}\nstringData:\n  TOKEN: marker-1-of-a-secret\n");
        write("app/map.yaml", configMap("notes", "token: '${TOKEN}'"));
        QCOMPARE(chain("ConfigMap", "notes", "data.token"), "*variable cluster/vars.yaml:5, base app/map.yaml:5");
        QVERIFY(!blame("ConfigMap", "notes", "data.token")->value.toString().contains("marker"));
    }

    void anItemThatAPatchHasMovedIsNotTakenForItsNeighbour()
    {
        writeDeployment();
        m_repository->replace("base/web.yaml", "workingDir: /srv/${SITE:=main}", "args:\n        - one\n        - two");
        write("app/kustomization.yaml",
              "resources: [../base]\npatches:\n- target: {kind: Deployment}\n  patch: |\n"
              "    - {op: add, path: /spec/template/spec/containers/0/args/0, value: first}\n");
        QCOMPARE(chain("Deployment", "web", "spec.template.spec.containers[name=app].args[1]"),
                 "*base base/web.yaml:13");
        QCOMPARE(chain("Deployment", "web", "spec.template.spec.containers[name=app].args[0]"),
                 "*patch app/kustomization.yaml:5");
    }

    void theCommitIsTheOneThatLastChangedThatLine()
    {
        writeDeployment();
        m_repository->commit();
        m_repository->replace("base/web.yaml", "replicas: 2", "replicas: 3");
        m_repository->git("commit --quiet --all --message Scale");
        m_repository->replace("base/web.yaml", "web:1.0", "web:1.1");
        write("base/web.yaml", "\ufeff# Saved on Windows.\r\n"
                                   + QString(contentsOf(m_repository->path("base/web.yaml"))).replace("\n", "\r\n"));
        const QByteArray before = m_repository->fingerprint();
        const FieldOrigin scaled = blame("Deployment", "web", "spec.replicas")->origins.value(0);
        QCOMPARE(scaled.location.line, 7);
        QCOMPARE(scaled.commit.subject, "Scale");
        const FieldOrigin edited =
            blame("Deployment", "web", "spec.template.spec.containers[0].image")->origins.value(0);
        QVERIFY(edited.isUncommitted && edited.commit.name.isEmpty());
        QCOMPARE(m_repository->fingerprint(), before);
    }

    void editingTheLineThatItNamesChangesThatField()
    {
        QRandomGenerator random(18);
        for (int round = 0; round < 8; ++round) {
            writeLayers(random);
            for (const QString name : {"plain", "made"}) {
                for (const QString key : {"f0", "f1", "f2", "f3"}) {
                    const Blame found = blame("ConfigMap", name, "data." + key).value();
                    QVERIFY2(!found.origins.isEmpty(), qPrintable(found.doubt));
                    QCOMPARE(found.value, renderedField(name, key));

                    const Location place = found.origins.first().location;
                    const QString original = contentsOf(m_repository->path(place.file));
                    QStringList lines = original.split('\n');
                    lines[place.line - 1] = lines[place.line - 1].section(": ", 0, 0) + ": green";
                    write(place.file, lines.join('\n'));
                    QCOMPARE(renderedField(name, key), "green");
                    write(place.file, original);
                }
            }
        }
    }

    void anyFieldIsFoundByTheTextOfItsAddress()
    {
        QRandomGenerator random(18);
        const QJsonObject named{{"a.b/c", QJsonArray{QJsonObject{{"name", "x[1]y"}, {"0", 1}}}}};
        for (int round = 0; round < 1000; ++round) {
            const QJsonObject object{{"spec", randomJson(random, 3, false)}, {"named", named}};
            forEachScalar(object, [&](const FieldPath &path, const QJsonValue &) {
                const QString text = FieldAddress::of(object, path).text();
                const auto isAmbiguous = [](const QString &key) { return key.contains("\"]"); };
                if (std::ranges::none_of(path, isAmbiguous))
                    QVERIFY2(FieldAddress::parse(text).value_or(FieldAddress()).findIn(object) == path,
                             qPrintable(text));
                std::ignore = FieldAddress::parse(mutated(text.toUtf8(), random));
            });
        }
        QVERIFY(!FieldAddress::parse({}) && !FieldAddress::parse("a[b") && !FieldAddress::parse("a..b"));
    }
};

QTEST_GUILESS_MAIN(TestBlame)
#include "tst_blame.moc"
