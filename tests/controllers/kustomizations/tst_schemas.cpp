#include "controllers/kustomizations/schemas/schemas.h"
#include "tests/support/charts.h"
#include "tests/support/controlplane.h"

using namespace Flux;

namespace {

const QString widgetCrd = R"(
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [size, mode]
            properties:
              size: {type: integer}
              mode: {type: string, enum: [fast, slow], default: slow}
              ratio: {type: number}
              port: {x-kubernetes-int-or-string: true}
              parts: {type: array, items: {type: object, properties: {name: {type: string}}}}
              tags: {type: object, additionalProperties: {type: string}}
              free: {type: object, x-kubernetes-preserve-unknown-fields: true}
)";

QString widget(const QString &spec)
{
    return "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w, namespace: default}\nspec: {" + spec + "}\n";
}

/// \a container starts at line 13.
QString deployment(const QString &container)
{
    return R"(apiVersion: apps/v1
kind: Deployment
metadata: {name: d, namespace: default}
spec:
  selector: {matchLabels: {a: b}}
  template:
    metadata:
      labels: {a: b}
    spec:
      containers:
      - name: c
        image: i
        )" + container
           + '\n';
}

} // namespace

class TestSchemas : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;

    Row checked(const QString &object)
    {
        m_repository->write("app/a.yaml", object);
        return m_repository->rendered();
    }

private slots:
    void init()
    {
        m_repository = std::make_unique<FluxRepository>();
        m_repository->options.checksSchemas = true;
        m_repository->write("cluster/app.yaml", kustomization("app", "./app"));
    }

    void weRefuseWhatTheRealServerRefuses()
    {
        ControlPlane plane;
        plane.apply(widgetCrd);
        plane.kubectl("wait --for condition=Established crd/widgets.example.com");
        Schemas schemas;
        schemas.add(Manifest(yaml(widgetCrd)));
        QStringList objects;
        for (const char *spec :
             {"size: 1", "size: '1'", "size: 1.5", "mode: fast", "size: 1, mode: other", "size: 1, sise: 1",
              "size: 1, ratio: 2", "size: 1, ratio: x", "size: 1, port: http", "size: 1, port: true",
              "size: 1, parts: [{name: a}]", "size: 1, parts: [{nmae: a}]", "size: 1, parts: {name: a}",
              "size: 1, tags: {a: b}", "size: 1, tags: {a: 1}", "size: 1, free: {a: [{b: 1}]}"})
            objects << widget(spec);
        for (const char *container :
             {"ports: [{containerPort: 80}]", "ports: [{containerPort: '80'}]", "port: 80",
              "env: [{name: A, value: '1'}]", "env: [{name: A, value: 1}]", "env: {A: b}", "env: null",
              "resources: {limits: {cpu: 0.5, memory: 1Gi}}", "resources: {limits: {memory: 1GB}}", "tty: 'true'",
              "livenessProbe: {httpGet: {port: http}}"})
            objects << deployment(container);
        for (const char *value : {"YQ==", "not base64"})
            objects << u"{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: default}, data: {a: %1}}"_s.arg(
                value);

        const QString kubeconfig = writeFile(m_repository->outside("kubeconfig"), contentsOf(plane.file("kubeconfig")));
        int refusals = 0;
        for (const QString &object : std::as_const(objects)) {
            const Finished server = runToEnd("kubectl",
                                             {"--kubeconfig", kubeconfig, "--cache-dir", m_repository->outside("kube"),
                                              "apply", "--server-side", "--dry-run=server", "-f", "-"},
                                             {}, object.toUtf8());
            QVERIFY2(valueOf(schemas.check(yaml(object))).isEmpty() == (server.status == 0),
                     qPrintable(object + server.err));
            refusals += server.status == 0 ? 0 : 1;
        }
        QCOMPARE(refusals, 17);
    }

    void aFaultNamesItsFileAndLineAndHoldsNothingUp()
    {
        m_repository->write("cluster/after.yaml", kustomization("after", "./after", "dependsOn: [{name: app}]"));
        m_repository->write("after/a.yaml", configMap("a"));
        const Row app =
            checked(deployment("env:\n        - name: A\n          value: 1\n        imagePulPolicy: Always"));
        QCOMPARE(app.message,
                 "app/a.yaml:15: The server would refuse Deployment d: spec.template.spec.containers[0].env[0].value "
                 "is a number, and must be a string. Quote it.");
        VERIFY_CONTAINS(warningsOf(app), "app/a.yaml:16:");
        VERIFY_CONTAINS(warningsOf(app), "(did you mean imagePullPolicy?)");
        QCOMPARE(m_repository->states(), "after=ready app=failed");
    }

    void aKindWithNoSchemaIsUncheckedUntilAChartOrAClusterHasItsCrd()
    {
        const Row unknown = checked(widget("size: big") + configMap("known"));
        QCOMPARE(unknown.state, State::Ready);
        QCOMPARE(unknown.unchecked.size(), 1);
        QCOMPARE(unknown.checkedCount, 1);

        m_repository->options.clusterObjects = fileHolding(widgetCrd.toUtf8(), {});
        VERIFY_CONTAINS(m_repository->rendered().message,
                        "app/a.yaml:4: By the cluster's CRD, the server would refuse Widget w: spec.size");
        m_repository->options.clusterObjects = {};

        writeChart(m_repository->path("charts/web"));
        m_repository->write("charts/web/crds/widget.yaml", widgetCrd);
        m_repository->write("app/release.yaml", helmRelease("web", chartInCheckout()));
        VERIFY_CONTAINS(m_repository->rendered().message, "app/a.yaml:4: The server would refuse Widget w: spec.size");
        VERIFY_CONTAINS(checked(widget("size: 1").replace("/v1", "/v2")).message,
                        "apiVersion is not served: its CRD has only v1");
    }

    void aFaultInAChartsObjectIsBlamedOnTheValueThatMadeIt()
    {
        writeChart(m_repository->path("charts/web"));
        m_repository->write("charts/web/templates/d.yaml", deployment("resources: {{ toJson .Values.resources }}"));
        m_repository->write(
            "app/release.yaml",
            helmRelease("web",
                        chartInCheckout() + "values:\n  other: 1GB\n  resources:\n    limits:\n      memory: 1GB"));
        VERIFY_CONTAINS(m_repository->renderedMaker().message,
                        "app/release.yaml:12: The server would refuse Deployment d");
        QCOMPARE(m_repository->states(), "app=ready");
    }

    void aValueThatIsNotKnownHereSuitsAnyField()
    {
        m_repository->write("cluster/vars.yaml", sopsSecret("vars", "PORT"));
        m_repository->write("cluster/app.yaml",
                            kustomization("app", "./app", "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}"));
        QCOMPARE(checked(deployment("ports:\n        - containerPort: ${PORT}")).state, State::Ready);
    }
};

QTEST_GUILESS_MAIN(TestSchemas)
#include "tst_schemas.moc"
