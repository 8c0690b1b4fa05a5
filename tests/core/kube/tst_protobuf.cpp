#include "core/kube/kinds/pod.h"
#include "core/kube/protobuf/shapes.h"
#include "core/kube/watch/cluster.h"
#include "core/objects/fields.h"
#include "core/objects/kinds.h"
#include "tests/support/controlplane.h"
#include "tests/support/mutation.h"
#include "tests/support/testing.h"

namespace {

/// It has a credential wherever a spec can have one.
const QString pod = R"(
apiVersion: v1
kind: Pod
metadata:
  name: NAME
  namespace: shop
  labels: {app: web, empty: "", helm.toolkit.fluxcd.io/name: web, helm.toolkit.fluxcd.io/namespace: shop}
  annotations:
    consul.hashicorp.com/note: "é \x22quoted\x22 \x5c \t \x01 \U0001F600"
    meta.helm.sh/release-name: web
    meta.helm.sh/release-namespace: shop
  finalizers: [example.com/hold]
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-5d9, uid: "1"}]
spec:
  serviceAccountName: web
  nodeName: node
  nodeSelector: {token: from-selector}
  dnsConfig: {options: [{name: token, value: from-dns}]}
  securityContext: {sysctls: [{name: net.token, value: from-sysctl}]}
  imagePullSecrets: [{name: pull}, {name: other}]
  initContainers: [{name: migrate, image: migrate, args: ["", --password=from-arguments]}]
  containers:
  - name: web
    image: web
    command: [serve]
    ports: [{name: http, containerPort: 80}, {containerPort: 53, protocol: UDP}]
    env:
    - {name: API_TOKEN, value: from-environment}
    - {name: A, valueFrom: {secretKeyRef: {name: keys, key: a}}}
    - {name: B, valueFrom: {configMapKeyRef: {name: settings, key: b, optional: true}}}
    envFrom: [{secretRef: {name: all, optional: true}}, {configMapRef: {name: rest, optional: false}}]
    resources: {limits: {memory: 64Mi}}
    livenessProbe: {httpGet: {path: /live, port: http, httpHeaders: [{name: X-Token, value: from-header}]}}
    readinessProbe: {httpGet: {port: 8080}}
    startupProbe: {exec: {command: [check, --token=from-probe]}}
    lifecycle: {preStop: {exec: {command: [drain, --secret=from-hook]}}}
  volumes:
  - {name: a, secret: {secretName: tls}}
  - {name: b, secret: {secretName: spare, optional: true}}
  - {name: c, configMap: {name: pages}}
  - {name: d, persistentVolumeClaim: {claimName: data}}
  - {name: e, projected: {sources: [{secret: {name: one}}, {configMap: {name: two, optional: true}}]}}
  - {name: f, csi: {driver: example.com, volumeAttributes: {password: from-csi}}}
  - {name: g, flexVolume: {driver: example.com/flex, options: {password: from-flex}}}
  - {name: h, gitRepo: {repository: 'https://user:from-git@example.com/a.git'}}
)";

const QString secretValues =
    "from-arguments from-environment from-header from-probe from-hook from-csi from-flex from-git "
    "from-selector from-dns from-sysctl";

QString statusWith(const QString &container)
{
    return u"{phase: Running, podIP: 10.0.0.1, hostIP: 192.0.2.1, "
           "conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-01T12:00:05Z'}], "
           "containerStatuses: [{name: web, image: web, imageID: '', ready: false, restartCount: 4, %1}]}"_s.arg(
               container);
}

/// Keeps the JSON that its parser was given.
struct Given : Object
{
    Given(const GroupKind &type, const QJsonObject &whole)
        : Object(type, whole)
        , json(whole)
    {
    }
    QJsonObject json;
};

QJsonValue valueAt(QJsonValue value, const FieldPath &path)
{
    for (const QString &step : path)
        value = value.isArray() ? value.toArray().at(step.toInt()) : value.toObject().value(step);
    return value;
}

