#include "tests/support/charts.h"

using namespace Flux;

class TestResourceSets : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;

    /// \a spec starts at line 5 of app/set.yaml.
    Row expanded(const QString &spec)
    {
        m_repository->write("app/set.yaml", "apiVersion: fluxcd.controlplane.io/v1\nkind: ResourceSet\nmetadata: "
                                            "{name: my-set, namespace: apps}\nspec:\n  "
                                                + QString(spec).replace("\n", "\n  "));
        return m_repository->renderedMaker("my-set");
    }

    void addProvider(const QString &name, const QString &spec)
    {
        const QString text = "{apiVersion: fluxcd.controlplane.io/v1, kind: ResourceSetInputProvider, "
                             "metadata: {name: %1, namespace: apps, labels: {pick: me}}, spec: {%2}}";
        m_repository->write("app/" + name + ".yaml", text.arg(name, spec));
    }

    static QString namespaceCalled(const QString &name)
    {
        return "resources:\n- apiVersion: v1\n  kind: Namespace\n  metadata:\n    name: " + name + '\n';
    }

private slots:
    void init()
    {
        m_repository = std::make_unique<FluxRepository>();
        m_repository->write("cluster/app.yaml", kustomization("app", "./app"));
    }

    void twoInputsThatMakeOneNamespaceEmitItOnceAndAnUnknownKeyFails()
    {
        const QString inputs = "inputs: [{team: a, app: x}, {team: a, app: z}]\n";
        const Row set =
            expanded(inputs + namespaceCalled("<< inputs.team >>") + "commonMetadata: {labels: {own: label}}");
        QCOMPARE(namesIn(set), {"a"});
        QCOMPARE(fieldOf(set, "metadata.labels"), yaml("{own: label, resourceset.fluxcd.controlplane.io/name: my-set, "
                                                       "resourceset.fluxcd.controlplane.io/namespace: apps}"));
        const Row misspelt = expanded(inputs + namespaceCalled("<< inputs.taem >>"));
        QCOMPARE(misspelt.state, State::Failed);
        QCOMPARE(misspelt.location.text(), "app/set.yaml:10");
        VERIFY_CONTAINS(misspelt.message, "there is no key taem");
    }

    void permutingTwoInputsWithThreeRendersSix()
    {
        m_repository->options.clusterObjects =
            fileHolding(R"({apiVersion: fluxcd.controlplane.io/v1, kind: ResourceSetInputProvider,
            metadata: {name: pull-requests, namespace: apps}, status: {exportedInputs: [{id: 1}, {id: 2}, {id: 3}]}})",
                        {});
        const Row set = expanded(
            "inputStrategy: {name: Permute}\ninputs: [{team: a}, {team: b}]\ninputsFrom: [{name: pull-requests}]\n"
            + namespaceCalled("<< inputs.my_set.team >>-<< inputs.pull_requests.id >>"));
        QCOMPARE(namesIn(set), QStringList({"a-1", "a-2", "a-3", "b-1", "b-2", "b-3"}));
    }

    void staticProvidersAreTakenByNameOrLabelAndOthersAreWarnedOf()
    {
        addProvider("two", "type: Static, defaultValues: {team: b}");
        addProvider("one", "type: Static, defaultValues: {team: a}");
        addProvider("live", "type: GitHubPullRequest");
        const QString resources = namespaceCalled("<< inputs.team >>-<< inputs.provider.name >>");
        const Row set =
            expanded("inputs: [{team: own}]\ninputsFrom: [{selector: {matchLabels: {pick: me}}}]\n" + resources);
        QCOMPARE(namesIn(set), QStringList({"own-my-set", "a-one", "b-two"}));
        VERIFY_CONTAINS(warningsOf(set), "Only a cluster knows the inputs from live");
        QCOMPARE(namesIn(expanded("inputsFrom: [{name: live}]\n" + resources)), QStringList());
        VERIFY_CONTAINS(expanded("inputsFrom: [{name: none}]\n" + resources).message,
                        "app/set.yaml:5: Its ResourceSetInputProvider none is not");
    }

    void templatesKeepOrChangeTypesAsTheOperatorsDo()
    {
        const Row set = expanded(R"(inputs: [{count: 3, text: '4', title: "Fix: Café & bar!", list: [a, b]}]
resources:
- apiVersion: example.com/v1
  kind: Thing
  metadata: {name: << inputs.title | slugify >>}
  spec:
    quoted: << inputs.count | quote >>
    number: << inputs.text | int | add 1 >>
    fallback: << get inputs "none" | default "x" >>
resourcesTemplate: |
  <<- range $item := inputs.list >>
  ---
  apiVersion: example.com/v1
  kind: Thing
  metadata:
    name: << $item >>
    annotations:
      fluxcd.controlplane.io/reconcile: << if eq $item "a" >>disabled<< else >>enabled<< end >>
  spec: << inputs.list | toYaml | nindent 4 >>
  <<- end >>)");
        QCOMPARE(namesIn(set).join(' '), "fix-cafe-and-bar b");
        QCOMPARE(fieldOf(set, "spec"), yaml("{quoted: '3', number: 5, fallback: x}"));
        QCOMPARE(set.objects().last().json.value("spec").toArray(), QJsonArray({"a", "b"}));
    }

    void sprigsFunctionsForListsAndMapsWork()
    {
        const Row set =
            expanded("inputs: [{m: {a: x, b: y}, l: [b, a, b, c]}]\n"
                     + namespaceCalled(
                         "<< without inputs.l \"c\" | uniq | sortAlpha | join \"\" | title >>-<< omit inputs.m \"a\" | "
                         "keys | first >>-<< (split \".\" \"p.q\")._1 | repeat 2 >>-<< kindOf inputs.l >>"));
        QCOMPARE(namesIn(set), {"Ab-b-qq-slice"});
    }

    void aSetMayTakeInputsFromAProviderThatAnotherSetMakes()
    {
        addProvider("first", "type: Static");
        m_repository->write("app/other.yaml",
                            "{apiVersion: fluxcd.controlplane.io/v1, kind: ResourceSet, metadata: {name: other, "
                            "namespace: apps}, spec: {inputsFrom: [{name: first}], resources: [{apiVersion: "
                            "fluxcd.controlplane.io/v1, kind: ResourceSetInputProvider, metadata: {name: made, "
                            "namespace: apps, labels: {a: b}}, spec: {type: Static}}]}}");
        QCOMPARE(namesIn(expanded("inputsFrom: [{selector: {matchLabels: {a: b}}}]\n"
                                  + namespaceCalled("<< inputs.provider.name >>"))),
                 {"made"});
    }

    void stepsMayNotRepeatAnObject()
    {
        const QString step = "- {name: %1, resources: [{apiVersion: v1, kind: Namespace, metadata: {name: %2}}]}\n";
        QCOMPARE(namesIn(expanded("steps:\n" + step.arg("one", "a") + step.arg("two", "b"))), QStringList({"a", "b"}));
        QCOMPARE(expanded("steps:\n" + step.arg("one", "a") + step.arg("two", "a")).message,
                 "app/set.yaml:7: An earlier step makes Namespace/a too.");
    }

    void whatASetMakesIsRenderedAndInTheGraph()
    {
        writeChart(m_repository->path("charts/web"));
        m_repository->write("app/vars.yaml", configMap("vars", "WHO: world", "apps"));
        m_repository->write("tenant/a.yaml", configMap("hello", "who: '${WHO}'"));
        const Row set = expanded(R"(inputs: [{tenant: red}]
resources:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {name: tenant, namespace: << inputs.tenant >>}
  spec:
    path: ./tenant
    sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
    postBuild: {substituteFrom: [{kind: ConfigMap, name: copy}]}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: copy, namespace: << inputs.tenant >>, annotations: {fluxcd.controlplane.io/copyFrom: apps/vars}}
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {name: web, namespace: << inputs.tenant >>}
  spec:
    )" + chartInCheckout());
        QCOMPARE(fieldOf(m_repository->row("tenant"), "data.who"), "world");
        QCOMPARE(toldBy(m_repository->maker("web"), "namespace"), "red");
        for (const Row &made : {m_repository->row("tenant"), m_repository->maker("web")})
            QVERIFY(made.links.contains(Link{set.id, Link::Kind::Parent}));

        m_repository->replace("app/set.yaml", "./tenant", "./none");
        QCOMPARE(m_repository->rendered("tenant").location.text(), "app/set.yaml:11");
    }

    void aSetThatSwellsFailsAlone()
    {
        const Row set =
            expanded("resourcesTemplate: '<< range until 100000 >><< range until 100000 >>x<< end >><< end >>'");
        QCOMPARE(set.state, State::Failed);
        QCOMPARE(m_repository->states(), "app=ready");
    }
};

QTEST_GUILESS_MAIN(TestResourceSets)
#include "tst_resourcesets.moc"
