#include "controllers/seeds/seedcontroller.h"
#include "core/runtime/writing/journal.h"
#include "core/session/session.h"
#include "tests/support/controlplane.h"
#include "tests/support/faultproxy.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/testclock.h"
#include "tests/support/testing.h"

namespace {

const ObjectId europe{Seeds::seedKind, "kubermatic", "europe"};
const QString longAgo = "2020-01-02T03:04:05Z";

QString condition(const QString &type, const QString &status, const QString &more = {})
{
    return u"%1: {status: '%2', lastHeartbeatTime: '%3', %4}"_s.arg(type, status, longAgo, more);
}

const QString reconciled = condition("ResourcesReconciled", "True");

const QString rejectingPolicy = R"(---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: rejecting}, spec: {
  matchConstraints: {resourceRules: [{apiGroups: [kubermatic.k8c.io], apiVersions: [v1], operations: [UPDATE],
                                      resources: [seeds/status], resourceNames: [rejected]}]},
  validations: [{expression: 'false'}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: rejecting},
 spec: {policyName: rejecting, validationActions: [Deny]}})";

ScriptedServer::Answer statusAnswer(int code, const QString &message)
{
    return {code, QJsonDocument(QJsonObject{{"kind", "Status"}, {"message", message}}).toJson()};
}

QString userCluster(const QString &name, const QString &finalizers = {})
{
    return uR"(---
apiVersion: kubermatic.k8c.io/v1
kind: Cluster
metadata: {name: %1, finalizers: [%2]}
spec:
  humanReadableName: %1
  version: 1.34.0
  exposeStrategy: NodePort
  cloud: {dc: dc1, providerName: bringyourown}
  clusterNetwork:
    dnsDomain: cluster.local
    proxyMode: ipvs
    pods: {cidrBlocks: [172.25.0.0/16]}
    services: {cidrBlocks: [10.240.16.0/20]}
)"_s.arg(name, finalizers);
}

} // namespace

/// Two real API servers: the master, which holds the Seeds, and the seed cluster that their kubeconfigs reach.
class TestSeeds : public QObject
{
    Q_OBJECT

    ControlPlane m_master;
    ControlPlane m_seedCluster;
    QTemporaryDir m_folder;
    Journal m_journal{m_folder.path()};
    std::unique_ptr<TestClock> m_clock;
    std::unique_ptr<Session> m_session;
    Reconciler *m_seeds = nullptr;
    QString m_version;

    void giveKubeconfig(const QByteArray &kubeconfig, const QString &name = "kc",
                        const QString &namespaceName = "kubermatic")
    {
        const QString secret =
            "apiVersion: v1\nkind: Secret\nmetadata: {name: %1, namespace: %2}\ndata: {kubeconfig: '%3'}";
        m_master.apply(secret.arg(name, namespaceName, QString(kubeconfig.toBase64())));
    }

    void giveGoodKubeconfig() { giveKubeconfig(m_seedCluster.kubeconfigFor("operator")); }

    void giveKubeconfigFor(ScriptedServer &server, const QString &user = {})
    {
        const QString text = "current-context: c\ncontexts: [{name: c, context: {cluster: c, user: c}}]\n"
                             "clusters: [{name: c, cluster: {server: '%1', insecure-skip-tls-verify: true}}]\n"
                             "users: [{name: c, user: {%2}}]";
        giveKubeconfig(text.arg(server.config().cluster.server, user).toUtf8());
    }

    void createSeed(const QString &reference = "name: kc",
                    const QString &metadata = "name: europe, namespace: kubermatic")
    {
        m_master.apply(u"apiVersion: kubermatic.k8c.io/v1\nkind: Seed\nmetadata: {%1}\nspec: {kubeconfig: {%2}}"_s.arg(
            metadata, reference));
    }

    void setStatus(const QString &status)
    {
        m_master.patch("-n kubermatic seed/europe --subresource=status", "status: {" + status + "}");
    }

    void createSeedWith(const QString &conditions, const QString &more = {})
    {
        createSeed();
        setStatus(u"conditions: {%1}, %2"_s.arg(conditions, more));
    }

