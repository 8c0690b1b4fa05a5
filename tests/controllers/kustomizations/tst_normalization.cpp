#include "controllers/kustomizations/apply/changes/normalization.h"
#include "controllers/kustomizations/apply/cluster/manifests.h"
#include "core/objects/fields.h"
#include "core/objects/kinds.h"
#include "core/yaml/reader.h"
#include "tests/support/controlplane.h"
#include "tests/support/fluxrepository.h"
#include "tests/support/httpstandin.h"

#include <QRandomGenerator>

using namespace Flux;

namespace {

/// Has a real server's kinds and one Kustomization, and keeps what it is asked to apply.
class ApplyRecorder : public HttpStandIn
{
public:
    explicit ApplyRecorder(ControlPlane &plane)
        : m_plane(plane)
    {
    }

    QHash<ObjectId, QJsonObject> applied;

private:
    QByteArray respond(const Request &request) override
    {
        const QByteArray json = "Content-Type: application/json\r\n";
        if (request.method == "PATCH") {
            const QJsonObject object = QJsonDocument::fromJson(request.body).object();
            applied.insert(Object(typeOf(object), object).id, object);
            return answer(200, request.body, json);
        }
        static const QRegularExpression discovery("^/(version|api(/v1)?|apis(/[^/]+/[^/]+)?)$");
        const QString path = QUrl(request.target).path();
        if (path == "/apis/kustomize.toolkit.fluxcd.io/v1")
            return answer(200, R"({"resources":[{"name":"kustomizations","kind":"Kustomization","namespaced":true}]})",
                          json);
        if (path.endsWith("/kustomizations/app"))
            return answer(200, QJsonDocument(yaml(kustomization("app", "./app"))).toJson(), json);
        if (path.contains(discovery))
            return answer(200, m_plane.kubectl("get --raw " + path), json);
        return answer(404, R"({"apiVersion":"v1","kind":"Status","status":"Failure","reason":"NotFound","code":404})",
                      json);
    }

    ControlPlane &m_plane;
};

/// Makes values from a server's OpenAPI, which owes nothing to our table.
class Inventor
{
public:
    enum class Leaves { Set, Zero, Null, AtRandom };

    Inventor(QJsonObject schemas, Leaves leaves, quint32 seed)
        : m_schemas(std::move(schemas))
        , m_leaves(leaves)
        , m_random(seed)
    {
    }

    QJsonValue valueOf(const QJsonValue &schema, const QString &name = {})
    {
        if (schema["allOf"].isArray())
            return valueOf(schema["allOf"][0]);
        if (const QString target = schema["$ref"].toString().section('/', -1); !target.isEmpty())
            return valueOf(m_schemas.value(target), target);
        if (happens(12))
            return QJsonValue::Null;
        if (schema["type"] == "array")
            return happens(4) ? QJsonArray() : QJsonArray{valueOf(schema["items"])};
        if (schema["additionalProperties"].isObject())
            return happens(4) ? QJsonObject() : QJsonObject{{"key", valueOf(schema["additionalProperties"])}};
        return schema["properties"].isObject() ? structOf(schema["properties"].toObject()) : leafOf(schema, name);
    }

    QJsonObject structOf(const QJsonObject &properties)
    {
        QJsonObject object;
        for (const QString &key : happens(12) ? QStringList() : properties.keys()) {
            if (!happens(6))
                object.insert(key, valueOf(properties[key]));
        }
        // kustomize panics at this in the subject of a role binding.
        if (properties.contains("apiGroup") && object.value("namespace").isNull())
            object.remove("namespace");
        // And it refuses a webhook's service that has no name.
        if (properties.contains("path") && properties.contains("namespace") && !object.value("name").isString())
            object.insert("name", "a");
        if (happens(6))
            object.insert("misspelt", "a");
        return object;
    }

private:
    bool happens(int oneIn) { return m_leaves == Leaves::AtRandom && m_random.bounded(oneIn) == 0; }

    QJsonValue leafOf(const QJsonValue &schema, const QString &name)
    {
        const bool isZero = m_leaves == Leaves::Zero || happens(2);
        if (m_leaves == Leaves::Null)
            return QJsonValue::Null;
        if (name.endsWith("Time"))
            return name.endsWith("MicroTime") ? "2026-01-01T00:00:00.000001Z" : "2026-01-01T00:00:00Z";
        if (name.endsWith("Quantity"))
            return isZero ? "0" : "5Mi";
        if (schema["type"] == "object")
            return QJsonObject();
        if (schema["type"] == "boolean")
            return !isZero;
        if (schema["type"] == "string")
            return isZero ? "" : "dGV4dA==";
        return isZero ? 0 : 3;
    }