QStringList describe(const Finding &finding)
{
    QStringList facts{finding.trouble, finding.likeness, finding.helmRelease, timeText(finding.since)};
    facts << finding.manager.value_or(ObjectId()).text() << finding.log.value_or(LogSource()).container;
    facts << QString::number(finding.needsEvents) << QString::number(finding.isOver);
    for (const ObjectId &owner : finding.owners)
        facts << owner.text();
    for (const Suspect &suspect : finding.suspects)
        facts << suspect.id.text() + suspect.blame;
    return facts;
}

} // namespace

/// Pods as protobuf and as JSON, from the real API server.
class TestProtobuf : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;

    template<typename T>
    QList<std::shared_ptr<const T>> list(const Query &query)
    {
        Cluster cluster(m_plane.configFor("operator"), Clock::system());
        return finish(cluster.list<T>(query, {})).value();
    }

    QByteArray listBody(const QString &limit = {})
    {
        Client client(m_plane.configFor("operator"), Clock::system());
        const Request request{.path = {"api", "v1", "pods"},
                              .query = {{"limit", limit}},
                              .accept = "application/vnd.kubernetes.protobuf"};
        return finish(client.get(request, {})).value().body;
    }

private slots:
    void initTestCase()
    {
        const QMap<QString, QString> statuses{
            {"ready", "{phase: Running, conditions: [{type: Ready, status: 'True'}]}"},
            {"evicted", "{phase: Failed, reason: Evicted, message: '%1'}"_L1.arg(secretValues)},
            {"unscheduled",
             "{conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: no volume}]}"},
            {"pull", statusWith("state: {waiting: {reason: ImagePullBackOff, message: not found}}")},
            {"mounting", statusWith("state: {waiting: {reason: ContainerCreating}}")},
            {"config", statusWith("state: {waiting: {reason: CreateContainerConfigError}}")},
            {"crash", statusWith("state: {running: {}}, lastState: {terminated: {exitCode: 137}}")},
            {"negative", statusWith("state: {terminated: {exitCode: -1}}")},
            {"memory", statusWith("state: {terminated: {exitCode: 137, reason: OOMKilled}}")},
            {"deleted", "{phase: Running}"},
        };
        m_plane.kubectl("create namespace shop");
        m_plane.kubectl("-n shop create serviceaccount web");
        for (const auto &[name, status] : statuses.asKeyValueRange()) {
            m_plane.apply(QString(pod).replace("NAME", name));
            m_plane.patch("-n shop --subresource=status pod/" + name, "status: " + status);
        }
        m_plane.kubectl("-n shop delete --wait=false pod/deleted");
    }

    void eachValueIsTheOneThatJsonHas()
    {
        const auto lean = list<Given>(Pod::all());
        const auto whole = list<Given>({podKind});
        QCOMPARE(lean.size(), 10);
        for (qsizetype i = 0; i < lean.size(); ++i) {
            QVERIFY(whole[i]->json["spec"].toObject().contains("dnsPolicy"));
            QVERIFY(!lean[i]->json["spec"].toObject().contains("dnsPolicy"));
            forEachScalar(lean[i]->json, [&](const FieldPath &path, const QJsonValue &scalar) {
                QCOMPARE(scalar, valueAt(whole[i]->json, path));
            });
        }
    }

    void bothEncodingsGiveEqualPods()
    {
        const QList<PodPtr> lean = list<Pod>(Pod::all());
        const QList<PodPtr> whole = list<Pod>({podKind});
        const auto valuesOf = [](const Pod &one) {
            return std::tie(one.id, one.uid, one.resourceVersion, one.generation, one.created, one.deleting, one.labels,
                            one.annotations, one.serviceAccount, one.pullSecrets, one.containers, one.nodeName,
                            one.address, one.hostAddress, one.isReady, one.hasFinished);
        };
        const auto troubleOf = [](const Pod &one) {
            const QStringList pull =
                one.failedPull ? QStringList{one.failedPull->image, one.failedPull->message} : QStringList();
            return one.unready ? describe(*one.unready) + pull : pull;
        };
        QCOMPARE(lean.size(), whole.size());
        QCOMPARE(std::ranges::count(lean, nullptr, &Pod::unready), 1);
        for (qsizetype i = 0; i < lean.size(); ++i) {
            QVERIFY2(valuesOf(*lean[i]) == valuesOf(*whole[i]), qPrintable(lean[i]->id.name));
            QCOMPARE(troubleOf(*lean[i]), troubleOf(*whole[i]));
            QVERIFY(!troubleOf(*lean[i]).join(' ').contains("from-"));
        }
    }

    void aRefusalKeepsItsWords()
    {
        Cluster cluster(m_plane.configFor("tenant"), Clock::system());
        const Error lean = finish(cluster.list<Pod>(Pod::all(), {})).error();
        const Error whole = finish(cluster.list<Pod>({podKind}, {})).error();
        QCOMPARE(lean.kind, Error::Kind::Forbidden);
        QCOMPARE(lean.message, whole.message);
        QCOMPARE(lean.reason, whole.reason);
    }

    void textThatIsCutOffInACharacterIsStillRead()
    {
        QByteArray body = listBody();
        QVERIFY(body.contains("not found"));
        const Result<ListPage> page = parseListPage(body.replace("not found", "not foun\xc3"), podKind, &parseAs<Pod>);
        VERIFY_OK(page);
        const auto pull = std::ranges::find(page->objects, "pull", [](const ObjectPtr &one) { return one->id.name; });
        QCOMPARE(std::static_pointer_cast<const Pod>(*pull)->failedPull->message, "not foun\uFFFD");
    }

    void aListThatIsCutShortIsNoList()
    {
        const QByteArray body = listBody();
        // After the message come two empty fields of two bytes each.
        for (qsizetype size = 0; size < body.size() - 4; ++size)
            QVERIFY(!parseListPage(body.first(size), podKind, &parseAs<Object>));
    }

    void aListGivesTheSameItemsHoweverItIsCut()
    {
        const QByteArray body = listBody("4");
        const PageText whole = splitListPage(body, podKind).value();
        QCOMPARE(whole.items.texts.size(), 4);
        QCOMPARE(whole.remainingCount, 6);
        QVERIFY(!whole.continueToken.isEmpty());
        for (const qsizetype size : {1, 2, 3, 7, 100, 4096}) {
            ListSplitter splitter(podKind);
            QByteArrayList texts;
            for (qsizetype at = 0; at < body.size(); at += size)
                texts += splitter.feed(body.mid(at, size)).value().texts;
            QCOMPARE(texts, whole.items.texts);
            QCOMPARE(splitter.finish().value().continueToken, whole.continueToken);
        }
    }

    void aDamagedListIsRefusedOrLosesNoPod()
    {
        const QByteArray body = listBody("4");
        QRandomGenerator random(2);
        int readCount = 0;
        for (int round = 0; round < 5000; ++round) {
            if (const Result<PageText> page = splitListPage(mutated(body, random), podKind)) {
                QCOMPARE(page->items.texts.size(), 4);
                ++readCount;
            }
        }
        QVERIFY(readCount > 100 && readCount < 5000);
    }

    void anyBytesBecomeJsonOrNothing()
    {
        const QByteArrayList pods = splitListPage(listBody(), podKind).value().items.texts;
        QRandomGenerator random(1);
        int readCount = 0;
        for (int round = 0; round < 5000; ++round) {
            const QByteArray bytes = mutated(pods[round % pods.size()], random);
            const QByteArray json = Protobuf::asJson(bytes, Protobuf::podShape());
            QVERIFY2(json.isEmpty() || parseAs<Pod>(podKind, json), json.constData());
            readCount += json.isEmpty() ? 0 : 1;
        }
        QVERIFY(readCount > 100);
    }
};

QTEST_GUILESS_MAIN(TestProtobuf)
#include "tst_protobuf.moc"