    void start(const Seeds::Settings &settings = {}, const QString &user = "operator")
    {
        m_session =
            std::make_unique<Session>(m_master.configFor(user), m_journal, Session::Options{.clock = m_clock.get()});
        m_session->gate().setLocked(false);
        m_seeds = &m_session->add(std::make_unique<Seeds::SeedController>(m_session->cluster(), *m_clock, settings));
        m_seeds->start();
    }

    RunReport tryToReconcile(const ObjectId &id = europe)
    {
        if (!m_session)
            start();
        [this] { EVENTUALLY(m_seeds->isSettled()); }();
        RunReport report = finish(m_seeds->run({id}, {}));
        [this] { EVENTUALLY(m_seeds->isIdle()); }();
        return report;
    }

    void reconcile() { VERIFY_OK(tryToReconcile().result); }
    [[nodiscard]] Decision row() const { return m_seeds->rows().value(europe); }
    QJsonValue status() { return m_master.get("-n kubermatic seed/europe").value("status"); }
    QJsonValue valid() { return status()["conditions"]["KubeconfigValid"]; }
    [[nodiscard]] QString now() const { return timeText(m_clock->now()); }

    QList<QJsonObject> patches()
    {
        QList<QJsonObject> bodies;
        for (const AuditEntry &entry : m_master.audit()) {
            if (entry.verb == "patch" && entry.resource == "seeds")
                bodies.append(entry.body);
        }
        return bodies;
    }

    void renewKkpLease(const QDateTime &time)
    {
        m_master.apply(uR"(
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: kkp-master-controller-manager-leader-election-worker, namespace: kubermatic}
spec: {holderIdentity: kkp, leaseDurationSeconds: 600, renewTime: "%1"})"_s.arg(microTimeText(time)));
    }

    void installClusters()
    {
        m_seedCluster.installKubermaticCrds();
        m_seedCluster.apply(userCluster("a") + userCluster("b") + userCluster("c", "example.com/hold"));
        m_seedCluster.kubectl("delete --wait=false clusters.kubermatic.k8c.io/c");
    }

    void removeClusters()
    {
        m_seedCluster.patch("clusters.kubermatic.k8c.io/c", "metadata: {finalizers: null}");
        m_seedCluster.kubectl("delete clusters.kubermatic.k8c.io --all");
    }

