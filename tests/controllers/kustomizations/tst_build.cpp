#include "controllers/kustomizations/kustomize/generator.h"
#include "controllers/kustomizations/kustomize/kustomize.h"
#include "controllers/kustomizations/kustomize/schemaneed.h"
#include "controllers/kustomizations/programs/program.h"
#include "tests/support/fluxrepository.h"

#include <QDirListing>

#include <QTcpServer>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace Flux;

namespace {

const QString deployment =
    "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: d}\n"
    "spec: {template: {spec: {containers: [{name: c, image: 'img:1'}, {name: side, image: s}]}}}\n";
const QString release =
    "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n"
    "metadata: {name: r, finalizers: [a]}\nspec: {values: {env: [{name: A}, {name: B}], keep: 1}}\n";
const QString embedded = "{apiVersion: apps/v1, kind: Deployment, spec: {template: {spec: {containers: [%1]}}}}";

QString aliasBomb()
{
    QString text = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
    for (int level = 1; level < 12; ++level)
        text += u"a%1: &a%1 [%2]\n"_s.arg(level).arg(u"*a%1, "_s.arg(level - 1).repeated(9));
    return text;
}

} // namespace

/// One Kustomization, through Flux's generator and the real kustomize.
class TestBuild : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;

    void write(const QString &path, const QString &text) { m_repository->write(path, text); }

    Row render(const QString &spec = {})
    {
        write("cluster/ks.yaml", kustomization("app", "./app", spec));
        return m_repository->rendered();
    }

    void compareWithFlux(const Row &row)
    {
        const QString command =
            "build kustomization app --dry-run --kubeconfig /dev/null --path app --kustomization-file cluster/ks.yaml";
        const Finished flux = runToEnd("flux", command.split(' '), m_repository->path());
        QVERIFY2(flux.status == 0 && row.state == State::Ready, qPrintable(flux.err + row.message));
        const QList<Manifest> theirs = fileHolding(flux.out, {})->manifests();
        QCOMPARE(row.objects().size(), theirs.size());
        for (const RenderedObject &object : row.objects()) {
            const auto same = std::ranges::find(theirs, object.id, &Manifest::id);
            QCOMPARE(compactJson(object.json), same == theirs.end() ? "" : compactJson(same->json));
        }
    }

    Inputs inputsOfApp()
    {
        const SourceTree tree = SourceTree::ofFolder(m_repository->path()).value();
        const Kustomization app(tree.file("cluster/ks.yaml")->manifests().first());
        return Inputs::of(buildFileFor(app, tree, {}).value(), tree);
    }

    QString cacheContents()
    {
        QString text;
        for (const auto &entry : QDirListing(m_repository->options.cacheFolder))
            text += contentsOf(entry.filePath());
        return text;
    }