    QJsonObject m_schemas;
    Leaves m_leaves;
    QRandomGenerator m_random;
};

/// Where they first differ; empty if they do not.
QString difference(const QJsonValue &ours, const QJsonValue &fluxs, const QString &path)
{
    if (ours == fluxs)
        return {};
    if (ours.isObject() && fluxs.isObject()) {
        for (const QString &key : ours.toObject().keys() + fluxs.toObject().keys()) {
            if (ours[key] != fluxs[key])
                return difference(ours[key], fluxs[key], path + '.' + key);
        }
    }
    for (qsizetype i = 0; ours.isArray() && fluxs.isArray() && i < ours.toArray().size(); ++i) {
        if (ours[i] != fluxs[i])
            return difference(ours[i], fluxs[i], u"%1[%2]"_s.arg(path).arg(i));
    }
    return u"%1 is %2, but %3 from Flux"_s.arg(path, QDebug::toString(ours), QDebug::toString(fluxs));
}

} // namespace

/// What becomes of an object on its way through its Go type.
class TestNormalization : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;

    static Result<Normalized> normalized(const QString &text, const QString &flux = "2.8")
    {
        return normalize(prepared(Manifest(yaml(text), {})), QVersionNumber::fromString(flux));
    }

    static QString pod(const QString &spec)
    {
        return "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {" + spec + "}}";
    }

    /// Several objects of each kind that can be applied in that group and version.
    QList<QJsonObject> inventFor(const QString &groupVersionPath)
    {
        const QJsonDocument api = QJsonDocument::fromJson(m_plane.kubectl("get --raw /openapi/v3/" + groupVersionPath));
        const QJsonObject schemas = api["components"]["schemas"].toObject();
        const QJsonDocument list = QJsonDocument::fromJson(m_plane.kubectl("get --raw /" + groupVersionPath));
        QList<QJsonObject> objects;
        for (const QJsonValue resource : list["resources"].toArray()) {
            if (resource["name"].toString().contains('/') || !resource["verbs"].toArray().contains("patch"))
                continue;
            const QString kind = resource["kind"].toString();
            const QStringList names = schemas.keys().filter(QRegularExpression(R"(^io\.k8s\.api\..*\.)" + kind + '$'));
            for (int round = 0; round < 8 && !names.isEmpty(); ++round) {
                Inventor inventor(schemas, static_cast<Inventor::Leaves>(std::min(round, 3)), round);
                QJsonObject object = inventor.structOf(schemas[names.first()]["properties"].toObject());
                object["apiVersion"] = list["groupVersion"];
                object["kind"] = kind;
                object["metadata"] = yaml(u"{name: %1-%2, finalizers: [], generateName: ''}"_s
                                              .arg(list["groupVersion"].toString().section('/', -1))
                                              .arg(round));
                if (resource["namespaced"].toBool())
                    setField(object, {"metadata", "namespace"}, "default");
                objects.append(object);
            }
        }
        return objects;
    }

    /// How what we would send for \a manifests differs from what `flux diff` sends.
    QStringList differencesFromFlux(const QByteArray &manifests)
    {
        ApplyRecorder recorder(m_plane);
        const QTemporaryDir folder;
        writeFile(folder.filePath("app/objects.yaml"), manifests);
        const QString config = "{current-context: a, contexts: [{name: a, context: {cluster: a}}], "
                               "clusters: [{name: a, cluster: {server: '%1'}}]}";
        const QString kubeconfig = writeFile(folder.filePath("kubeconfig"), config.arg(recorder.url()).toUtf8());
        QProcess diff;
        diff.setEnvironment({"HOME=" + folder.path()});
        diff.start("flux", {"diff", "kustomization", "app", "--path", folder.filePath("app"), "--kubeconfig",
                            kubeconfig, "--progress-bar=false", "--kube-api-qps=1000"});
        if (!QTest::qWaitFor([&diff] { return diff.state() == QProcess::NotRunning; }, 4 * waitLimit))
            return {"flux diff did not end"};
        if (recorder.applied.isEmpty())
            return {"flux diff sent nothing: " + diff.readAllStandardError()};

        QStringList differences;
        const QList<Yaml::Document> documents = Yaml::read(manifests).value();
        for (const Yaml::Document &document : documents) {
            const Manifest manifest(document.value.toObject(), {});
            QJsonObject ours = normalize(prepared(manifest), {2, 8}).value().sent;
            QJsonObject fluxs = recorder.applied.value(manifest.id);
            // The build adds these labels. A null creationTimestamp is nothing to the server.
            for (const char *key : {"name", "namespace"}) {
                const FieldPath label{"metadata", "labels", keyPrefix + key};
                setField(ours, label, fieldAt(fluxs, label));
            }
            setField(fluxs, {"metadata", "creationTimestamp"}, QJsonValue::Undefined);
            // Nor is the empty status that Flux gives a CRD.
            if (manifest.id.type == crdKind && !ours.contains("status"))
                fluxs.remove("status");
            if (const QString first = difference(ours, fluxs, manifest.id.text()); !first.isEmpty())
                differences.append(first.left(300));
        }
        return differences;
    }

