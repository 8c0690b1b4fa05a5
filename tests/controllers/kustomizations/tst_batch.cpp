#include "controllers/kustomizations/builder/builder.h"
#include "tests/support/fluxrepository.h"

#include <QRandomGenerator>
#include <QThreadPool>

using namespace Flux;

namespace {

/// A build of objects that refer to each other by names from a pool. In a small one, neighbours often meet.
void writeRandomApp(const FluxRepository &repository, const QString &folder, int poolSize, QRandomGenerator &random)
{
    const auto name = [&] { return u"n%1"_s.arg(random.bounded(poolSize)); };
    const auto perhaps = [&random](int oneIn, const QString &text) {
        return random.bounded(oneIn) == 0 ? text + "\n" : QString();
    };
    const QString head = "---\n{apiVersion: %1, kind: %2, metadata: {name: " + folder + "}, %3}";
    const QString pod =
        u"spec: {template: {spec: {containers: [{name: c, envFrom: [{configMapRef: {name: %1}}]}]}}}"_s.arg(name());
    repository.write(folder + "/all.yaml",
                     head.arg("apps/v1", "Deployment", pod) + "\n"
                         + head.arg("example.com/v1", "App", "spec: {settings: " + name() + "}") + "\n"
                         + perhaps(3, head.arg("rbac.authorization.k8s.io/v1", "ClusterRoleBinding",
                                               "subjects: [{kind: ServiceAccount, name: " + name() + "}]"))
                         + perhaps(2, "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: " + name() + "}}"));
    repository.write(folder + "/references.yaml",
                     "nameReference: [{kind: ConfigMap, fieldSpecs: [{kind: App, path: spec/settings}]}]");
    repository.write(folder + "/kustomization.yaml",
                     u"resources: [all.yaml]\nnamespace: space%1\n"_s.arg(random.bounded(2))
                         + u"configMapGenerator: [{name: %1, literals: [from=%2-app]}]\n"_s.arg(name(), folder)
                         + perhaps(3, "configurations: [references.yaml]") + perhaps(8, "namePrefix: p-")
                         + perhaps(12, "sortOptions: {order: legacy}")
                         + perhaps(4, "patches: [{target: {kind: App}, patch: '{apiVersion: example.com/v1, kind: App, "
                                      "metadata: {name: a}, b: 1}'}]")
                         + perhaps(20, "replicas: [{name: absent, count: 1}]"));
}

/// Enough for three parts, with a patch for every tenth.
void writeLongList(const FluxRepository &repository, const QString &moreOfSpec = {})
{
    const QString patch = "patches: [{target: {labelSelector: tenth}, patch: '- {op: add, path: /patched, value: 1}'}]";
    repository.write("cluster/app.yaml", kustomization("app", "app", moreOfSpec.isEmpty() ? patch : moreOfSpec));
    const QString object = "{apiVersion: example.com/v1, kind: App, metadata: {name: n%1, labels: {%2: a}}, uses: n0}";
    for (int i = 0; i < 180; ++i)
        repository.write(u"app/%1.yaml"_s.arg(100 + i), object.arg(i).arg(i % 10 == 0 ? "tenth" : "other"));
}

QStringList outputsOf(Builder &builder, const QList<Job> &jobs)
{
    QStringList texts(jobs.size());
    const auto deliver = [&texts](qsizetype index, const Output &output) {
        texts[index] = output.failure.value_or(Error()).text();
        for (const RenderedObject &object : output.objects)
            texts[index] += compactJson(object.json);
    };
    builder.render(jobs, deliver, {});
    return texts;
}

} // namespace

/// Small builds share a process, and a long one is shared among several. Neither must be able to tell.
class TestBatch : public QObject
{
    Q_OBJECT

private slots:
    void generatedBuildsComeOutAsTheyDoAlone()
    {
        QRandomGenerator random(11);
        int roundsThatShared = 0;
        for (int round = 0; round < 60; ++round) {
            const FluxRepository repository;
            const QStringList folders{"a", "b", "c", "d", "e", "f"};
            for (const QString &folder : folders)
                writeRandomApp(repository, folder, round < 40 ? 9 : 90, random);
            const auto tree = std::make_shared<SourceTree>(SourceTree::ofFolder(repository.path()).value());
            QList<Job> jobs;
            QStringList alone;
            Builder solitary(repository.options);
            for (const QString &folder : folders) {
                jobs.append({std::make_shared<Kustomization>(Manifest(yaml(kustomization(folder, folder)))), tree, {}});
                alone += outputsOf(solitary, {jobs.last()});
            }
            Builder sharing(repository.options);
            QCOMPARE(outputsOf(sharing, jobs), alone);
            roundsThatShared += sharing.processCount() < solitary.processCount() ? 1 : 0;
        }
        QCOMPARE_GE(roundsThatShared, 10);
    }