private slots:
    void init() { m_repository = std::make_unique<FluxRepository>(); }

    void aFolderWithNoBuildFileIsScannedInByteOrder()
    {
        for (const QString path :
             {".hid/h.yaml", "B.yml", "a/x.yaml", "a.yaml", "j.json", "U.YAML", "sub/listed.yaml", "sub/unlisted.yaml"})
            write("app/" + path, configMap(QFileInfo(path).baseName().toLower()));
        write("app/sub/kustomization.yaml", "resources: [listed.yaml]");
        write("app/empty.yaml", "# Nothing yet.\n");
        const Row app = render();
        QCOMPARE(namesIn(app), QStringList({"h", "b", "x", "a", "listed"}));
        QCOMPARE(warningsOf(app), "app/sub/unlisted.yaml:2: Nothing lists this file, so Flux never sees ConfigMap "
                                  "unlisted. Add it to app/sub/kustomization.yaml.\n"
                                  "app/U.YAML: Flux skips this file: it takes only .yaml and .yml, in lower case.");
        compareWithFlux(app);
    }

    void helmValuesFailTheScanUntilTheyAreIgnored()
    {
        write("app/a.yaml", configMap("a"));
        write("app/values.yaml", "\nreplicas: 2\n");
        VERIFY_CONTAINS(render().message, "app/values.yaml:2: failed to decode Kubernetes YAML from values.yaml");
        write(".sourceignore", "values.yaml");
        QCOMPARE(namesIn(render()), {"a"});
    }

    void anyIgnorePatternSwitchesTheDefaultsOff()
    {
        write("app/a.yaml", configMap("a"));
        write("app/.sops.yaml", "creation_rules: []");
        QCOMPARE(namesIn(render()), {"a"});
        write("elsewhere/.sourceignore", "*.md");
        VERIFY_CONTAINS(render().message, "failed to decode Kubernetes YAML from .sops.yaml");
    }

    void anEmptyFolderIsReadyAndAMissingOneIsNotFound()
    {
        write("apps/a.yaml", configMap("a"));
        QCOMPARE(render().message,
                 "cluster/ks.yaml:7: kustomization path not found: ./app does not exist (did you mean apps?).");
        QDir().mkpath(m_repository->path("app"));
        QCOMPARE(render().message, "Rendered 0 objects.");
    }

    void theSpecReplacesThePrefixAndWholeImages()
    {
        write("app/d.yaml", deployment);
        write("app/kustomization.yaml",
              "resources: [d.yaml]\nnamePrefix: f-\nnameSuffix: -keep\nimages: [{name: img, newTag: '2'}]");
        const QString spec = "namePrefix: s-\nimages: [{name: img, newName: other}]";
        const auto image = [](const Row &row) {
            return fieldOf(row, "spec.template.spec.containers")[0]["image"].toString();
        };
        const Row app = render(spec);
        QCOMPARE(namesIn(app), {"s-d-keep"});
        QCOMPARE(image(app), "other:1");
        compareWithFlux(app);
        m_repository->options.profile.version = QVersionNumber(2, 9, 4);
        QCOMPARE(image(render(spec)), "other:2");
    }

    void aTagAndADigestReplaceEachOtherWhereImagesAreMerged()
    {
        write("app/d.yaml", deployment);
        write("app/kustomization.yaml",
              "resources: [d.yaml]\nimages: [{name: img, newName: other, newTag: '2', digest: 'sha256:a'}]");
        m_repository->options.profile.version = QVersionNumber(2, 9, 4);
        const auto imageWith = [this](const QString &fields) {
            return fieldOf(render("images: [{name: img, " + fields + "}]"), "spec.template.spec.containers")[0]["image"]
                .toString();
        };
        QCOMPARE(imageWith("newTag: '3'"), "other:3");
        QCOMPARE(imageWith("digest: 'sha256:b'"), "other@sha256:b");
        QCOMPARE(imageWith("newName: third"), "third:2@sha256:a");
    }

    void numbersInTheTopBuildFileBecomeTheTextThatFluxMakesOfThem()
    {
        write("app/d.yaml", deployment);
        write(
            "app/kustomization.yaml",
            "resources: [d.yaml]\nimages: [{name: img, newTag: 1.23456789}]\nreplicas: [{name: d, count: 2}]\n"
            "commonAnnotations: {a: 3.141592653589793238, b: 20240102.1, c: 1e6, d: 1000000, e: 0.00001234, f: 0.0001, "
            "g: 18446744073709551615, h: 123456789012345678901234567890, i: 1e39, j: 999999.99, k: 0x1F, l: -0.0}");
        const Row app = render();
        QCOMPARE(app.message, "Rendered 1 object.");
        QCOMPARE(fieldOf(app, "spec.template.spec.containers")[0]["image"], "img:1.2345679");
        QCOMPARE(fieldOf(app, "metadata.annotations.b"), "2.0240102e+07");
        compareWithFlux(app);
    }

    void unicodeLineSeparatorsComeOutAsWithFlux()
    {
        const QJsonObject texts{
            {"quoted", "x\u2028y"}, {"spaced", "x \u2028 y"}, {"block", "a\nb\u2028c\u2029\u2028d\n"},
            {"first", "\u2028x"},   {"tail", "a\n\u2028"},    {"then", "more"}};
        const QString object = "---\n{apiVersion: example.com/v1, kind: A, metadata: {name: %1}, spec: %2}\n";
        write("app/a.yaml", object.arg("a", compactJson(texts)) + object.arg("b", "{}"));
        write("app/kustomization.yaml", "resources: [a.yaml]\ncommonAnnotations: {note: \"x \\L y\"}");
        for (const QString spec : {"", "postBuild: {substitute: {A: b}}"}) {
            const Row app = render(spec);
            QCOMPARE(namesIn(app), QStringList({"a", "b"}));
            QCOMPARE(fieldOf(app, "spec"), texts);
            QCOMPARE(fieldOf(app, "metadata.annotations.note"), "x \u2028 y");
            compareWithFlux(app);
        }
    }

    void anObjectThatFluxWouldLoseAfterALineSeparatorIsAnError()
    {
        const QString object = "---\n{apiVersion: example.com/v1, kind: A, metadata: {name: %1}, spec: {a: \"%2\"}}\n";
        write("app/a.yaml", object.arg("a", "a\\n\\L"));
        QCOMPARE(fieldOf(render(), "spec.a"), "a\n\u2028");
        write("app/b.yaml", object.arg("b", "b"));
        VERIFY_CONTAINS(render().message, "so Flux would lose the object after it");
    }

    void onlyTheFirstDocumentOfABuildFileCountsEvenIfItIsEmpty()
    {
        write("app/a.yaml", "---\n" + configMap("a"));
        write("app/kustomization.yaml", "---\n# Note.\n---\nresources: [a.yaml]\n");
        const Row app = render();
        QCOMPARE(app.message, "Rendered 0 objects.");
        VERIFY_CONTAINS(warningsOf(app), "app/kustomization.yaml:4: An empty document comes before this one");
        compareWithFlux(app);
        write("app/kustomization.yaml", "# Note.\n---\nresources: [a.yaml]\n---\n[\n");
        QCOMPARE(namesIn(render()), {"a"});
        compareWithFlux(render());
    }

    void aNameThatIsNotUtf8FailsWhereFluxWouldOpenIt()
    {
        const auto shell = [this](const QString &script) {
            return runToEnd("sh", {"-ec", "name=$(printf 'caf\\351'); " + script}, m_repository->path("app")).status;
        };
        write("app/a.yaml", configMap("a"));
        QCOMPARE(shell("touch $name.txt"), 0);
        compareWithFlux(render());
        QCOMPARE(shell("mv a.yaml $name.yaml"), 0);
        VERIFY_CONTAINS(render().message, "The name of app/caf\uFFFD.yaml is not UTF-8, so Flux cannot open it.");
        QCOMPARE(shell("mkdir $name; mv $name.yaml $name/a.yaml"), 0);
        VERIFY_CONTAINS(render().message, "The name of app/caf\uFFFD/a.yaml is not UTF-8");
    }

    void theSpecsPatchComesAfterTheFiles()
    {
        const QString patch =
            "patches: [{target: {name: a}, patch: '{kind: ConfigMap, metadata: {name: a}, data: {by: %1}}'}]";
        write("app/a.yaml", configMap("a", "by: nobody"));
        write("app/kustomization.yaml", "resources: [a.yaml]\n" + patch.arg("file"));
        const Row app = render(patch.arg("spec") + "\nnamePrefix: p-\ntargetNamespace: shop");
        QCOMPARE(fieldOf(app, "data.by"), "spec");
        compareWithFlux(app);
    }

    void aMissingComponentCanBeIgnoredButAnAbsoluteOneNever()
    {
        write("app/a.yaml", configMap("a"));
        QCOMPARE(render("components: [../gone]").message, "cluster/ks.yaml:8: ../gone does not exist.");
        QCOMPARE(namesIn(render("components: [../gone]\nignoreMissingComponents: true")), {"a"});
        for (const QString more : {"", "\nignoreMissingComponents: true"})
            VERIFY_CONTAINS(render("components: [/parts]" + more).message,
                            "component path '/parts' must be local and relative");
    }

    void theTopBuildFileIsReadAsLenientlyAsFluxDoes()
    {
        write("app/d.yaml", deployment);
        write("app/kustomization.yml", "Resources: [d.yaml]\nunknown: 1\nnamePrefix: a-\nnamePrefix: b-\n"
                                       "commonAnnotations: {flag: yes}\nimages: [{name: img, NEWTAG: 1.10, odd: 1}]");
        const Row app = render();
        QCOMPARE(fieldOf(app, "spec.template.spec.containers")[0]["image"], "img:1.1");
        compareWithFlux(app);
        write("app/kustomization.yml", "configMapGenerator: [{name: only, literals: [a=b]}]");
        compareWithFlux(render());
    }

    void commonMetadataIsLiteralAndOnlyOnTheTopLevel()
    {
        write("app/d.yaml", deployment);
        const Row app = render("commonMetadata: {labels: {c: '${A}'}}\npostBuild: {substitute: {A: x}}");
        QCOMPARE(fieldOf(app, "metadata.labels"), yaml("{c: '${A}', kustomize.toolkit.fluxcd.io/name: app, "
                                                       "kustomize.toolkit.fluxcd.io/namespace: flux-system}"));
        QVERIFY(fieldOf(app, "spec.template.metadata").isUndefined());
        compareWithFlux(app);
    }

    void filesAsPeopleSaveThemGiveTheSameObjects()
    {
        const auto save = [this](const std::function<QByteArray(QString)> &encode) {
            writeFile(m_repository->path("app/é b.yaml"),
                      encode(configMap("a", "k: é") + "---\n# Gone.\n" + configMap("b")));
            writeFile(m_repository->path("app/kustomization.yaml"), encode("resources:\n- é b.yaml\n"));
            writeFile(m_repository->path("cluster/ks.yaml"), encode(kustomization("app", "./app")));
            const Row app = m_repository->rendered();
            return namesIn(app).join(' ') + fieldOf(app, "data.k").toString();
        };
        QCOMPARE(save([](QString text) { return text.toUtf8(); }), "a bé");
        QCOMPARE(save([](QString text) { return text.replace("\n", "\r\n").toUtf8(); }), "a bé");
        QCOMPARE(save([](QString text) { return text.prepend(QChar::ByteOrderMark).toUtf8(); }), "a bé");
    }

    void anEncodingThatKustomizeMisreadsIsNamed()
    {
        QStringEncoder utf16(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
        writeFile(m_repository->path("app/a.yaml"), utf16(configMap("a") + configMap("b")));
        VERIFY_CONTAINS(render().message, "app/a.yaml:7: It is saved as UTF-16");
        writeFile(m_repository->path("app/a.yaml"), configMap("a", "k: café").toLatin1());
        VERIFY_CONTAINS(render().message,
                        "app/a.yaml:5: failed to decode Kubernetes YAML from a.yaml: it is not saved as UTF-8");
    }

    void typosThatFluxPassesOverAreWarnedOf()
    {
        write("app/kustomization.yaml", "resource: [a.yaml]");
        const Row app = render();
        QCOMPARE(app.state, State::Ready);
        VERIFY_CONTAINS(warningsOf(app), "app/kustomization.yaml:1: A build file has no field resource, and Flux "
                                         "ignores it. Did you mean resources?");
    }

    void trailingBlankLinesAndPluginsComeOutAsWithFlux()
    {
        write("app/a.yaml",
              "{apiVersion: example.com/v1, kind: A, metadata: {name: a}, z: \"x\\n\\n\"}\n" + configMap("b", "k: v"));
        write("app/plugin.yaml", "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, target: {name: "
                                 "b},\n patch: '[{\"op\": \"remove\", \"path\": \"/data\"}]'}");
        write("app/kustomization.yaml", "resources: [a.yaml]\ntransformers: [plugin.yaml]");
        compareWithFlux(render());
    }

    /// A local apply records only the other kind of failure in the cluster.
    void aLimitOfOursIsARefusalAndNoFailureOfFluxs()
    {
        const auto kindOfFailure = [this] { return valueOf(m_repository->rendered().output->failure).kind; };
        m_repository->write("cluster/app.yaml", kustomization("app", "./app", "postBuild: {substitute: {A: b}}"));
        m_repository->write("app/a.yaml", configMap("a", "k: '${'"));
        QCOMPARE(kindOfFailure(), Error::Kind::Failed);
        m_repository->write("app/a.yaml", configMap("a", "k: '" + QString("${U:=").repeated(200) + "'"));
        QCOMPARE(kindOfFailure(), Error::Kind::Refused);

        m_repository->write("app/kustomization.yaml", "resources: " + QString(300, '[') + QString(300, ']'));
        QCOMPARE(kindOfFailure(), Error::Kind::Refused);

        m_repository->write("app/kustomization.yaml", "resources: [a.yaml]");
        m_repository->wrapKustomize("echo 'fatal error: runtime: out of memory' >&2; exit 2");
        QCOMPARE(kindOfFailure(), Error::Kind::Refused);
    }

    void whatLeavesTheRootIsRefusedBeforeKustomizeStarts_data()
    {
        QTest::addColumn<QString>("cause");
        const QString outside = "is not in or below the source root";
        const QString plugin =
            "transformers: ['{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, %1}']";
        for (const QString &form : QStringList{
                 "resources: [%1]", "Bases: [%1]", "components: [%1]", "crds: [%1]", "configurations: [%1]",
                 "generators: [%1]", "validators: [%1]", "patches: [{path: %1}]", "patchesJson6902: [{path: %1}]",
                 "patchesStrategicMerge: [%1]", "replacements: [{path: %1}]", "openapi: {path: %1}",
                 "configMapGenerator: [{name: a, files: [k=%1]}]", "secretGenerator: [{name: a, envs: [%1]}]",
                 plugin.arg("Path: %1"), plugin.arg("replacements: [{path: %1}]")})
            QTest::newRow(qPrintable(form.arg("../../../private.yaml"))) << outside;
        QTest::newRow("resources: [/etc/hostname]") << outside;
        QTest::newRow("resources: [link.yaml]") << "is a symbolic link";
        QTest::newRow("resources: [linked/private.yaml]") << "leads through a symbolic link";
        QTest::newRow("resources: [pipe.yaml]") << "is not a regular file";
        for (const QString address :
             {"https://me:hunter2@example.invalid/a.yaml", "github.com/a/b//c?ref=v1", "git@example.invalid:a/b"})
            QTest::newRow(qPrintable("resources: ['" + address + "']"))
                << "It is not in the cache, and --offline is given.";
    }

    void whatLeavesTheRootIsRefusedBeforeKustomizeStarts()
    {
        QFETCH(const QString, cause);
        writeFile(m_repository->outside("private.yaml"), configMap("private").toUtf8());
        write("app/inner/kustomization.yaml", QTest::currentDataTag());
        QFile::link(m_repository->outside("private.yaml"), m_repository->path("app/inner/link.yaml"));
        QFile::link(m_repository->outside(""), m_repository->path("app/inner/linked"));
        mkfifo(qPrintable(m_repository->path("app/inner/pipe.yaml")), 0600);
        const Row app = render();
        VERIFY_CONTAINS(app.message, cause);
        QVERIFY(!app.message.contains("hunter2"));
        QCOMPARE(app.location.text(), "app/inner/kustomization.yaml:1");
        QCOMPARE(m_repository->buildCount, 0);
    }

    void aResourceAboveTheFolderButInsideTheRootBuilds()
    {
        write("up.yaml", configMap("up"));
        write("app/kustomization.yaml", "resources: [../up.yaml]");
        QCOMPARE(namesIn(render()), {"up"});
    }

    void aConfinedProgramHasNoNetwork()
    {
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        ProgramRun run{
            "/bin/bash", {"-c", u": </dev/tcp/127.0.0.1/%1"_s.arg(server.serverPort())}, m_repository->path(), {}};
        VERIFY_OK(runProgram(run));
        run.confinedTo = m_repository->path();
        VERIFY_CONTAINS(errorText(runProgram(run)), "socket: Permission denied");
    }

    void theKernelKeepsABuildInsideItsStage()
    {
        if (syscall(SYS_landlock_create_ruleset, nullptr, 0, 1) < 0)
            QSKIP("This kernel has no Landlock.");
        write("inside", "in");
        writeFile(m_repository->outside("private"), "out");
        ProgramRun run{"/bin/cat", {"inside"}, m_repository->path(), {}};
        run.confinedTo = m_repository->path();
        QCOMPARE(runProgram(run).value_or(""), "in");
        run.arguments = {"../private"};
        VERIFY_CONTAINS(errorText(runProgram(run)), "Permission denied");
    }

    void anAliasBombFailsItsKustomizationAlone()
    {
        write("app/bomb.yaml", configMap("a") + aliasBomb());
        write("inline/kustomization.yaml", "patches:\n- patch: |\n    " + aliasBomb().replace("\n", "\n    "));
        write("fine/a.yaml", configMap("a"));
        write("cluster/more.yaml", kustomization("fine", "./fine") + kustomization("inline", "./inline"));
        VERIFY_CONTAINS(render().message, "app/bomb.yaml:12: The YAML is too large to build: more than 2000000 values");
        QCOMPARE(m_repository->row("inline").location.text(), "inline/kustomization.yaml:2");
        QCOMPARE(m_repository->states(), "app=failed fine=ready inline=failed");
        QCOMPARE(m_repository->buildCount, 1);
    }

    void aHungBuildIsStoppedAndFailsAlone()
    {
        write("app/hang.yaml", configMap("a"));
        write("fine/a.yaml", configMap("a"));
        write("cluster/more.yaml", kustomization("fine", "./fine"));
        m_repository->wrapKustomize("if [ -e hang.yaml ]; then sleep 600; fi");
        m_repository->options.timeout = 3s;
        VERIFY_CONTAINS(render().message, "kustomize did not finish within 3 s");
        QCOMPARE(m_repository->states(), "app=failed fine=ready");
    }

    void anErrorNamesTheFileAndLine_data()
    {
        QTest::addColumn<QString>("buildFile");
        QTest::addColumn<QString>("other");
        QTest::addColumn<QString>("place");
        QTest::addColumn<QString>("cause");
        QTest::newRow("syntax") << "resources: [a.yaml, b.yaml]" << "kind: A\nmetadata: a: b\n"
                                << "b.yaml:2" << "failed to decode";
        QTest::newRow("tab") << "resources: [b.yaml]" << "kind: A\nspec:\n  a: b\n\tc: d\n"
                             << "b.yaml:4" << "indented with a tab";
        QTest::newRow("conflict") << "resources: [b.yaml]" << "kind: A\n<<<<<<< HEAD\na: b\n=======\n"
                                  << "b.yaml:2" << "merge conflict";
        QTest::newRow("key twice") << "resources: [b.yaml]" << configMap("b") + configMap("c").mid(4) << "b.yaml:6"
                                   << "a --- is missing";
        QTest::newRow("no dash") << "resources: [a.yaml]\npatches:\n  path: b.yaml" << "" << "kustomization.yaml:3"
                                 << "Is a dash missing?";
        QTest::newRow("no name") << "resources: [b.yaml]" << configMap("b") + "---\nkind: A" << "b.yaml:7"
                                 << "has no metadata.name";
        QTest::newRow("typo") << "resources:\n- a.yaml\n- b.yml" << "" << "kustomization.yaml:3"
                              << "did you mean b.yaml?";
        QTest::newRow("twice") << "resources: [a.yaml, b.yaml]" << "\n" + configMap("a") << "b.yaml:3"
                               << "already registered";
        QTest::newRow("unknown field") << "resources: [a.yaml]\nresorces: []" << "" << "kustomization.yaml:2"
                                       << "unknown field";
        QTest::newRow("no target") << "resources: [a.yaml]\npatches: [{path: b.yaml}]" << configMap("other")
                                   << "b.yaml:2" << "no matches";
        QTest::newRow("bad path")
            << "resources: [a.yaml]\npatches:\n- {target: {name: a}, patch: '- {op: remove, path: /no/such}'}"
            << "" << "kustomization.yaml:3" << "/no/such";
        QTest::newRow("chart") << "helmCharts: [{name: a}]" << "" << "kustomization.yaml:1"
                               << "must specify --enable-helm";
    }

    void anErrorNamesTheFileAndLine()
    {
        QFETCH(const QString, buildFile);
        QFETCH(const QString, other);
        QFETCH(const QString, place);
        QFETCH(const QString, cause);
        write("app/inner/kustomization.yaml", buildFile);
        write("app/inner/a.yaml", configMap("a"));
        write("app/inner/b.yaml", other);
        const QString message = render().message;
        VERIFY_CONTAINS(message, "app/inner/" + place + ": ");
        VERIFY_CONTAINS(message, cause);
        QVERIFY2(!message.contains("pilothouse-stage") && !message.contains("accumulat"), qPrintable(message));
    }

    void anErrorQuotesNoSecret_data()
    {
        QTest::addColumn<QString>("buildFile");
        QTest::newRow("no key") << "secretGenerator: [{name: s, literals: [hunter2]}]";
        QTest::newRow("key twice") << "secretGenerator: [{name: s, literals: [a=hunter2, a=hunter2]}]";
        QTest::newRow("nameless patch") << "patches: [{patch: '{kind: Secret, stringData: {a: hunter2}}'}]";
        QTest::newRow("wrong operation") << "patches: [{patch: '[{op: add, value: hunter2}]', target: {kind: Secret}}]";
        QTest::newRow("broken patch") << "patches: [{patch: 'stringData: {a: hunter2'}]";
        QTest::newRow("nameless resource") << "resources: [nameless.yaml]";
    }

    void anErrorQuotesNoSecret()
    {
        QFETCH(const QString, buildFile);
        write("app/kustomization.yaml", buildFile);
        write("app/nameless.yaml", "kind: Secret\nstringData: {a: hunter2}");
        const Row app = render();
        QCOMPARE(app.state, State::Failed);
        QVERIFY2(!app.message.contains("hunter2"), qPrintable(app.message));
    }

    void skippingTheSchemaChangesNoOutput_data()
    {
        QTest::addColumn<QString>("resources");
        QTest::addColumn<QString>("patch");
        QTest::addColumn<QString>("target");
        QTest::addColumn<bool>("skips");
        const QString head = "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, ";
        const QString merge =
            head + "metadata: {name: r, finalizers: [b]}, spec: {values: {env: [{name: B, value: v}], keep: null}}}";
        const QString others = deployment + "---\n{apiVersion: v1, kind: Namespace, metadata: {name: n}}\n"
                               + "---\n{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: s}}\n"
                               + "---\n{apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: i}}\n";
        QTest::newRow("custom by name") << release + others << merge << "null" << true;
        QTest::newRow("custom by kind") << release + others << merge << "{kind: HelmRelease}" << true;
        QTest::newRow("custom by group") << release + others << merge << "{group: 'helm.*'}" << true;
        QTest::newRow("delete") << release + others << head + "metadata: {name: r}, $patch: delete}" << "null" << true;
        QTest::newRow("replace") << release << head + "metadata: {name: r}, spec: {values: {$patch: replace, a: 1}}}"
                                 << "null" << true;

        const QString containers = "spec: {template: {spec: {containers: [{name: c, image: new}]}}}}";
        QTest::newRow("built in") << deployment
                                  << "{apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, " + containers
                                  << "null" << false;
        QTest::newRow("custom patch on a built-in target")
            << deployment << head + "metadata: {name: r}, " + containers << "{name: d}" << false;
        QTest::newRow("built in inside custom")
            << "---\n" + head + "metadata: {name: r}, spec: " + embedded.arg("{name: a}") + "}"
            << head + "metadata: {name: r}, spec: {spec: {template: {spec: {containers: [{name: b}]}}}}}" << "null"
            << false;
    }

    /// Where the schema is kept, the test shows that it had to be.
    void skippingTheSchemaChangesNoOutput()
    {
        QFETCH(const QString, resources);
        QFETCH(const QString, patch);
        QFETCH(const QString, target);
        QFETCH(const bool, skips);
        write("app/all.yaml", resources);
        write("app/patch.yaml", patch);
        write("app/kustomization.yaml", "resources: [all.yaml]\npatches: [{path: patch.yaml, target: " + target + "}]");
        compareWithFlux(render("targetNamespace: shop"));
        const Inputs inputs = inputsOfApp();
        QCOMPARE(canSkipSchema(inputs), skips);
        const QByteArray withSchema = runKustomize(inputs, Schema::BuiltIn, m_repository->options, {}).value();
        QCOMPARE(runKustomize(inputs, Schema::Empty, m_repository->options, {}).value() == withSchema, skips);
    }

    void buildsAreCachedByContent()
    {
        m_repository->options.cacheFolder = m_repository->outside("cache");
        const auto buildsFor = [this](const QString &value) {
            write("app/a.yaml", configMap("a", "k: " + value));
            return fieldOf(render(), "data.k") == value ? m_repository->buildCount : -1;
        };
        QCOMPARE(buildsFor("one"), 1);
        QCOMPARE(buildsFor("one"), 0);
        QCOMPARE(buildsFor("two"), 1);
        QCOMPARE(buildsFor("one"), 0);
        for (const auto &entry : QDirListing(m_repository->options.cacheFolder))
            QFile::resize(entry.filePath(), entry.size() - 5);
        QCOMPARE(buildsFor("one"), 1);
        m_repository->options.cacheFolder = "/proc/none";
        QCOMPARE(buildsFor("one"), 1);
    }

    void noSecretReachesTheCache()
    {
        m_repository->options.cacheFolder = m_repository->outside("cache");

        write("app/a.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: hunter1}}");
        write("generated/kustomization.yaml", "secretGenerator: [{name: s, literals: [a=hunter2]}]");
        write("copied/a.yaml", "{apiVersion: v1, kind: Secret, stringData: {a: hunter3},\n"
                               " metadata: {name: s, annotations: {config.kubernetes.io/local-config: 'true'}}}\n"
                                   + configMap("c", "a: x"));
        write("copied/kustomization.yaml",
              "resources: [a.yaml]\nreplacements: [{source: {kind: Secret, fieldPath: stringData.a},\n"
              "  targets: [{select: {name: c}, fieldPaths: [data.a]}]}]");
        write("parent/ks.yaml", kustomization("child", "./child",
                                              "namePrefix: x${TOKEN}\npatches: [{target: {kind: Secret}, patch: "
                                              "'{kind: Secret, metadata: {name: s}, stringData: {a: hunter5}}'}]"));
        write("slip/a.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: {hunter6}}}");
        write("child/a.yaml", configMap("a"));
        write("sops/a.yaml", sopsSecret("encrypted", "KEY"));
        write("cluster/more.yaml", kustomization("generated", "./generated") + kustomization("copied", "./copied")
                                       + kustomization("parent", "./parent", "postBuild: {}")
                                       + kustomization("sops", "./sops", "decryption: {provider: sops}")
                                       + kustomization("slip", "./slip"));
        render();
        QCOMPARE(m_repository->states(),
                 "app=ready child=ready copied=ready generated=ready parent=ready slip=ready sops=ready");
        QVERIFY(!compactJson(m_repository->row("parent").objects().first().json).contains("hunter"));
        m_repository->options.supplied = {{"TOKEN", "hunter4"}};
        write("parent/ks.yaml", kustomization("child", "./child", "namePrefix: x${TOKEN,,}"));
        QCOMPARE(namesIn(m_repository->rendered("child")), {"xhunter4a"});
        VERIFY_CONTAINS(cacheContents(), "name: encrypted");
        QVERIFY2(!cacheContents().contains("hunter") && !cacheContents().contains("aHVudGVy"),
                 qPrintable(cacheContents()));
    }
};

QTEST_GUILESS_MAIN(TestBuild)
#include "tst_build.moc"