private slots:
    void initTestCase()
    {
        m_master.installKubermaticCrds();
        m_master.kubectl("create namespace kubermatic");
        m_seedCluster.kubectl("create namespace kubermatic");
        installClusters();
        m_version = QJsonDocument::fromJson(m_seedCluster.kubectl("get --raw /version"))["gitVersion"].toString();
    }

    void init()
    {
        m_clock = std::make_unique<TestClock>();
        m_master.forgetAudit();
    }

    void cleanup()
    {
        m_session.reset();
        m_master.kubectl("delete --wait=false -n kubermatic seeds,secrets,leases,deployments,rolebindings --all");
    }

    void theseTestsRunOnKubermaticsOwnCrds()
    {
        if (!ControlPlane::hasRealKubermaticCrds())
            QSKIP("Kubermatic's CRDs are not beside the checkout, so the sandbox's reduced ones stand in.");
        VERIFY_CONTAINS(m_master.kubectl("get crd/seeds.kubermatic.k8c.io -o json"), "lastHeartbeatTime");
    }

    void aReachableReconciledSeedIsHealthyAndCountsTerminatingClusters()
    {
        giveGoodKubeconfig();
        createSeedWith(reconciled);
        reconcile();
        QCOMPARE(valid()["status"], "True");
        QCOMPARE(status()["phase"], "Healthy");
        QCOMPARE(status()["clusters"], 3);
        QCOMPARE(status()["versions"].toObject(), QJsonObject({{"cluster", m_version}}));
        QCOMPARE(row().state, State::Ready);
        QVERIFY(m_clock->hasTimerIn(60s));
    }

    void aNewSeedGetsAHeartbeatButNoTransitionAndNoPhase()
    {
        giveGoodKubeconfig();
        createSeed();
        reconcile();
        QCOMPARE(valid().toObject(),
                 QJsonObject({{"status", "True"}, {"reason", "KubeconfigValid"}, {"lastHeartbeatTime", now()}}));
        QVERIFY(status()["phase"].isUndefined());
        QCOMPARE(status()["clusters"], 3);
        QCOMPARE(row().state, State::Pending);
        VERIFY_CONTAINS(row().message, "Reachable, not reconciled");
    }

    void unreconciledResourcesMakeItUnhealthy()
    {
        giveGoodKubeconfig();
        createSeedWith(condition("ResourcesReconciled", "False", "message: no storage class"));
        reconcile();
        QCOMPARE(status()["phase"], "Unhealthy");
        VERIFY_CONTAINS(row().message, "no storage class");
        QCOMPARE(row().recheckAfter, 60s);
    }

    void aMissingSecretMakesItInvalidWithNoEvent()
    {
        createSeedWith(reconciled);
        reconcile();
        QCOMPARE(valid()["reason"], "KubeconfigUnavailable");
        QCOMPARE(valid()["message"], R"(failed to get kubeconfig secret "kubermatic/kc": secrets "kc" not found)");
        QCOMPARE(status()["phase"], "Invalid");
        QVERIFY(m_clock->hasTimerIn(5s));
        QCOMPARE(m_master.writes(), QStringList{"patch seeds/europe"});
    }

    void theSecretIsInTheSeedsNamespaceUnlessAnotherIsNamed()
    {
        giveKubeconfig(m_seedCluster.kubeconfigFor("operator"), "kc", "default");
        giveKubeconfig("");
        createSeed();
        reconcile();
        VERIFY_CONTAINS(valid()["message"].toString(), "failed to load kubeconfig");
        createSeed("name: kc, namespace: default");
        EVENTUALLY_EQUAL(row().state, State::Drifted);
        reconcile();
        QCOMPARE(valid()["status"], "True");
    }

    void fieldPathIsALiteralKey()
    {
        giveGoodKubeconfig();
        createSeed("name: kc, fieldPath: other");
        reconcile();
        QCOMPARE(valid()["reason"], "KubeconfigUnavailable");
        QCOMPARE(valid()["message"], R"(secret "kc" has no key "other")");
    }

    void aValueThatIsNoUsableKubeconfigIsUnavailable_data()
    {
        QTest::addColumn<QByteArray>("value");
        QTest::addColumn<QString>("message");
        const QByteArray badAuthority =
            "current-context: c\ncontexts: [{name: c, context: {cluster: c}}]\n"
            "clusters: [{name: c, cluster: {server: 'https://127.0.0.1:1', certificate-authority-data: aHVudGVyMg==}}]";
        QTest::newRow("empty") << QByteArray() << "failed to load kubeconfig: ";
        QTest::newRow("text") << "hunter2"_ba << "failed to load kubeconfig: ";
        QTest::newRow("broken") << "a: [hunter2"_ba << "failed to load kubeconfig: ";
        QTest::newRow("bad TLS material") << badAuthority << "failed to create HTTP client: ";
    }

    void aValueThatIsNoUsableKubeconfigIsUnavailable()
    {
        QFETCH(const QByteArray, value);
        QFETCH(const QString, message);
        giveKubeconfig(value);
        createSeed();
        reconcile();
        QCOMPARE(valid()["reason"], "KubeconfigUnavailable");
        VERIFY_CONTAINS(valid()["message"].toString(), message);
        QVERIFY(!valid()["message"].toString().contains("hunter2"));
    }

    void whatOnlyThisMachineCannotDoIsShownAndNotRecorded_data()
    {
        QTest::addColumn<QByteArray>("kubeconfig");
        QTest::newRow("Connection refused") << m_seedCluster.kubeconfigFor("operator", QUrl("https://127.0.0.1:1"));
        QTest::newRow("is not trusted") << m_seedCluster.kubeconfigFor("operator", m_master.server());
    }

    void whatOnlyThisMachineCannotDoIsShownAndNotRecorded()
    {
        QFETCH(const QByteArray, kubeconfig);
        giveKubeconfig(kubeconfig);
        createSeedWith(reconciled + ", " + condition("KubeconfigValid", "True"), "phase: Healthy, clusters: 3");
        reconcile();
        QCOMPARE(m_master.writes(), QStringList());
        QCOMPARE(row().state, State::Failed);
        VERIFY_CONTAINS(row().message, QString(QTest::currentDataTag()));
        QCOMPARE(row().fact("Clusters").text({}), "3 (stale)");
    }

    void refusedCredentialsAreInvalidAndTheLastFiguresAreFlaggedAsStale()
    {
        giveKubeconfig(m_seedCluster.kubeconfigFor("stranger"));
        createSeedWith(reconciled, "clusters: 3, versions: {cluster: v1.2.3}");
        reconcile();
        QCOMPARE(valid()["reason"], "KubeconfigInvalid");
        QCOMPARE(status()["phase"], "Invalid");
        QCOMPARE(status()["clusters"], 3);
        QCOMPARE(status()["versions"]["cluster"], "v1.2.3");
        QCOMPARE(row().fact("Clusters").text({}), "3 (stale)");
        QCOMPARE(patches().size(), 1);
    }

    void aForbiddenNamespaceIsInvalidButTheFiguresAreRefreshed()
    {
        m_seedCluster.grant("tenant", "list", "clusters");
        giveKubeconfig(m_seedCluster.kubeconfigFor("tenant"));
        createSeedWith(reconciled, "clusters: 9");
        reconcile();
        QCOMPARE(valid()["reason"], "KubeconfigInvalid");
        VERIFY_CONTAINS(valid()["message"].toString(), "forbidden");
        QCOMPARE(status()["clusters"], 3);
        QCOMPARE(status()["versions"]["cluster"], m_version);
    }

    void aMissingNamespaceIsInvalidButTheFiguresAreRefreshed()
    {
        m_master.kubectl("create namespace kkp");
        giveKubeconfig(m_seedCluster.kubeconfigFor("operator"), "kc", "kkp");
        createSeed("name: kc", "name: other, namespace: kkp");
        start({"kkp"});
        VERIFY_OK(tryToReconcile({Seeds::seedKind, "kkp", "other"}).result);
        const QJsonValue stored = m_master.get("-n kkp seed/other").value("status");
        QCOMPARE(stored["conditions"]["KubeconfigValid"]["reason"], "KubeconfigInvalid");
        QCOMPARE(stored["clusters"], 3);
    }

    void aForbiddenClusterListLeavesTheCount()
    {
        m_seedCluster.grant("viewer", "get", "namespaces");
        giveKubeconfig(m_seedCluster.kubeconfigFor("viewer"));
        createSeedWith(reconciled, "clusters: 9");
        reconcile();
        QCOMPARE(valid()["status"], "True");
        QCOMPARE(status()["clusters"], 9);
    }

    void anAbsentClusterCrdLeavesTheCount()
    {
        removeClusters();
        m_seedCluster.kubectl("delete crd clusters.kubermatic.k8c.io");
        const auto restore = qScopeGuard([this] { installClusters(); });
        giveGoodKubeconfig();
        createSeedWith(reconciled, "clusters: 9");
        reconcile();
        QCOMPARE(valid()["status"], "True");
        QCOMPARE(status()["clusters"], 9);
    }

    void anHourLaterNothingIsWrittenNotEvenTheHeartbeat()
    {
        giveGoodKubeconfig();
        createSeedWith(reconciled);
        reconcile();
        const QString heartbeat = now();
        m_master.forgetAudit();
        m_clock->advance(1h);
        EVENTUALLY_EQUAL(row().fact("Probed").value.toDateTime(), m_clock->now());
        reconcile();
        QCOMPARE(m_master.writes(), QStringList());
        QCOMPARE(valid()["lastHeartbeatTime"], heartbeat);
    }

    void aRepairMovesBothTimesAndRemovesTheMessage()
    {
        giveGoodKubeconfig();
        createSeedWith(condition("KubeconfigValid", "False", "reason: KubeconfigInvalid, message: old"));
        reconcile();
        QCOMPARE(
            valid().toObject(),
            yaml(u"{status: 'True', reason: KubeconfigValid, lastHeartbeatTime: '%1', lastTransitionTime: '%1'}"_s.arg(
                now())));
    }

    void anotherReasonMovesOnlyTheHeartbeat()
    {
        createSeedWith(condition("KubeconfigValid", "False",
                                 u"reason: ClusterUninitialized, lastTransitionTime: '%1'"_s.arg(longAgo)));
        reconcile();
        QCOMPARE(valid()["reason"], "KubeconfigUnavailable");
        QCOMPARE(valid()["lastHeartbeatTime"], now());
        QCOMPARE(valid()["lastTransitionTime"], longAgo);
    }

    void anyPauseAnnotationPausesButProbingGoesOn()
    {
        createSeed("name: kc",
                   "name: europe, namespace: kubermatic, annotations: {kubermatic.k8c.io/skip-reconciling: 'false'}");
        reconcile();
        QCOMPARE(status()["phase"], "Paused");
        QCOMPARE(valid()["status"], "False");
        QCOMPARE(row().state, State::Suspended);
        QCOMPARE(row().recheckAfter, 5s);
    }

    void aDeletingSeedIsTerminatingAndIsNotProbed()
    {
        giveGoodKubeconfig();
        createSeed("name: kc", "name: europe, namespace: kubermatic, finalizers: [kubermatic.k8c.io/cleanup], "
                               "annotations: {kubermatic.k8c.io/skip-reconciling: ''}");
        const auto release =
            qScopeGuard([this] { m_master.patch("-n kubermatic seed/europe", "metadata: {finalizers: null}"); });
        m_master.kubectl("delete --wait=false -n kubermatic seed/europe");
        m_seedCluster.forgetAudit();
        reconcile();
        QCOMPARE(patches(), QList{yaml("status: {phase: Terminating}")});
        QCOMPARE(m_seedCluster.audit().size(), 0);
        QCOMPARE(m_master.get("-n kubermatic seed/europe").value("metadata")["finalizers"].toArray().size(), 1);
        VERIFY_CONTAINS(row().message, "kubermatic.k8c.io/cleanup");
    }

    void aClearedPhaseIsSentAsNull()
    {
        giveGoodKubeconfig();
        createSeedWith(condition("KubeconfigValid", "False"), "phase: Invalid");
        reconcile();
        QVERIFY(patches().value(0).value("status")["phase"].isNull());
        QVERIFY(status()["phase"].isUndefined());
    }

    void aConditionWrittenMeanwhileSurvivesAndTheNextPassCorrectsThePhase()
    {
        giveGoodKubeconfig();
        createSeed();
        start();
        EVENTUALLY_EQUAL(row().state, State::Drifted);
        ManualRun request{europe};
        // Progress is reported after the plan is made and before its step is sent.
        request.onProgress = [this](const QString &) { setStatus("conditions: {" + reconciled + "}"); };
        VERIFY_OK(finish(m_seeds->run(request, {})).result);
        QCOMPARE(patches().size(), 2);
        QVERIFY(!patches().first().contains("metadata"));
        QCOMPARE(patches().last(), yaml("status: {phase: Healthy}"));
        QCOMPARE(status()["conditions"]["ResourcesReconciled"]["status"], "True");
    }

    void aSeedElsewhereOrGoneIsNeitherWrittenNorRequeued()
    {
        const ObjectId stray{Seeds::seedKind, "default", "stray"};
        createSeed("name: kc", "name: stray, namespace: default");
        VERIFY_OK(tryToReconcile(stray).result);
        VERIFY_OK(tryToReconcile(europe).result);
        QCOMPARE(m_seeds->rows().value(stray).state, State::Skipped);
        QVERIFY(!m_seeds->rows().contains(europe));
        QCOMPARE(m_master.writes(), QStringList());
        QVERIFY(!m_clock->hasTimerIn(5s) && !m_clock->hasTimerIn(60s));
    }

    void theCountFallsToZeroByTheNextTimedPass()
    {
        giveGoodKubeconfig();
        createSeedWith(reconciled);
        reconcile();
        removeClusters();
        const auto restore = qScopeGuard([this] { installClusters(); });
        m_clock->advance(60s);
        EVENTUALLY_EQUAL(row().state, State::Drifted);
        reconcile();
        QCOMPARE(patches().last(), yaml("status: {clusters: 0}"));
        QCOMPARE(status()["clusters"], 0);
    }

    void aKubeconfigFromASecretRunsAndReadsNothing_data()
    {
        QTest::addColumn<QString>("field");
        QTest::addColumn<QString>("value");
        const QString marker = m_folder.filePath("ran");
        const auto row = [](const char *field, const QString &value) { QTest::newRow(field) << field << value; };
        row("exec", u"{apiVersion: client.authentication.k8s.io/v1beta1, command: touch, args: ['%1']}"_s.arg(marker));
        row("auth-provider", "{name: oidc}");
        row("tokenFile", writeFile(m_folder.filePath("token"), ControlPlane::tokenOf("operator").toUtf8()));
        row("client-certificate", m_seedCluster.file("admin.crt"));
        row("client-key", m_seedCluster.file("admin.key"));
    }

    void aKubeconfigFromASecretRunsAndReadsNothing()
    {
        QFETCH(const QString, field);
        QFETCH(const QString, value);
        const QString token = "token: " + ControlPlane::tokenOf("operator");
        giveKubeconfig(
            m_seedCluster.kubeconfigFor("operator").replace(token.toUtf8(), QString(field + ": " + value).toUtf8()));
        createSeed();
        m_seedCluster.forgetAudit();
        reconcile();
        QCOMPARE(m_master.writes(), QStringList());
        QCOMPARE(row().state, State::Failed);
        VERIFY_CONTAINS(row().message, "it uses " + field);
        QVERIFY(!QFile::exists(m_folder.filePath("ran")));
        QCOMPARE(m_seedCluster.audit().size(), 0);
    }

    void aSilentSeedFailsAtTheDeadlineAndDelaysNoOther()
    {
        FaultProxy silent(m_seedCluster.server());
        silent.setMode(FaultProxy::Mode::BlackHole);
        giveKubeconfig(m_seedCluster.kubeconfigFor("operator", silent.url()));
        createSeed();
        giveKubeconfig(m_seedCluster.kubeconfigFor("operator"), "good");
        createSeed("name: good", "name: other, namespace: kubermatic");
        start();
        EVENTUALLY_EQUAL(m_seeds->rows().value({Seeds::seedKind, "kubermatic", "other"}).state, State::Drifted);
        EVENTUALLY_EQUAL(silent.connectionCount(), 3);
        QCOMPARE(row().message, "Probing…");

        m_clock->advance(10s);
        EVENTUALLY_EQUAL(row().state, State::Failed);
        VERIFY_CONTAINS(row().message, "did not answer within 10 s");
        QVERIFY(row().plan.isEmpty());
    }

    void theKkpVersionIsLeftAloneUnlessItIsSet()
    {
        giveGoodKubeconfig();
        createSeedWith(reconciled, "versions: {kubermatic: v2.30.0}");
        reconcile();
        QCOMPARE(status()["versions"]["kubermatic"], "v2.30.0");
        start({.kkpVersion = "v2.31.1"});
        reconcile();
        QCOMPARE(status()["versions"]["kubermatic"], "v2.31.1");
    }

    void aGatewaysErrorPageIsNotRecorded()
    {
        ScriptedServer gateway;
        gateway.answerWith([](const auto &) { return ScriptedServer::Answer{502, "No route"}; });
        giveKubeconfigFor(gateway);
        createSeed();
        reconcile();
        QCOMPARE(patches().size(), 0);
        VERIFY_CONTAINS(row().message, "The server answered HTTP 502.");
    }

    void anErrorThatVariesCausesOneWrite()
    {
        ScriptedServer server;
        server.answerWith([&server](const auto &) {
            return statusAnswer(500, "request " + QByteArray::number(server.received().size()));
        });
        giveKubeconfigFor(server);
        createSeed();
        reconcile();
        QCOMPARE(patches().size(), 1);
        QCOMPARE(valid()["message"], "The server answered HTTP 500.");
    }

    void aSeedThatQuotesItsCredentialsGivesNoneAway()
    {
        const QByteArray secret = "marker-credential";
        ScriptedServer server;
        server.answerWith(
            [&secret](const auto &) { return statusAnswer(403, "not " + secret + " or " + secret.toBase64()); });
        createSeed();
        for (const QString user : {"token: ", "username: me, password: "}) {
            giveKubeconfigFor(server, user + secret);
            reconcile();
            QCOMPARE(valid()["message"], "not *** or ***");
            VERIFY_CONTAINS(row().message, "not *** or ***");
        }
        QVERIFY(!contentsOf(m_folder.filePath("journal.jsonl")).contains(secret));
    }

    void aPatchThatWeMayNotMakeIsRetriedWithBackOffAndIsNoEvent()
    {
        m_master.grant("viewer", "get,list,watch", "seeds,secrets,leases");
        m_master.grant("viewer", "create", "events");
        createSeed();
        start({}, "viewer");
        QCOMPARE(tryToReconcile().result.error().kind, Error::Kind::Forbidden);
        QVERIFY(m_clock->hasTimerIn(5ms));
        finish(m_session->events().flush({}));
        QCOMPARE(m_master.writes().filter("events"), QStringList());
    }

    void aPatchThatTheServerRejectsIsAnEvent()
    {
        m_master.apply(rejectingPolicy);
        createSeed("name: kc", "name: rejected, namespace: kubermatic");
        const ObjectId rejected{Seeds::seedKind, "kubermatic", "rejected"};
        start();
        EVENTUALLY(!finish(m_session->executor().dryRun(m_seeds->rows().value(rejected).plan, {})).result);
        QCOMPARE(tryToReconcile(rejected).result.error().httpStatus, 422);
        finish(m_session->events().flush({}));
        const QJsonValue event = m_master.get("-n kubermatic events").value("items")[0];
        QCOMPARE(event["reason"], "ReconcilingFailed");
        QCOMPARE(event["type"], "Warning");
    }

    void aSecretThatWeMayNotReadIsNotRecordedEvenWithoutKkp()
    {
        m_master.grant("tenant", "list,watch,patch", "seeds,seeds/status,leases,deployments", "kubermatic");
        giveGoodKubeconfig();
        createSeedWith(reconciled + ", " + condition("KubeconfigValid", "True"), "phase: Healthy");
        start({}, "tenant");
        reconcile();
        QCOMPARE(m_seeds->controller().counterpart(), Presence::Absent);
        QCOMPARE(m_master.writes(), QStringList());
        QCOMPARE(row().state, State::Failed);
        VERIFY_CONTAINS(row().message, "forbidden");
    }

    void kkpWithoutLeaderElectionIsAlive()
    {
        const QString name = "kubermatic-master-controller-manager";
        m_master.kubectl("-n kubermatic create deployment --image=i " + name);
        m_master.patch("-n kubermatic --subresource=status deployment/" + name,
                       "status: {replicas: 1, readyReplicas: 1}");
        createSeed();
        VERIFY_CONTAINS(errorText(tryToReconcile().result), "KKP is running");
        QCOMPARE(m_master.writes(), QStringList());
    }

    void ourOwnLackOfRightsIsNotRecordedWhereKkpMayBeRunning()
    {
        m_master.grant("tenant", "list,watch,patch", "seeds,seeds/status");
        giveGoodKubeconfig();
        createSeedWith(reconciled + ", " + condition("KubeconfigValid", "True"), "phase: Healthy");
        start({}, "tenant");
        reconcile();
        QCOMPARE(row().state, State::Ready);
        VERIFY_CONTAINS(row().message, "forbidden");
        QCOMPARE(m_master.writes(), QStringList());
    }

    void whileKkpRenewsItsLeaseItOnlyObserves()
    {
        createSeedWith(reconciled + ", " + condition("KubeconfigValid", "True"), "phase: Healthy");
        renewKkpLease(QDateTime::currentDateTimeUtc());
        VERIFY_CONTAINS(errorText(tryToReconcile().result), "KKP is running");
        QCOMPARE(row().state, State::Ready);
        VERIFY_CONTAINS(row().message, "From this machine: failed to get kubeconfig secret");
        QCOMPARE(m_master.writes(), QStringList());

        renewKkpLease(QDateTime::currentDateTimeUtc().addSecs(-3600));
        EVENTUALLY_EQUAL(row().state, State::Failed);
        reconcile();
        QCOMPARE(status()["phase"], "Invalid");
    }

    void automaticModeFollowsASeedWithoutBeingAsked()
    {
        giveGoodKubeconfig();
        start();
        m_session->automaticMode(*m_seeds).turnOn({});
        createSeed();
        EVENTUALLY(row().message.startsWith("Reachable"));
        setStatus("conditions: {" + reconciled + "}");
        EVENTUALLY_EQUAL(row().state, State::Ready);
        QCOMPARE(status()["phase"], "Healthy");
        QCOMPARE(patches().size(), 2);
    }
};

QTEST_GUILESS_MAIN(TestSeeds)
#include "tst_seeds.moc"
