#include "controllers/kmssecrets/crypto/mnemonic.h"
#include "controllers/kmssecrets/crypto/nodeid.h"
#include "controllers/kmssecrets/kmscontroller.h"
#include "core/runtime/writing/journal.h"
#include "core/session/session.h"
#include "tests/support/kmsfixture.h"
#include "tests/support/testclock.h"

namespace {

const QString login = "POST /v1/kms/auth/login";
const QString getUser = "GET /v1/kms/orgs/acme/secrets/app/USER?env=prod";
const QString getPass = "GET /v1/kms/orgs/acme/secrets/app/PASS?env=prod";
const QString firstVersion = "W/\"secrets-54-336185A4\"";
const QString rotatedVersion = "W/\"secrets-55-AFC6B2BF\"";
const QString allWell = "True/OK True/OK True/OK";
const QString syncFailed = "True/OK False/Error False/Stopped";
const QString loginFailed = "False/Error False/Error False/Stopped";
const QString failedEarly = "- False/Error False/Stopped";
const QString unrecorded = "- - -";
const QString onlyConfigMap = "managedKubeSecretReferences: null, managedKubeConfigMapReferences: [{configMapName: "
                              "out, configMapNamespace: HOME}]";
const QString usesOut = "envFrom: [{secretRef: {name: out}}]";

/// Refuses to update what is named "quoted", and quotes its values.
const QString quotingPolicy = R"(---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: quoting}, spec: {
  matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [UPDATE], resourceNames: [quoted],
                                      resources: [secrets, configmaps]}]},
  validations: [{expression: 'false',
                 messageExpression: '"from " + string(dyn(oldObject).data.PASS) + " to " + string(dyn(object).data.PASS)'}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: quoting},
 spec: {policyName: quoting, validationActions: [Deny]}})";

QString targetWith(const QString &more, const QString &name = "out")
{
    return u"{secretName: %1, secretNamespace: HOME, %2}"_s.arg(name, more);
}

QString onlyTarget(const QString &more)
{
    return "managedKubeSecretReferences: [" + targetWith(more) + "]";
}

/// A key and its self-signed certificate.
QByteArray identityFor(const QString &names)
{
    QProcess openssl;
    openssl.startCommand("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -keyout - -subj "
                         "/CN=kms -addext subjectAltName="
                         + names);
    openssl.waitForFinished();
    return openssl.readAllStandardOutput();
}

} // namespace

/// The controller on a real API server, with a stand-in for KMS.
class TestKmsSecrets : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    QTemporaryDir m_folder;
    Journal m_journal{m_folder.path()};
    std::unique_ptr<TestClock> m_clock;
    std::unique_ptr<KmsFixture> m_world;
    Kms::Settings m_settings;
    std::unique_ptr<Session> m_session;
    Reconciler *m_reconciler = nullptr;

    KmsStandIn &kms() { return m_world->kms; }
    [[nodiscard]] ObjectId id(const QString &name = "app") const { return {Kms::kmsSecretKind, m_world->home, name}; }
    [[nodiscard]] Decision row(const QString &name = "app") const { return m_reconciler->rows().value(id(name)); }

    void useKms(const QByteArray &identity = {})
    {
        m_world = std::make_unique<KmsFixture>(m_plane, identity);
        m_settings = {.allowedHosts = {QUrl(kms().url())}, .mnemonicNamespace = {}};
    }

    void start(const QString &user = "operator")
    {
        m_session =
            std::make_unique<Session>(m_plane.configFor(user), m_journal, Session::Options{.clock = m_clock.get()});
        m_session->gate().setLocked(false);
        m_reconciler =
            &m_session->add(std::make_unique<Kms::KmsController>(m_session->cluster(), *m_clock, m_settings));
        m_reconciler->start();
        EVENTUALLY(m_reconciler->isSettled());
    }

    /// In a new session after \a restarts, which is how a test knows that its latest fixtures have been seen.
    RunReport reconcile(bool restarts = false)
    {
        if (!m_session || restarts)
            start();
        RunReport report = finish(m_reconciler->run({id()}, {}));
        [this] { EVENTUALLY(m_reconciler->isIdle()); }();
        return report;
    }

    void runAutomatically()
    {
        start();
        m_reconciler->setAutomatic([this](const ObjectId &wanted) {
            return wanted.namespaceName == m_world->home ? Result<>() : failure(Error::Kind::Refused, {});
        });
        EVENTUALLY(row().state == State::Ready && m_reconciler->isIdle());
    }

    void check(const QString &name = "app")
    {
        m_reconciler->attendTo([wanted = id(name)](const ObjectId &any) { return any == wanted; });
        EVENTUALLY(m_reconciler->isSettled() && m_reconciler->isIdle());
    }

    void applyAs(const QString &manager, const QString &manifest)
    {
        m_plane.kubectl("apply --server-side --force-conflicts -f - --field-manager " + manager, manifest);
    }

    QString conditions(const QString &name = "app")
    {
        QStringList found{"-", "-", "-"};
        const QStringList types{Kms::tokenCondition, Kms::syncCondition, Kms::redeployCondition};
        for (const QJsonValue condition : m_world->get("kmssecret/" + name)["status"]["conditions"].toArray())
            found[types.indexOf(condition["type"].toString())] =
                condition["status"].toString() + "/" + condition["reason"].toString();
        return found.join(' ');
    }

    QString versionOf(const QString &what)
    {
        return m_world->get(what)["metadata"]["annotations"]["secrets.lux.network/version"].toString();
    }

    QStringList markersOf(const QString &what)
    {
        const QJsonValue workload = m_world->get(what);
        const QString key = "secrets.lux.network/managed-secret.out";
        return {workload["metadata"]["annotations"][key].toString(),
                workload["spec"]["template"]["metadata"]["annotations"][key].toString()};
    }

    void answerPassWith(const QByteArray &raw)
    {
        kms().fault = [raw](const KmsStandIn::Request &request) {
            return request.target.contains("PASS") ? std::optional(raw) : std::nullopt;
        };
    }