    void independentBuildsShareProcessesAndABrokenOneFailsAlone()
    {
        FluxRepository repository;
        const int count = 8 * QThread::idealThreadCount();
        for (int i = 0; i < count; ++i) {
            const QString name = u"app%1"_s.arg(i);
            repository.write("cluster/" + name + ".yaml", kustomization(name, name));
            repository.write(name + "/a.yaml", i == 1 ? "# Nothing." : configMap(name, "text: \"a\\n---\\nb\\n\\n\""));
        }
        repository.render();
        QCOMPARE(repository.processCount, count / 8);
        QCOMPARE(namesIn(repository.row("app1")), QStringList());
        QCOMPARE(fieldOf(repository.row("app3"), "data.text"), "a\n---\nb\n\n");

        repository.write("app1/a.yaml", "broken: yes");
        QCOMPARE(repository.rendered("app1").state, State::Failed);
        QCOMPARE(repository.states().count("=ready"), count - 1);
    }

    void aLongListIsBuiltInPartsAndComesOutAsFluxHasIt()
    {
        FluxRepository repository;
        writeLongList(repository);
        const Row row = repository.rendered();
        QCOMPARE(repository.processCount, 3);

        const QString command =
            "build kustomization app --path app --kustomization-file cluster/app.yaml --dry-run --kubeconfig /dev/null";
        const Finished flux = runToEnd("flux", command.split(' '), repository.path());
        QVERIFY2(flux.status == 0, qPrintable(flux.err));
        const QList<Yaml::Document> expected = Yaml::read(flux.out).value();
        QCOMPARE(expected.size(), 180);
        QCOMPARE(row.objects().size(), 180);
        for (qsizetype i = 0; i < expected.size(); ++i) {
            QCOMPARE(row.objects()[i].json, expected[i].value.toObject());
            QCOMPARE(row.objects()[i].origin.start.file, u"app/%1.yaml"_s.arg(100 + i));
        }
    }

    void whatOnePartMeansForAnotherIsNotLost()
    {
        FluxRepository repository;
        writeLongList(repository, "targetNamespace: shop");
        repository.write("app/000.yaml", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}");
        repository.write("app/999.yaml", "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, "
                                         "metadata: {name: web}, subjects: [{kind: ServiceAccount, name: web}]}");
        QCOMPARE(repository.rendered().objects().last().json["subjects"][0]["namespace"], "shop");

        repository.write("app/000.yaml", "");
        repository.write("app/999.yaml", "{apiVersion: example.com/v1, kind: App, metadata: {name: n0}}");
        QCOMPARE(repository.rendered().state, State::Failed);

        repository.write("app/999.yaml", "");
        writeLongList(repository,
                      "patches: [{patch: '{apiVersion: example.com/v1, kind: App, metadata: {name: n179}, a: 1}'}]");
        QCOMPARE(repository.rendered().objects().last().json["a"], 1);
    }

    void aCustomKindWithABuiltInNameIsStillReferredTo()
    {
        FluxRepository repository;
        writeLongList(repository);
        repository.write("app/000/kustomization.yaml", "{namePrefix: p-, resources: [web.yaml]}");
        repository.write("app/000/web.yaml",
                         "{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web}}");
        repository.write("app/999.yaml", "{apiVersion: example.com/v1, kind: Ingress, metadata: {name: web}, "
                                         "spec: {backend: {serviceName: web}}}");
        QCOMPARE(repository.rendered().objects().last().json.value("spec")["backend"]["serviceName"], "p-web");
    }

    void aFileThatTwoPartsListFailsThoughAPatchDeletesItsObject()
    {
        FluxRepository repository;
        writeLongList(repository, "patches: [{target: {name: n0}, patch: '{$patch: delete, apiVersion: example.com/v1, "
                                  "kind: App, metadata: {name: n0}}'}]");
        QCOMPARE(repository.rendered().objects().size(), 179);
        repository.write("app/999/kustomization.yaml", "resources: [../100.yaml]");
        QCOMPARE(repository.rendered().state, State::Failed);
    }

    void aFailureIsToldOnceTheSilenceIsOverThoughNoJobHasEnded()
    {
        FluxRepository repository;
        repository.write("cluster/all.yaml", kustomization("slow", "slow") + kustomization("broken", "absent"));
        repository.write("slow/a.yaml", configMap("a"));
        const QString told = repository.outside("told");
        repository.wrapKustomize(u"until [ -e '%1' ]; do sleep 0.05; done"_s.arg(told));
        repository.silence = 1s;
        repository.onProgress = [&told](const Report &partial) {
            if (std::ranges::contains(partial.rows, State::Failed, &Row::state))
                writeFile(told, {});
        };
        repository.render();
        QCOMPARE(repository.states(), "broken=failed slow=ready");
    }
};

QTEST_GUILESS_MAIN(TestBatch)
#include "core/yaml/reader.h"
#include "tst_batch.moc"