private slots:
    void everyFieldOfEveryBuiltInKindIsSentAsFluxSendsIt()
    {
        QByteArray manifests;
        QSet<GroupKind> kinds;
        for (const QString &version : QString(m_plane.kubectl("api-versions")).split('\n', Qt::SkipEmptyParts)) {
            for (const QJsonObject &object : inventFor((version == "v1" ? "api/" : "apis/") + version)) {
                manifests += "\n---\n" + QJsonDocument(object).toJson(QJsonDocument::Compact);
                kinds.insert(typeOf(object));
            }
        }
        QCOMPARE_GE(kinds.size(), 50);
        const QStringList differences = differencesFromFlux(manifests);
        QVERIFY2(differences.isEmpty(), qPrintable(differences.mid(0, 20).join('\n')));
    }

    void fluxsOwnManifestsAreSentAsFluxSendsThem()
    {
        Finished install = runToEnd("flux", {"install", "--export"});
        QCOMPARE(install.status, 0);
        // Flux respells a quantity, which we leave to the server.
        install.out.replace("pods: \"1000\"", "pods: 1k").replace("cpu: 1000m", "cpu: \"1\"");
        const QStringList differences = differencesFromFlux(install.out);
        QVERIFY2(differences.isEmpty(), qPrintable(differences.join('\n')));
    }

    void aFieldIsKnownFromTheFluxThatHasIt()
    {
        const QString text = pod("hostnameOverride: a");
        QCOMPARE(normalized(text, "2.6.1")->unknownFields, {"spec.hostnameOverride"});
        QCOMPARE(normalized(text, "2.6.1")->kept["spec"], QJsonObject());
        QCOMPARE(normalized(text, "2.7")->kept["spec"], yaml("hostnameOverride: a"));
        QCOMPARE(normalized(text, "2.0")->kept["spec"], QJsonObject());
    }

    void anUnknownFieldIsNamedByItsPath()
    {
        QCOMPARE(normalized(pod("containers: [{name: a}, {name: b, imag: c}]"), "2.9.4")->unknownFields,
                 {"spec.containers[1].imag"});
    }

    void aFluxNewerThanOurTypesIsNotSecondGuessed()
    {
        QCOMPARE(normalized(pod("novelty: a, another: null, nodeName: ''"), "2.99")->kept["spec"], yaml("novelty: a"));
        VERIFY_CONTAINS(errorText(normalized(pod("novelty: false"), "2.99")), "spec.novelty is empty");
    }

    void aValueOfTheWrongTypeIsLeftForTheServerToRefuse()
    {
        const QString spec = "tolerations: {}, nodeSelector: [], hostNetwork: '', nodeName: 0, affinity: a";
        QCOMPARE(normalized(pod(spec))->kept["spec"], yaml('{' + spec + '}'));
    }

    void otherKindsAreSentAsTheyAre()
    {
        for (const QString type : {"example.com/v1, kind: Pod", "apiregistration.k8s.io/v1, kind: APIService",
                                   "apiextensions.k8s.io/v1, kind: CustomResourceDefinition"}) {
            const QString text = "{apiVersion: " + type + ", metadata: {name: a}, spec: {a: null, b: [], c: ''}}";
            QCOMPARE(normalized(text)->sent, yaml(text));
        }
    }

    void aCrdKeepsTheCaThatWasInjectedIntoIt()
    {
        const QString text = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, "
                             "metadata: {name: a}, spec: {conversion: {webhook: {clientConfig: {url: a%1}}}}}";
        for (const char *empty : {", caBundle: ''", ", caBundle: null", ", caBundle: Cg=="})
            QCOMPARE(normalized(text.arg(empty))->sent, yaml(text.arg("")));
    }
};

QTEST_GUILESS_MAIN(TestNormalization)
#include "tst_normalization.moc"