private slots:
    void initTestCase() { KmsFixture::installCrd(m_plane); }

    void init()
    {
        m_clock = std::make_unique<TestClock>();
        useKms();
        m_plane.forgetAudit();
    }

    void cleanup() { m_session.reset(); }

    void aFirstPassWritesTheSecretAndASecondWritesNothing()
    {
        m_world->create();
        VERIFY_OK(reconcile().result);
        QCOMPARE(kms().received.last().headers.value("user-agent"), "kms-operator");
        QCOMPARE(kms().takeRequests(), QStringList({login, getUser, getPass}));
        QCOMPARE(m_world->dataOf(), "PASS=s3cret USER=admin");
        QCOMPARE(m_world->get("secret/out")["type"], "Opaque");
        QVERIFY(m_world->get("secret/out")["metadata"]["ownerReferences"].isUndefined());
        QVERIFY(m_world->get("kmssecret/app")["metadata"]["finalizers"].isUndefined());
        QCOMPARE(versionOf("secret/out"), firstVersion);
        QCOMPARE(conditions(), allWell);
        QCOMPARE(m_plane.writes().filter("kmssecrets").size(), 1);
        QCOMPARE(row().state, State::Ready);

        m_plane.forgetAudit();
        VERIFY_OK(reconcile().result);
        QCOMPARE(kms().takeRequests(), QStringList({getUser, getPass}));
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void theTimerBringsRotationsAndUndoesEdits()
    {
        m_world->create();
        runAutomatically();
        kms().put("prod", "app/PASS", "rotated");
        m_clock->advance(60s);
        EVENTUALLY_EQUAL(versionOf("secret/out"), rotatedVersion);
        for (const QString edit : {"delete secret/out", "patch secret/out -p {\"\"\"data\"\"\":null}"}) {
            EVENTUALLY(m_reconciler->isIdle());
            m_plane.kubectl("-n " + m_world->home + " " + edit);
            m_clock->advance(60s);
            EVENTUALLY_EQUAL(m_world->dataOf(), "PASS=rotated USER=admin");
        }
    }

    void theIntervalHasADefaultAndAFloor()
    {
        for (const auto &[written, meant] : {std::pair(0, 60), {-1, 60}, {2, 5}, {300, 300}}) {
            m_world->create(u"resyncInterval: %1"_s.arg(written));
            reconcile(true);
            QCOMPARE(row().recheckAfter, meant * 1s);
        }
    }

    void theHostIsTheSpecsOrElseTheClustersOrElseTheSettings()
    {
        const auto requestsWith = [this](const QString &host) {
            m_world->create("hostAPI: " + host);
            reconcile(true);
            return kms().takeRequests().size();
        };
        QCOMPARE(requestsWith("null"), 0);
        QCOMPARE(row().state, State::Failed);
        QCOMPARE(conditions(), unrecorded); // The operator has a host built in.
        m_settings.fallbackHost = kms().url();
        QCOMPARE(requestsWith("null"), 3);
        m_settings.fallbackHost = "https://unused.invalid";
        m_plane.apply("---\n{apiVersion: v1, kind: Namespace, metadata: {name: kms-operator-system}}\n---\n"
                      "{apiVersion: v1, kind: ConfigMap, metadata: {name: kms-config, namespace: kms-operator-system}, "
                      "data: {hostAPI: ' "
                      + kms().url() + "/api/'}}");
        QCOMPARE(requestsWith("null"), 3);
        QCOMPARE(conditions(), allWell);
        QCOMPARE(requestsWith("'zap://kms.invalid'"), 0);
        VERIFY_CONTAINS(row().message, "zap transport");
        QCOMPARE(conditions(), allWell);
        QCOMPARE(requestsWith("'ftp://kms.invalid'"), 0);
        QCOMPARE(conditions(), syncFailed);
        m_plane.kubectl("-n kms-operator-system delete configmap/kms-config");
    }

    void nothingIsSentUnlessTheHostIsApprovedAndTheRowIsAttendedTo()
    {
        m_world->create();
        start();
        QCOMPARE(row().state, State::Pending);
        QCOMPARE(kms().takeRequests(), QStringList());
        m_reconciler->attendTo([this](const ObjectId &wanted) { return wanted == id(); });
        EVENTUALLY_EQUAL(row().state, State::Drifted);
        QCOMPARE(kms().takeRequests().size(), 3);

        m_settings.allowedHosts = {QUrl(kms().url() + "/other")};
        VERIFY_CONTAINS(errorText(reconcile(true).result), "is not approved");
        QCOMPARE(kms().takeRequests(), QStringList());
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void urlsAreEscapedAsTheOperatorDoesIt()
    {
        m_world->create({}, "secretsPath: '/a b/c/', envSlug: 'x y+'");
        reconcile();
        QCOMPARE(kms().takeRequests().last(), "GET /v1/kms/orgs/acme/secrets/a%20b/c/USER?env=x+y%2B");
        QCOMPARE(conditions(), syncFailed);
        m_settings.hasOrgInUrls = false;
        reconcile(true);
        QCOMPARE(kms().takeRequests().last(), "GET /v1/kms/secrets/a%20b/c/USER?env=x+y%2B");
    }

    void aBadAnswerFailsTheSyncAndKeepsTheLastGoodData_data()
    {
        QTest::addColumn<QByteArray>("answer");
        QTest::addColumn<QString>("cause");
        QTest::addColumn<QString>("recorded");
        const auto add = [](const QString &cause, const QString &recorded, const QByteArray &answer) {
            QTest::addRow("%s, %lld bytes", qPrintable(cause), answer.size()) << answer << cause << recorded;
        };
        for (const int status : {403, 404, 500})
            add(u"answered %1"_s.arg(status), syncFailed, KmsStandIn::answer(status, "s3cret"));
        add("larger than 4 MiB", syncFailed, KmsStandIn::answer(200, QByteArray(5 << 20, ' ')));
        for (const char *body : {"{\"value\": 1}", "{\"secret\": {\"value\": null}, \"value\": \"v\"}"})
            add("no value that is a string", syncFailed, KmsStandIn::answer(200, body));
        add("control character", syncFailed, KmsStandIn::answer(200, "{\"value\": \"a\\u0000\"}"));

        // These come from something on the way, so the conditions stay as they were.
        for (const int status : {429, 502, 503})
            add(u"answered %1"_s.arg(status), allWell, KmsStandIn::answer(status, "{}"));
        add("it redirects", allWell, KmsStandIn::answer(302, "", "Location: /healthz\r\n"));
        add("HTML", allWell, KmsStandIn::answer(200, "<html>Sign in</html>"));
        add("HTML", allWell, KmsStandIn::answer(403, "<html>Not from your address</html>"));
        add("cut short", allWell, KmsStandIn::answer(200, "{\"value\": \"new\"}      ").chopped(3));
    }

    void aBadAnswerFailsTheSyncAndKeepsTheLastGoodData()
    {
        QFETCH(const QByteArray, answer);
        QFETCH(const QString, cause);
        QFETCH(const QString, recorded);
        m_world->create();
        reconcile();
        kms().put("prod", "app/USER", "new");
        answerPassWith(answer);
        reconcile();
        VERIFY_CONTAINS(row().message, "The key PASS cannot be fetched.");
        VERIFY_CONTAINS(row().message, cause);
        QVERIFY(!row().message.contains("s3cret"));
        QCOMPARE(row().fact("Stopped at").value, "fetching the keys");
        QCOMPARE(row().state, State::Failed);
        QCOMPARE(conditions(), recorded);
        QCOMPARE(m_world->dataOf(), "PASS=s3cret USER=admin");
        QCOMPARE(kms().takeRequests().filter("healthz"), QStringList());
    }

    void aSilentOrAbsentKmsFailsOnlyItsOwnResources()
    {
        m_world->create({}, "keys: [USER]");
        m_world->create("managedKubeSecretReferences: [" + targetWith({}, "slow") + "]", {}, {}, "slow");
        m_world->create("hostAPI: 'http://127.0.0.1:1'", {}, {}, "down");
        m_settings.allowedHosts.append(QUrl("http://127.0.0.1:1"));
        answerPassWith({});
        start();
        m_reconciler->setAutomatic([this](const ObjectId &wanted) {
            return wanted.namespaceName == m_world->home ? Result<>() : cancelled();
        });
        EVENTUALLY(row().state == State::Ready && row("down").state == State::Failed);
        VERIFY_CONTAINS(row("down").message, "Connection refused");
        EVENTUALLY(
            std::ranges::any_of(kms().received, [](const auto &request) { return request.target.contains("PASS"); }));
        m_clock->advance(15s);
        EVENTUALLY_EQUAL(row("slow").message, "The key PASS cannot be fetched. KMS did not answer within 15 s. "
                                              "That may be so only from here, so it is not recorded.");
        EVENTUALLY(m_reconciler->isIdle());
        QCOMPARE(conditions("slow"), unrecorded);
        QCOMPARE(conditions("down"), unrecorded);
    }

    void whatIsWrongWithTheSpecFailsItWithNoTargetWritten_data()
    {
        QTest::addColumn<QString>("spec");
        QTest::addColumn<QString>("scope");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<int>("requests");
        const QString scope = "secretsScope: {projectSlug: acme, envSlug: prod, secretsPath: /app, keys: [USER]}";
        const QString auth =
            "authentication: {universalAuth: {credentialsRef: {secretName: %1, secretNamespace: %2}, " + scope + "}}";
        const auto second = [](const QString &text) {
            return "managedKubeSecretReferences: [" + targetWith({}) + ", "
                   + targetWith("template: {data: {A: '" + text + "'}}", "two") + "]";
        };
        QTest::newRow("must be in its own namespace") << auth.arg("login", "default") << "" << loginFailed << 0;
        QTest::newRow("does not exist") << auth.arg("gone", "HOME") << "" << loginFailed << 0;
        QTest::newRow("no universalAuth")
            << "authentication: {kubernetesAuth: {identityId: i, serviceAccountRef: {name: a, namespace: b}, " + scope
                   + "}}"
            << "" << loginFailed << 0;
        QTest::newRow("may not both be set") << "managedSecretReference: " + targetWith({}) << "" << failedEarly << 0;
        QTest::newRow("names no Secret") << "managedKubeSecretReferences: null" << "" << failedEarly << 0;
        QTest::newRow("1 to 128 bytes") << "" << "keys: [USER, " + QString(129, 'k') + "]" << failedEarly << 0;
        QTest::newRow(".. segment") << "" << "secretsPath: /app/../other" << failedEarly << 0;
        QTest::newRow("both be written as USER") << "" << "keys: [USER, USER.b64]" << failedEarly << 0;
        QTest::newRow("is not base64") << "" << "keys: [bad.b64]" << syncFailed << 2;
        QTest::newRow("line 1, column 1: this {{ is never closed") << second("{{ .USER") << "" << syncFailed << 3;
        QTest::newRow("the function \"title\" is not available")
            << second("{{ title \"a\" }}") << "" << unrecorded << 3;
        QTest::newRow("a flag that is not supported") << second("{{ printf \"%#v\" 1 }}") << "" << unrecorded << 3;
        QTest::newRow("it takes more than") << second("{{ range 2000000 }}{{ end }}") << "" << unrecorded << 3;
        QTest::newRow("there is no key NO") << second("{{ .NO.Value }}") << "" << syncFailed << 3;
        QTest::newRow("neither data nor") << onlyTarget("template: {}") << "" << syncFailed << 3;
        QTest::newRow("needs --kms-targets anywhere")
            << "managedKubeSecretReferences: [{secretName: out, secretNamespace: default}]" << "" << unrecorded << 3;
        QTest::newRow("cannot have this owner")
            << "managedKubeSecretReferences: [{secretName: out, secretNamespace: default, creationPolicy: Owner}]" << ""
            << syncFailed << 3;
        QTest::newRow("is never overwritten")
            << "managedKubeSecretReferences: [" + targetWith({}, "login") + "]" << "" << syncFailed << 3;
        QTest::newRow("is not UTF-8")
            << "managedKubeConfigMapReferences: [{configMapName: c, configMapNamespace: HOME}]" << "keys: [k.b64]"
            << syncFailed << 2;
    }

    void whatIsWrongWithTheSpecFailsItWithNoTargetWritten()
    {
        QFETCH(const QString, spec);
        QFETCH(const QString, scope);
        QFETCH(const QString, expected);
        QFETCH(const int, requests);
        kms().put("prod", "app/bad.b64", "not!!base64");
        kms().put("prod", "app/k.b64", "/w==");
        m_world->create(spec, scope);
        reconcile();
        VERIFY_CONTAINS(row().message, QString(QTest::currentDataTag()));
        QCOMPARE(conditions(), expected);
        QCOMPARE(kms().takeRequests().size(), requests);
        QCOMPARE(row().state, State::Failed);
        const QStringList recording{"create secrets/app-mnemonic", "patch kmssecrets/app"};
        QCOMPARE(m_plane.writes(), expected == unrecorded ? QStringList() : recording);
    }

    void moreThan128KeysAreRefused()
    {
        QStringList keys;
        for (int i = 0; i < 129; ++i)
            keys.append(u"k%1"_s.arg(i));
        VERIFY_CONTAINS(errorText(Kms::checkScope({"acme", "prod", "/app", keys})), "1 to 128 keys");
        VERIFY_OK(Kms::checkScope({"acme", "prod", "/app", keys.first(128)}));
    }

    void aTargetThatCannotBeWrittenFailsBeforeAnyWrite_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("is not a valid namespace and name") << "''";
        QTest::newRow("is already a target of") << "taken";
        QTest::newRow("holds the credentials or CA of") << "authority";
        QTest::newRow("differs, and is immutable") << "frozen";
    }

    void aTargetThatCannotBeWrittenFailsBeforeAnyWrite()
    {
        QFETCH(const QString, name);
        m_plane.apply(m_world->object("v1", "Secret", "frozen", "immutable: true"));
        m_world->create("tls: {caRef: {secretName: authority, secretNamespace: HOME, key: ca}}, "
                        "managedKubeSecretReferences: ["
                            + targetWith({}, "taken") + "]",
                        {}, {}, "a-rival");
        m_world->create("managedKubeSecretReferences: [" + targetWith({}) + ", " + targetWith({}, name) + "]");
        reconcile();
        QCOMPARE(row().state, State::Failed);
        VERIFY_CONTAINS(row().message, QString(QTest::currentDataTag()));
        VERIFY_CONTAINS(conditions(), "False/Error");
        QCOMPARE(m_world->dataOf(), "");
    }

    void aPausedWorkloadIsMarkedAndNamedAsKeepingTheOldValue()
    {
        m_plane.apply(m_world->workload("Deployment", "web", "true", usesOut));
        m_plane.patch("-n " + m_world->home + " deployment/web", "spec: {paused: true}");
        m_world->create();
        start();
        m_reconciler->attendTo([this](const ObjectId &wanted) { return wanted == id(); });
        EVENTUALLY_EQUAL(row().plan.remarks, QStringList{"Will keep the old value: Deployment web (it is paused)."});
        reconcile();
        QCOMPARE(markersOf("deployment/web"), QStringList({firstVersion, firstVersion}));
    }

    void aMnemonicIsNotPlantedInAnotherNamespace()
    {
        m_world->create("mnemonicSecretRef: {secretName: planted, secretNamespace: kube-system}");
        reconcile();
        QCOMPARE(conditions(), allWell);
        QCOMPARE(m_plane.get("-n kube-system secret/planted"), QJsonObject());
    }

    void aRefusedTokenIsReplacedOnce()
    {
        m_world->create();
        reconcile();
        kms().takeRequests();
        kms().revokeTokens();
        reconcile();
        QCOMPARE(kms().takeRequests(), QStringList({getUser, login, getUser, getPass}));
        QCOMPARE(conditions(), allWell);
        answerPassWith(KmsStandIn::answer(401, "{}"));
        reconcile();
        QCOMPARE(kms().takeRequests(), QStringList({getUser, getPass, login, getPass}));
        QCOMPARE(conditions(), syncFailed);
    }

    void aLoginWhoseConnectionIsClosedIsSentAgain()
    {
        m_world->create();
        kms().fault = [this](const KmsStandIn::Request &) {
            return kms().received.size() == 1 ? std::optional<QByteArray>("HTTP/1.") : std::nullopt;
        };
        reconcile();
        QVERIFY2(conditions() == allWell, qPrintable(row().message));
        QCOMPARE(kms().takeRequests(), QStringList({login, login, getUser, getPass}));
    }

    void aTokenLastsUntilAMinuteBeforeItsEndOrUntilTheCredentialsChange()
    {
        kms().tokenLifetime = 120;
        m_world->create();
        const auto loginsAfter = [this](Duration delay) {
            m_clock->suspendFor(delay);
            reconcile();
            return kms().takeRequests().count(login);
        };
        QCOMPARE(loginsAfter(0s), 1);
        QCOMPARE(loginsAfter(30s), 0);
        QCOMPARE(loginsAfter(40s), 1);
        m_plane.patch("-n " + m_world->home + " secret/login", "stringData: {clientSecret: wrong}");
        reconcile();
        QCOMPARE(kms().takeRequests(), {login});
        QCOMPARE(conditions(), loginFailed);
    }

    void valuesAreWrittenExactlyInWhateverFormTheyCome()
    {
        kms().put("prod", "app/pem", "-----BEGIN\r\n\té \n");
        kms().put("prod", "app/empty", "");
        kms().put("prod", "app/k.b64", " AAEf/3+A\nCg==\n");
        m_world->create("managedKubeSecretReferences: null, managedSecretReference: " + targetWith({}),
                        "keys: [pem, empty, k.b64, PASS]");
        for (const QByteArray body : {"{\"secret\": {\"secretValue\": \"v\"}}", "{\"value\": \"v\"}"}) {
            answerPassWith(KmsStandIn::answer(200, body));
            reconcile();
            QCOMPARE(m_world->dataOf(),
                     "PASS=v empty= k=" + QByteArray::fromHex("00011fff7f800a") + " pem=-----BEGIN\r\n\té \n");
            QCOMPARE(conditions(), allWell);
        }
    }

    void aNewTargetInheritsLabelsAnnotationsAndAnOwnerOnce()
    {
        m_world->create(onlyTarget("creationPolicy: Owner, secretType: example.com/x"), {},
                        "labels: {a: x}, annotations: {b: x, helm.sh/x: x}");
        reconcile();
        m_plane.kubectl("-n " + m_world->home + " label kmssecret/app c=x");
        kms().put("prod", "app/PASS", "rotated");
        reconcile(true);
        const QJsonValue metadata = m_world->get("secret/out")["metadata"];
        QCOMPARE(metadata["labels"], yaml("a: x"));
        QCOMPARE(metadata["annotations"].toObject().keys(), QStringList({"b", "secrets.lux.network/version"}));
        QCOMPARE(metadata["ownerReferences"][0], yaml("{apiVersion: secrets.lux.network/v1, kind: KMSSecret, name: "
                                                      "app, controller: true, blockOwnerDeletion: true, uid: '"
                                                      + row().uid + "'}"));
        QCOMPARE(m_world->get("secret/out")["type"], "example.com/x");
        QCOMPARE(versionOf("secret/out"), rotatedVersion);
    }

    void anExistingTargetLosesForeignKeysOnlyAndAnothersIsLeftAlone()
    {
        const QString owner =
            "labels: {z: x}, ownerReferences: [{apiVersion: v1, kind: Thing, name: t, uid: u, controller: %1}]";
        m_plane.apply(
            m_world->object("v1", "Secret", "out", "type: example.com/x\ndata: {OLD: YQ==}", owner.arg("true")));
        m_world->create(onlyTarget("creationPolicy: Owner"));
        reconcile();
        VERIFY_CONTAINS(row().message, "is controlled by Thing t");
        m_plane.apply(
            m_world->object("v1", "Secret", "out", "type: example.com/x\ndata: {OLD: YQ==}", owner.arg("false")));
        reconcile();
        const RunReport confirmed = finish(m_reconciler->run({id(), {}, row().plan}, {}));
        QCOMPARE(confirmed.outcomes.first().step.reason, "It adds PASS and USER; removes OLD.");
        QCOMPARE(m_world->dataOf(), "PASS=s3cret USER=admin");
        const QJsonValue out = m_world->get("secret/out");
        QCOMPARE(out["metadata"]["labels"], yaml("z: x"));
        QCOMPARE(out["metadata"]["ownerReferences"].toArray().size(), 1);
        QCOMPARE(out["type"], "example.com/x");
    }

    void takingOverWhatAnotherWroteIsADeletion_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("manager");
        QTest::addColumn<QString>("metadata");
        QTest::addColumn<QString>("author");
        // A manifest that was exported from the cluster has the annotation too.
        const QString exported = "annotations: {secrets.lux.network/version: old}";
        QTest::newRow("by hand") << "Secret" << "kubectl" << "" << "someone else";
        QTest::newRow("ConfigMap") << "ConfigMap" << "kubectl" << "" << "someone else";
        QTest::newRow("Flux") << "Secret" << "kustomize-controller" << "" << "Flux";
        QTest::newRow("Flux, exported") << "Secret" << "kustomize-controller" << exported << "Flux";
        QTest::newRow("Helm, exported") << "ConfigMap" << "helm" << exported << "Helm";
    }

    void takingOverWhatAnotherWroteIsADeletion()
    {
        QFETCH(const QString, kind);
        QFETCH(const QString, manager);
        QFETCH(const QString, metadata);
        QFETCH(const QString, author);
        applyAs(manager, m_world->object("v1", kind, "out", "data: {OLD: YQ==, PASS: Yg==}", metadata));
        m_world->create(kind == "Secret" ? QString() : onlyConfigMap);
        m_world->create("managedKubeSecretReferences: [" + targetWith({}, "other") + "]", {}, {}, "other");
        start();
        m_reconciler->setAutomatic([this](const ObjectId &wanted) {
            return wanted.namespaceName == m_world->home ? Result<>() : cancelled();
        });
        EVENTUALLY(row("other").state == State::Ready && m_reconciler->isIdle());
        QCOMPARE(m_plane.writes().filter("/out"), QStringList());
        QCOMPARE(row().state, State::Drifted);
        VERIFY_CONTAINS(row().message, kind + " out was written by " + author);
        VERIFY_CONTAINS(row().message, "automatic mode leaves it");
        QCOMPARE(row().plan.deletionTexts(), {"the keys OLD and PASS of " + kind + "/" + m_world->home + "/out"});

        QVERIFY(!reconcile().result);
        QCOMPARE(m_plane.writes().filter("/out"), QStringList());
        VERIFY_OK(finish(m_reconciler->run({id(), {}, row().plan}, {})).result);
        kms().put("prod", "app/PASS", "rotated");
        m_clock->advance(60s);
        EVENTUALLY_EQUAL(versionOf(kind + "/out"), rotatedVersion);
    }

    void whatLosesNothingOrCameFromKmsIsWrittenUnasked_data()
    {
        QTest::addColumn<QString>("data");
        QTest::addColumn<QString>("metadata");
        QTest::newRow("a placeholder") << "{PASS: '', USER: admin}" << "";
        // Targets inherit these labels from a KMSSecret that Flux or Helm has applied.
        QTest::newRow("the operator's") << "{PASS: old, GONE: old}"
                                        << "annotations: {secrets.lux.network/version: old}, labels: "
                                           "{kustomize.toolkit.fluxcd.io/name: a, app.kubernetes.io/managed-by: Helm}";
    }

    void whatLosesNothingOrCameFromKmsIsWrittenUnasked()
    {
        QFETCH(const QString, data);
        QFETCH(const QString, metadata);
        applyAs("manager", m_world->object("v1", "Secret", "out", "stringData: " + data, metadata));
        m_world->create();
        runAutomatically();
        QCOMPARE(m_world->dataOf(), "PASS=s3cret USER=admin");
    }

    void ourOwnLackOfRightsIsShownAndNotRecorded_data()
    {
        QTest::addColumn<QString>("readable");
        QTest::addColumn<QString>("writable");
        QTest::addColumn<QString>("recorded");
        const QString workloads = "deployments,daemonsets,statefulsets";
        QTest::newRow("reading Secrets") << workloads << "secrets" << unrecorded;
        QTest::newRow("writing Secrets") << "secrets," + workloads << "configmaps" << unrecorded;
        QTest::newRow("listing workloads") << "secrets" << "secrets" << "True/OK True/OK -";
    }

    void ourOwnLackOfRightsIsShownAndNotRecorded()
    {
        QFETCH(const QString, readable);
        QFETCH(const QString, writable);
        QFETCH(const QString, recorded);
        m_plane.grant("viewer", "list,watch,patch", "kmssecrets,kmssecrets/status");
        m_plane.grant("viewer", "get,list,watch", readable, m_world->home);
        m_plane.grant("viewer", "create,update", writable, m_world->home);
        m_world->create();
        start("viewer");
        reconcile();
        QCOMPARE(row().state, State::Failed);
        VERIFY_CONTAINS(row().message, "forbidden");
        QCOMPARE(conditions(), recorded);
    }

    void anOperatorWithoutLeaderElectionIsAlive()
    {
        start();
        const Controller &controller = m_reconciler->controller();
        QCOMPARE(controller.counterpart(), Presence::Absent);
        const QString deployment = "-n " + m_world->home + " deployment/any-name";
        m_plane.apply(m_world->workload("Deployment", "any-name", {}, {})
                          .replace("image: i", "image: 'mirror.example:5000/hanzoai/kms-operator:1.2'"));
        // Its sidecar alone can keep a pod from being ready.
        m_plane.patch(deployment + " --subresource=status", "status: {replicas: 1}");
        EVENTUALLY_EQUAL(controller.counterpart(), Presence::Unknown);
        m_plane.patch(deployment + " --subresource=status", "status: {readyReplicas: 1}");
        EVENTUALLY_EQUAL(controller.counterpart(), Presence::Alive);
        m_session->automaticMode(*m_reconciler).turnOn({});
        EVENTUALLY_EQUAL(m_session->automaticMode(*m_reconciler).phase(), AutomaticMode::Phase::StandingDown);
        m_session->automaticMode(*m_reconciler).turnOff();
        m_plane.kubectl("delete " + deployment);
        EVENTUALLY_EQUAL(controller.counterpart(), Presence::Absent);
    }

    void whoMayNotListDeploymentsCannotTellWhetherTheOperatorRuns()
    {
        m_plane.grant("viewer", "list,watch", "kmssecrets,leases");
        start("viewer");
        QCOMPARE(m_reconciler->controller().counterpart(), Presence::Unknown);
    }

    void anUncheckedRowShowsWhatTheClusterNowLacks()
    {
        m_world->create();
        reconcile();
        kms().takeRequests();
        start();
        QCOMPARE(row().state, State::Ready);
        m_plane.kubectl("-n " + m_world->home + " delete secret/out");
        EVENTUALLY_EQUAL(row().state, State::Failed);
        VERIFY_CONTAINS(row().message, "/out does not exist");
        m_plane.apply(m_world->object("v1", "Secret", "out", "stringData: {PASS: mine}"));
        EVENTUALLY_EQUAL(row().state, State::Pending);
        VERIFY_CONTAINS(row().message, "/out was not written from KMS");
        m_plane.kubectl("-n " + m_world->home + " delete secret/login");
        EVENTUALLY(row().state == State::Failed && row().message.contains("/login does not exist"));
        QCOMPARE(kms().takeRequests(), QStringList());
    }

    void whoMayNotSeeATargetIsNotToldThatItIsSynced()
    {
        m_world->create();
        reconcile();
        m_plane.grant("viewer", "list,watch", "kmssecrets");
        m_plane.grant("viewer", "get", "secrets", m_world->home);
        m_settings.allowedHosts.clear();
        start("viewer");
        QCOMPARE(row().state, State::Pending);
        check();
        QCOMPARE(row().state, State::Ready);
        m_plane.kubectl("-n " + m_world->home + " delete secret/out");
        reconcile();
        QCOMPARE(row().state, State::Failed);
    }

    void aLeftOverTokenConditionDoesNotFailWhatIsSynced()
    {
        m_world->create();
        reconcile();
        m_plane.kubectl("-n " + m_world->home
                            + " patch kmssecret/app --subresource=status --type=json --patch-file=/dev/stdin",
                        "[{op: replace, path: /status/conditions/0/status, value: 'False'}]");
        QCOMPARE(conditions(), "False/OK True/OK True/OK");
        start();
        QCOMPARE(row().state, State::Ready);
    }

    void aServerThatQuotesWhatItRefusesGivesNoValueAway()
    {
        m_plane.apply(quotingPolicy);
        QString seen;
        for (const QString &spec : {"managedKubeSecretReferences: [" + targetWith({}, "quoted") + "]",
                                    QString(onlyConfigMap).replace("out", "quoted")}) {
            kms().put("prod", "app/PASS", "marker-before");
            m_world->create(spec);
            VERIFY_OK(reconcile(true).result);
            kms().put("prod", "app/PASS", "marker-after");
            start();
            check();
            const Plan plan = row().plan;
            for (const FieldChange &change : plan.steps().first().changes())
                seen += valueText(change.before) + valueText(change.after);
            EVENTUALLY(errorText(finish(m_session->executor().dryRun(plan, {})).result).contains("from *** to ***"));
            seen += errorText(reconcile().result);
            seen += row().message;
            QCOMPARE(conditions(), syncFailed);
            seen += m_plane.kubectl("get kmssecrets,events -o json -n " + m_world->home);
        }
        seen += contentsOf(m_folder.filePath("journal.jsonl"));
        VERIFY_CONTAINS(seen, "\"target\":\"ConfigMap/" + m_world->home + "/quoted\"");
        for (const QByteArray secret : {"marker-before", "marker-after"})
            QVERIFY2(!seen.contains(secret) && !seen.contains(secret.toBase64()), secret);
    }

    void aKmsThatQuotesItsRequestsGivesNoCredentialAway()
    {
        m_world->create();
        QString seen;
        for (const QByteArray method : {"POST", "GET"}) {
            kms().fault = [method](const KmsStandIn::Request &request) {
                const QByteArray echo = request.body + request.headers.value("authorization");
                return request.method == method ? std::optional(KmsStandIn::answer(400, echo)) : std::nullopt;
            };
            seen += errorText(reconcile().result);
            seen += row().message;
            VERIFY_CONTAINS(row().message, "KMS answered 400");
            seen += m_plane.kubectl("get kmssecrets,events -o json -n " + m_world->home);
        }
        seen += contentsOf(m_folder.filePath("journal.jsonl"));
        const QByteArray token = kms().received.last().headers.value("authorization").split(' ').last();
        for (const QByteArray &secret : {token, KmsFixture::clientSecret.toUtf8()})
            QVERIFY2(!seen.contains(secret) && !seen.contains(secret.toBase64()), secret);
    }

    void aWriteThatTheServerRefusesIsRecordedOnce()
    {
        m_world->create(onlyTarget("secretType: kubernetes.io/tls"));
        reconcile();
        VERIFY_CONTAINS(row().message, "/out cannot be written.");
        QCOMPARE(conditions(), syncFailed);
        reconcile();
        QCOMPARE(m_plane.writes().filter("kmssecrets").size(), 1);
    }

    void aConfigMapGetsPlainTextThatIsNeverShownAndRestartsNothing()
    {
        m_plane.apply(m_world->workload("Deployment", "web", "true", "envFrom: [{configMapRef: {name: out}}]"));
        m_world->create(onlyConfigMap);
        for (const StepOutcome &outcome : reconcile().outcomes) {
            for (const FieldChange &change : outcome.step.changes())
                QVERIFY(!valueText(change.after).contains("s3cret") && !valueText(change.after).contains("336185A4"));
        }
        QCOMPARE(m_world->get("configmap/out")["data"], yaml("{USER: admin, PASS: s3cret}"));
        QCOMPARE(versionOf("configmap/out"), firstVersion);
        QCOMPARE(m_plane.writes().filter("deployments"), QStringList());
    }

    void templatesReplaceOrOverlayTheFetchedKeys()
    {
        const QString url = "URL: '{{ .USER.Value }}:{{ .PASS.Value }}'";
        m_world->create(onlyTarget("template: {data: {" + url + "}}"));
        reconcile();
        QCOMPARE(m_world->dataOf(), "URL=admin:s3cret");
        m_world->create(onlyTarget("template: {includeAllSecrets: true, data: {USER: root, " + url + "}}"));
        reconcile(true);
        QCOMPARE(m_world->dataOf(), "PASS=s3cret URL=admin:s3cret USER=root");
        QCOMPARE(versionOf("secret/out"), firstVersion);
    }

    void aPrivateCaIsTrustedOnlyWhenNamedAndIsPickedUpOnceMended()
    {
        const QByteArray identity = identityFor("IP:127.0.0.1");
        useKms(identity);
        m_world->create();
        reconcile();
        VERIFY_CONTAINS(row().message, "is not trusted");
        QCOMPARE(conditions(), unrecorded);

        m_world->create("tls: {caRef: {secretName: ca, secretNamespace: HOME, key: ca.crt}}");
        reconcile(true);
        VERIFY_CONTAINS(row().message, "/ca does not exist");
        const auto messageWith = [this](const QString &key, const QByteArray &pem) {
            m_plane.apply(m_world->object("v1", "Secret", "ca", "data: {" + key + ": " + pem.toBase64() + "}"));
            reconcile();
            return row().message;
        };
        VERIFY_CONTAINS(messageWith("other", identity), "has no PEM certificate under ca.crt");
        VERIFY_CONTAINS(messageWith("ca.crt", "not PEM"), "has no PEM certificate under ca.crt");
        QCOMPARE(messageWith("ca.crt", identity), "Its targets match KMS.");
        VERIFY_CONTAINS(messageWith("ca.crt", identityFor("IP:127.0.0.1")), "is not trusted");
    }

    void aRouteStillVerifiesTheOriginalName()
    {
        const QByteArray identity = identityFor("DNS:kms.vault.svc");
        useKms(identity);
        m_plane.apply(m_world->object("v1", "Secret", "ca", "data: {pem: " + identity.toBase64() + "}"));
        const auto messageFor = [this](const QString &host, quint16 port) {
            m_world->create("hostAPI: 'https://" + host
                            + "', tls: {caRef: {secretName: ca, secretNamespace: HOME, key: pem}}");
            m_settings.allowedHosts = {QUrl("https://" + host)};
            m_settings.routes = {Kms::Route::parse(u"%1=127.0.0.1:%2"_s.arg(host).arg(port)).value_or(Kms::Route())};
            reconcile(true);
            return row().message;
        };
        QCOMPARE(messageFor("kms.vault.svc", kms().port()), "Its targets match KMS.");
        QCOMPARE(kms().received.last().headers.value("host"), "kms.vault.svc");
        VERIFY_CONTAINS(messageFor("other.vault.svc", kms().port()), "is not trusted");
        VERIFY_CONTAINS(messageFor("kms.vault.svc", 1),
                        "kubectl --context=test --namespace vault port-forward service/kms 1:443");
    }

    void exactlyTheWorkloadsThatOptedInRestartOnceForEachRotation()
    {
        const QString key = "env: [{name: A, valueFrom: {secretKeyRef: {name: out, key: USER}}}]";
        m_plane.apply(
            m_world->workload("Deployment", "web", "true", usesOut)
            + m_world->workload("DaemonSet", "agent", "true", key)
            + m_world->workload("StatefulSet", "db", "true", {}, "volumes: [{name: v, secret: {secretName: out}}]")
            + m_world->workload("Deployment", "init", "true", {},
                                "initContainers: [{name: i, image: i, " + usesOut + "}]")
            + m_world->workload("Deployment", "projected", "true", {},
                                "volumes: [{name: v, projected: {sources: [{secret: {name: out}}]}}]")
            + m_world->workload("Deployment", "puller", "true", {}, "imagePullSecrets: [{name: out}]")
            + m_world->workload("Deployment", "silent", {}, usesOut)
            + m_world->workload("Deployment", "capital", "True", usesOut)
            + m_world->workload("Deployment", "misplaced", {}, usesOut)
                  .replace("{labels:", "{annotations: {secrets.lux.network/auto-reload: 'true'}, labels:"));
        const QStringList restarts{"patch daemonsets/agent", "patch deployments/init", "patch deployments/projected",
                                   "patch deployments/web", "patch statefulsets/db"};
        const auto restarted = [this] {
            m_plane.forgetAudit();
            reconcile();
            return m_plane.writes().filter(QRegularExpression("deployments|sets/"));
        };
        m_world->create();
        QCOMPARE(restarted(), restarts);
        QCOMPARE(markersOf("daemonset/agent"), QStringList({firstVersion, firstVersion}));
        VERIFY_CONTAINS(row().message, "Rolling out: DaemonSet agent (starting)");
        QCOMPARE(restarted(), QStringList());
        kms().put("prod", "app/PASS", "rotated");
        QCOMPARE(restarted(), restarts);
        QCOMPARE(markersOf("deployment/web"), QStringList({rotatedVersion, rotatedVersion}));
    }

    void whatTheOperatorWroteRestartsNothing()
    {
        const QString marker = "secrets.lux.network/managed-secret.out: '" + firstVersion + "'";
        m_plane.apply(m_world->object("v1", "Secret", "out", "stringData: {USER: admin, PASS: s3cret}",
                                      "annotations: {secrets.lux.network/version: '" + firstVersion + "'}")
                      + m_world->workload("Deployment", "web", "true", usesOut)
                            .replace("annotations: {", "annotations: {" + marker + ", ")
                            .replace("{labels:", "{annotations: {" + marker + "}, labels:"));
        m_world->create();
        reconcile();
        QCOMPARE(conditions(), allWell);
        QCOMPARE(m_plane.writes().filter(QRegularExpression("deployments|/out")), QStringList());
    }

    void aWorkloadThatMayNotBeWrittenFailsTheRedeployAfterTheOthersAreTried()
    {
        m_plane.grant("tenant", "get,list,watch", "'*'");
        m_plane.grant("tenant", "create,update,patch", "secrets,statefulsets,kmssecrets/status");
        m_plane.apply(m_world->workload("Deployment", "web", "true", usesOut)
                      + m_world->workload("StatefulSet", "db", "true", usesOut));
        m_world->create();
        start("tenant");
        reconcile();
        QCOMPARE(conditions(), "True/OK True/OK -");
        QCOMPARE(row().state, State::Failed);
        VERIFY_CONTAINS(row().message, "/web cannot be written.");
        QCOMPARE(markersOf("statefulset/db").first(), firstVersion);
        QCOMPARE(m_plane.writes().filter("kmssecrets").size(), 1);
    }

    void aTerminatingResourceLosesOnlyOurFinalizer()
    {
        m_world->create("managedKubeSecretReferences: null", {},
                        "finalizers: [secrets.finalizers.lux.network, example.com/other]");
        m_plane.kubectl("-n " + m_world->home + " delete --wait=false kmssecret/app");
        VERIFY_OK(reconcile().result);
        QCOMPARE(m_world->get("kmssecret/app")["metadata"]["finalizers"], QJsonArray{"example.com/other"});
        QCOMPARE(kms().takeRequests(), QStringList());
    }

    void aMnemonicIsMadeOnceAndOutlivesItsResource()
    {
        m_plane.kubectl("delete kmssecrets --all --all-namespaces --wait=false");
        m_settings.mnemonicNamespace = Kms::Settings().mnemonicNamespace;
        m_world->create();
        reconcile();
        VERIFY_CONTAINS(row().fact("NodeID").value.toString(),
                        "The namespace hanzo, for its mnemonic, does not exist.");
        QCOMPARE(conditions(), allWell);

        m_plane.kubectl("create namespace hanzo");
        reconcile();
        const QJsonValue secret = m_plane.get("-n hanzo secret/app-mnemonic");
        const QByteArray phrase = QByteArray::fromBase64(secret["data"]["mnemonic"].toString().toLatin1());
        QCOMPARE(phrase.count(' '), 23);
        QCOMPARE(row().fact("NodeID").value, Kms::deriveNodeId(phrase, "hanzo/app").value());
        QCOMPARE(secret["metadata"]["labels"],
                 yaml("{app.kubernetes.io/name: app-mnemonic, app.kubernetes.io/managed-by: kms-operator, "
                      "app.kubernetes.io/component: service-mnemonic}"));
        QCOMPARE(secret["metadata"]["annotations"], yaml("{kms-operator.lux.network/service-path: hanzo/app, "
                                                         "kms-operator.lux.network/mnemonic-source: generate}"));
        reconcile();
        m_plane.kubectl("-n " + m_world->home + " delete kmssecret/app");
        QCOMPARE(QJsonValue(m_plane.get("-n hanzo secret/app-mnemonic")), secret);
    }

    void ofTwoThatWouldShareAMnemonicTheOlderKeepsIt()
    {
        m_plane.kubectl("delete kmssecrets --all --all-namespaces --wait=false");
        const std::unique_ptr<KmsFixture> older = std::exchange(m_world, {});
        older->create();
        // Creation times are in whole seconds.
        const QDateTime created = timeFromJson(older->get("kmssecret/app")["metadata"]["creationTimestamp"]);
        EVENTUALLY(QDateTime::currentDateTimeUtc() > created.addMSecs(1100));
        useKms();
        m_settings.mnemonicNamespace = older->home;
        m_settings.allowedHosts.append(QUrl(older->kms.url()));
        m_world->create("servicePath: shop/app");
        reconcile();
        QCOMPARE(row().state, State::Failed);
        VERIFY_CONTAINS(row().message, "is already that of " + older->home + "/app");
        QCOMPARE(conditions(), failedEarly);
        QCOMPARE(m_plane.writes(), {"patch kmssecrets/app"});

        VERIFY_OK(finish(m_reconciler->run({{Kms::kmsSecretKind, older->home, "app"}}, {})).result);
        QCOMPARE(older->get("secret/app-mnemonic")["metadata"]["annotations"]["kms-operator.lux.network/service-path"],
                 "hanzo/app");
        m_plane.kubectl("-n " + older->home + " delete kmssecret/app");
        EVENTUALLY_EQUAL(row().state, State::Drifted);
    }

    void aRecordedServicePathIsNeverChanged()
    {
        m_world->create();
        reconcile();
        const QVariant nodeId = row().fact("NodeID").value;
        m_world->create("servicePath: other/path");
        m_plane.forgetAudit();
        reconcile(true);
        QCOMPARE(m_plane.writes().filter("mnemonic"), QStringList());
        QCOMPARE(row().fact("NodeID").value, nodeId);
        VERIFY_CONTAINS(row().message, "keeps the service path hanzo/app");
        m_world->create("servicePath: /hanzo/app/");
        reconcile(true);
        QCOMPARE(row().message, "Its targets match KMS.");
    }

    void aMnemonicThatIsThereOrWinsTheRaceIsUsedAndNeverReplaced()
    {
        const QString phrase = QString("abandon ").repeated(11) + "about";
        const auto store = [this](const QString &words) {
            m_plane.apply(m_world->object("v1", "Secret", "app-mnemonic", "stringData: {mnemonic: ' " + words + " '}"));
        };
        m_world->create("servicePath: /hanzo/kms-operator/");
        // KMS is asked after the mnemonic has been found missing, and before one is made.
        kms().fault = [&](const KmsStandIn::Request &) {
            store(phrase);
            return std::nullopt;
        };
        VERIFY_OK(reconcile().result);
        QCOMPARE(row().fact("NodeID").value, "NodeID-6MHbbHVyQULbQiY45LKq4FSe4eDAJXYFt");
        kms().fault = {};

        store("abandon about");
        reconcile();
        VERIFY_CONTAINS(row().fact("NodeID").value.toString(), "does not have 12, 15, 18, 21 or 24 words");
        QCOMPARE(m_world->dataOf("app-mnemonic"), "mnemonic= abandon about ");
        QCOMPARE(row().state, State::Ready);
    }
};

QTEST_GUILESS_MAIN(TestKmsSecrets)
#include "tst_kmssecrets.moc"
