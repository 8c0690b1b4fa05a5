#include "controllers/dockercfg/dockercfgcontroller.h"
#include "core/objects/kinds.h"
#include "core/runtime/writing/journal.h"
#include "core/session/session.h"
#include "tests/support/pullfixture.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/testclock.h"

#include <QSignalSpy>

using namespace Pilothouse::Dockercfg;

namespace {

const QString pullName = "app-dockercfg-old";
const QString tokenName = "app-token-old";
const QString listed =
    "secrets: [{name: mine}, {name: app-dockercfg-old}], imagePullSecrets: [{name: app-dockercfg-old}]";
const QStringList base{"10.96.123.123", "10.96.123.123:443", "docker-registry.default.svc",
                       "docker-registry.default.svc:443"};
const QString registry = "---\n{apiVersion: v1, kind: Service, metadata: {name: docker-registry, namespace: default}, "
                         "spec: {clusterIP: 10.96.123.123, ports: [{port: 443}]}}";
const QString ourImage = "docker-registry.default.svc/a/b:1";

/// An API server with one account, which never finishes answering a path that has \a stalled in it.
ScriptedServer::Answer answerAllBut(const QByteArray &stalled, const ScriptedServer::Received &request)
{
    const QByteArray &target = request.target;
    if (target.contains("watch=true") || target.contains(stalled))
        return {.body = "", .staysOpen = true};
    if (target == "/api")
        return {.body = R"({"versions": ["v1"]})"};
    if (target == "/apis")
        return {stalled == "nothing" ? 500 : 200};
    if (target == "/api/v1") {
        QJsonArray resources;
        for (const QString kind : {"ServiceAccount", "Secret", "Service", "Pod"})
            resources.append(QJsonObject{{"kind", kind}, {"name", kind.toLower() + 's'}, {"namespaced", true}});
        return {.body = QJsonDocument(QJsonObject{{"resources", resources}}).toJson()};
    }
    const QByteArray items =
        target.contains("serviceaccounts") ? R"({"metadata": {"name": "app", "namespace": "a"}})" : "";
    return {.body = R"({"kind": "List", "metadata": {"resourceVersion": "1"}, "items": [)" + items + "]}"};
}

} // namespace

/// On a real API server with no controller manager, so that the test decides when tokens are filled and garbage goes.
class TestDockercfg : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    QTemporaryDir m_folder;
    Journal m_journal{m_folder.path()};
    std::unique_ptr<TestClock> m_clock;
    std::unique_ptr<PullFixture> m_world;
    Settings m_settings;
    std::unique_ptr<Session> m_session;
    Reconciler *m_reconciler = nullptr;

    [[nodiscard]] ObjectId id(const QString &name = "app") const { return {serviceAccountKind, m_world->home, name}; }
    [[nodiscard]] Decision row(const QString &name = "app") const { return m_reconciler->rows().value(id(name)); }
    [[nodiscard]] QString standing(const QString &name = "app") const
    {
        return row(name).fact("Standing").value.toString();
    }
    [[nodiscard]] QJsonValue account() const { return m_world->get("sa/app"); }
    [[nodiscard]] QJsonObject payload() const { return PullFixture::payloadOf(m_world->get("secret/" + pullName)); }
    [[nodiscard]] QString password() const { return payload().value(base.first())["password"].toString(); }
    [[nodiscard]] QString pending() const
    {
        return account()["metadata"]["annotations"][PullFixture::pendingAnnotation].toString();
    }

    void open(const ContextConfig &config)
    {
        m_session = std::make_unique<Session>(config, m_journal, Session::Options{.clock = m_clock.get()});
        m_session->gate().setLocked(false);
        m_reconciler =
            &m_session->add(std::make_unique<DockercfgController>(m_session->cluster(), *m_clock, m_settings));
        m_reconciler->start();
    }

    void observe(const QString &user = "operator")
    {
        m_plane.forgetAudit();
        open(m_plane.configFor(user));
        EVENTUALLY(m_reconciler->isSettled() && m_reconciler->isIdle());
    }

    void automate()
    {
        observe();
        m_reconciler->setAutomatic([this](const ObjectId &wanted) {
            return wanted.namespaceName == m_world->home ? Result<>() : failure(Error::Kind::Refused, {});
        });
        EVENTUALLY(m_reconciler->isIdle());
    }

    /// With the random part of each new name as "*".
    QStringList writes()
    {
        static const QRegularExpression suffix("(?<=-token-|-dockercfg-)\\w{5}\\z");
        return m_plane.writes().replaceInStrings(suffix, "*");
    }

    [[nodiscard]] QString claim(const QString &uid = {}) const
    {
        return "kubernetes.io/service-account.name: app, kubernetes.io/service-account.uid: "
               + (uid.isEmpty() ? m_world->uidOf("sa/app") : uid);
    }

    void addToken(const QString &uid = {})
    {
        m_world->add("Secret", tokenName, "type: " + tokenType + ", stringData: {token: the-token}",
                     "annotations: {kubernetes.io/created-by: " + creator + ", " + claim(uid) + "}");
    }

    void addPull(const QString &text, const QString &annotations, const QString &metadata = {},
                 const QString &name = pullName)
    {
        m_world->add("Secret", name, "type: " + pullType + ", stringData: {.dockercfg: '" + text + "'}",
                     "annotations: {" + annotations + "}, " + metadata);
    }

    [[nodiscard]] QString owner() const
    {
        return "ownerReferences: [{apiVersion: v1, kind: Secret, controller: true, name: app-token-old, uid: "
               + m_world->uidOf("secret/" + tokenName) + "}]";
    }

    /// The account "app" with all that it should have.
    void addPair(const QString &lists = listed, bool isOwned = true)
    {
        m_world->add("ServiceAccount", "app", lists);
        addToken();
        addPull(payloadFor(base, "the-token"), "openshift.io/token-secret.name: app-token-old, " + claim(),
                isOwned ? owner() : "");
    }

    /// As a click on the plan in view, with its question answered.
    RunReport confirm(const ObjectId &wanted)
    {
        return finish(m_reconciler->run({wanted, {}, m_reconciler->rows().value(wanted).plan}, {}));
    }

    void observeAsTenant()
    {
        m_plane.grant("tenant", "get,list,watch,create,update,delete", "serviceaccounts,secrets");
        observe("tenant");
    }

    void fillToken()
    {
        m_plane.patch("-n " + m_world->home + " secret/" + pending(), "stringData: {token: new-token}");
    }

    void awaitToken()
    {
        EVENTUALLY(standing() == "Waiting for token" && row().plan.isEmpty() && m_reconciler->isIdle());
    }

private slots:
    void init()
    {
        m_clock = std::make_unique<TestClock>();
        m_world = std::make_unique<PullFixture>(m_plane);
        m_settings = {.clusterDomain = {}};
        m_plane.apply(registry);
    }

    void cleanup() { m_session.reset(); }

    void theNameIsNotedFirstAndARestartMakesNoSecondToken()
    {
        m_world->add("ServiceAccount", "app");
        automate();
        awaitToken();
        QCOMPARE(writes(), QStringList({"update serviceaccounts/app", "create secrets/app-token-*"}));
        QCOMPARE(m_world->get("secret/" + pending())["metadata"]["annotations"].toObject(),
                 yaml("{kubernetes.io/created-by: openshift.io/create-dockercfg-secrets, " + claim() + "}"));
        automate();
        QCOMPARE(row().state, State::Pending);
        QCOMPARE(writes(), QStringList());
    }

    void aFilledTokenBecomesOnePullSecretInBothLists()
    {
        m_settings.urls = {"foo.bar.com"};
        m_world->add("ServiceAccount", "app", "automountServiceAccountToken: false");
        automate();
        awaitToken();
        const QString token = pending();
        fillToken();
        EVENTUALLY_EQUAL(row().state, State::Ready);
        QCOMPARE(m_world->unsoundAccounts(), QStringList());
        QCOMPARE(writes().sliced(2), QStringList({"create secrets/app-dockercfg-*", "update serviceaccounts/app"}));
        QCOMPARE(account()["automountServiceAccountToken"], false);

        const QJsonValue pull = m_world->secrets("dockercfg").value(0);
        QCOMPARE(PullFixture::payloadOf(pull).keys(), base + QStringList{"foo.bar.com"});
        QCOMPARE(pull["metadata"]["annotations"].toObject(),
                 yaml("{openshift.io/token-secret.value: new-token, openshift.io/token-secret.name: " + token + ", "
                      + claim() + "}"));
        QCOMPARE(pull["metadata"]["ownerReferences"][0].toObject(),
                 yaml("{apiVersion: v1, kind: Secret, controller: true, blockOwnerDeletion: false, name: " + token
                      + ", uid: " + m_world->uidOf("secret/" + token) + "}"));
    }

    void anEmptyTokenThatIsDeletedComesBackUnderItsName()
    {
        m_world->add("ServiceAccount", "app");
        automate();
        awaitToken();
        const QString token = "secret/" + pending();
        m_world->kubectl("delete " + token);
        EVENTUALLY(!m_world->uidOf(token).isEmpty());
        QCOMPARE(m_world->secrets("service-account-token").size(), 1);
    }

    void aNameInOneListIsCopiedAndAnUnlistedSecretIsListedAgain()
    {
        for (const QString lists : {"imagePullSecrets: [{name: app-dockercfg-old}]", ""}) {
            m_session.reset();
            m_world = std::make_unique<PullFixture>(m_plane);
            addPair(lists);
            automate();
            QCOMPARE(writes(), QStringList{"update serviceaccounts/app"});
            QCOMPARE(m_world->unsoundAccounts(), QStringList());
        }
    }

    void anAccountThatIsReplacedMidwayDoesNotGetTheOldOnesSecret()
    {
        m_world->add("ServiceAccount", "app", {},
                     "annotations: {" + PullFixture::pendingAnnotation + ": app-token-old}");
        addToken();
        observe();
        ManualRun request{id()};
        bool isReplaced = false;
        request.onProgress = [&](const QString &text) {
            if (text.startsWith("Sending: update") && !std::exchange(isReplaced, true)) {
                m_world->kubectl("delete sa/app");
                m_world->add("ServiceAccount", "app");
            }
        };
        // The run did not make the token, and so may not delete it unseen.
        VERIFY_CONTAINS(errorText(finish(m_reconciler->run(request, {})).result), "plan has changed");
        automate();
        awaitToken();
        QCOMPARE(writes().first(2), QStringList({"delete secrets/app-dockercfg-*", "delete secrets/app-token-old"}));
        QCOMPARE(account()["imagePullSecrets"], QJsonValue::Undefined);
    }

    void aServiceThatChangesAndKeepsItsUrlsCostsNoWrite()
    {
        addPair();
        automate();
        QSignalSpy heard(&m_reconciler->controller(), &Controller::statusChanged);
        m_plane.kubectl("label service/docker-registry changed=yes");
        EVENTUALLY(!heard.isEmpty() && m_reconciler->isIdle());
        QCOMPARE(row().state, State::Ready);
        QCOMPARE(writes(), QStringList());
    }

    void aRewriteTakesTheTokenFromTheAnnotationFirst()
    {
        m_settings = {.urls = {"foo.bar.com"}, .clusterDomain = "something.else"};
        addPull("{}", "openshift.io/token-secret.name: gone, openshift.io/token-secret.value: annotated");
        automate();
        const QString suffixed = "docker-registry.default.svc.something.else";
        QStringList expected = base + QStringList{suffixed, suffixed + ":443", "foo.bar.com"};
        expected.sort();
        QCOMPARE(payload().keys(), expected);
        QCOMPARE(password(), "annotated");
    }

    void withNoAnnotationARewriteKeepsTheOldPassword()
    {
        addPull(R"({"old": {"username": "serviceaccount", "password": "token-value"}})",
                "openshift.io/token-secret.name: gone");
        observe();
        VERIFY_OK(confirm({secretKind, m_world->home, pullName}).result);
        QCOMPARE(payload().keys(), base);
        QCOMPARE(password(), "token-value");
    }

    void anEmptyUnreadableOrWrongPayloadIsRebuiltFromTheToken_data()
    {
        QTest::addColumn<QString>("text");
        QTest::newRow("Stale URLs") << "{}";
        QTest::newRow("Unreadable") << R"({"10.96.123.123": {"auth": "marker!"}})";
        QTest::newRow("Wrong password") << QString(payloadFor(base, "marker"));
    }

    void anEmptyUnreadableOrWrongPayloadIsRebuiltFromTheToken()
    {
        QFETCH(const QString, text);
        addPair();
        addPull(text, "openshift.io/token-secret.name: app-token-old, " + claim());
        observe();
        QCOMPARE(standing(), QTest::currentDataTag());
        QVERIFY(!row().message.contains("marker"));
        automate();
        QCOMPARE(writes(), QStringList{"update secrets/" + pullName});
        QCOMPARE(payload().keys(), base);
        QCOMPARE(password(), "the-token");
        QCOMPARE(m_world->get("secret/" + pullName)["metadata"]["ownerReferences"][0]["name"], tokenName);
    }

    void thePayloadFollowsTheServiceAndNoTokenIsMadeWithoutOne()
    {
        addPair();
        automate();
        m_plane.kubectl("delete service/docker-registry");
        m_world->add("ServiceAccount", "late");
        EVENTUALLY(standing("late") == "Not applicable" && row().plan.hasLoss() && m_reconciler->isIdle());
        QCOMPARE(payload().keys(), base);
        VERIFY_OK(confirm(id()).result);
        QVERIFY(payload().isEmpty());
        QCOMPARE(writes(), QStringList{"update secrets/" + pullName});
        m_plane.apply(registry);
        EVENTUALLY_EQUAL(payload().keys(), base);
        QCOMPARE(password(), "the-token");
    }

    void aServiceThatMayNotBeReadTakesNoUrlAway()
    {
        addPair();
        m_settings.urls = {"foo.bar.com"};
        observeAsTenant();
        VERIFY_OK(finish(m_reconciler->run({id()}, {})).result);
        QCOMPARE(payload().keys(), base + QStringList{"foo.bar.com"});
        QCOMPARE(row().state, State::Ready);
        VERIFY_CONTAINS(m_reconciler->planFor(id(), "rotate").value().remarks.join(' '),
                        "The new pull Secret will not hold 10.96.123.123, ");
    }

    void removingAUrlIsADeletionThatAutomaticModeLeaves_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("lost");
        const auto payloadWith = [](const QString &url) {
            return QString(payloadFor(base + QStringList{url}, "the-token"));
        };
        QTest::newRow("one that was given once") << payloadWith("old.example") << "old.example";
        QTest::newRow("in an unreadable payload") << R"({"old.example": {"auth": "!"}})" << "old.example";
        QTest::newRow("with a login in it")
            << payloadWith("https://me:marker@old.example") << "https://***@old.example";
    }

    void removingAUrlIsADeletionThatAutomaticModeLeaves()
    {
        QFETCH(const QString, text);
        QFETCH(const QString, lost);
        addPair();
        addPull(text, "openshift.io/token-secret.name: app-token-old, " + claim(), owner());
        m_world->add("Pod", "web", "spec: {serviceAccountName: app, containers: [{name: c, image: i}]}");
        automate();
        QCOMPARE(row().plan.deletionTexts(), {"the URL " + lost + " of Secret/" + m_world->home + '/' + pullName});
        QCOMPARE(row().plan.remarks, QStringList());
        VERIFY_CONTAINS(row().message, "automatic mode leaves it to you");
        QVERIFY(!(row().message + row().fact("Registries").value.toString()).contains("marker"));
        VERIFY_CONTAINS(errorText(finish(m_reconciler->run({id()}, {})).result), "plan has changed");
        QCOMPARE(writes(), QStringList());
        VERIFY_OK(confirm(id()).result);
        QCOMPARE(payload().keys(), base);
    }

    void someonesLoginUnderAUrlThatWeDoNotKnowIsNotOverwrittenUnasked()
    {
        addPair();
        addPull(R"({"private.example": {"username": "me", "password": "theirs"}})",
                "openshift.io/token-secret.name: app-token-old, " + claim(), owner());
        observeAsTenant();
        VERIFY_CONTAINS(row().plan.deletionTexts().join(' '), "the login for private.example of Secret/");
    }

    void aRegistryThatMayNotBeReadIsUnknownAndNoPairIsRemoved()
    {
        addPair(listed, false);
        m_world->kubectl("delete secret/" + tokenName);
        m_world->add("ServiceAccount", "bare");
        observeAsTenant();
        QCOMPARE(row("bare").state, State::Blocked);
        VERIFY_CONTAINS(row("bare").message, "You may not read the Services default/docker-registry and ");
        QVERIFY(Graph(m_reconciler->nodes()).causesOf(id("bare")) == QList<CauseChain>({{id("bare"), registryRow}}));
        QCOMPARE(row().state, State::Failed);
        for (const QString name : {"app", "bare"})
            VERIFY_CONTAINS(errorText(confirm(id(name)).result), "The registry's URLs are not known.");
        VERIFY_CONTAINS(errorText(m_reconciler->planFor(id(), "rotate")), "No new pair can be made.");
        QCOMPARE(writes(), QStringList());
    }

    void aNamedServiceThatMayNotBeReadLeavesASoundPairUnknown()
    {
        addPair();
        m_settings.urls = {base.first()};
        m_settings.services = {{serviceKind, "default", "docker-registry"}};
        observeAsTenant();
        QCOMPARE(standing(), "Unknown");
        QCOMPARE(row().products.value(0).lack, "");
    }

    void aNamedServiceMustExistAtTheStartAndMayGoLater()
    {
        addPair();
        m_settings.services = {{serviceKind, m_world->home, "own"}};
        m_settings.urls = {"foo.bar.com"};
        automate();
        VERIFY_CONTAINS(errorText(m_reconciler->planFor(id())), m_world->home + "/own does not exist");
        QCOMPARE(writes(), QStringList());
        m_world->kubectl("create service clusterip own --tcp=5000");
        EVENTUALLY(payload().contains("own." + m_world->home + ".svc:5000"));
        m_world->kubectl("delete service/own");
        EVENTUALLY(row().plan.hasLoss());
        VERIFY_OK(m_reconciler->planFor(id()));
    }

    void aServerThatQuotesTheTokenDoesNotGetItIntoARowOrTheJournal()
    {
        addPair();
        m_settings.urls = {"foo.bar.com"};
        m_plane.apply(R"(---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: quote}, spec: {
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [secrets]}]},
  validations: [{expression: "false", messageExpression: "'quoted ' + object.data['.dockercfg'] + ' ' +
    object.metadata.annotations['openshift.io/token-secret.value']"}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: quote}, spec: {
  policyName: quote, validationActions: [Deny], matchResources: {namespaceSelector: {matchLabels:
    {kubernetes.io/metadata.name: )"
                      + m_world->home + "}}}}}");
        observe();
        EVENTUALLY(!finish(m_session->executor().dryRun(row().plan, {})).result);
        const QString error = errorText(confirm(id()).result);
        const QString seen = error + row().message + contentsOf(m_folder.filePath("journal.jsonl"));
        QCOMPARE(seen.count("quoted *** ***"), 3);
        QVERIFY(!seen.contains("the-token"));
    }

    void deletingThePullSecretReplacesThePair_data()
    {
        QTest::addColumn<bool>("isWatching");
        QTest::newRow("while the console is open") << true;
        QTest::newRow("while it is closed") << false;
    }

    void deletingThePullSecretReplacesThePair()
    {
        QFETCH(const bool, isWatching);
        addPair();
        if (isWatching)
            automate();
        m_world->kubectl("delete secret/" + pullName);
        if (!isWatching)
            automate();
        awaitToken();
        QCOMPARE(writes(), QStringList({"update serviceaccounts/app", "delete secrets/" + tokenName,
                                        "update serviceaccounts/app", "create secrets/app-token-*"}));
        QCOMPARE(account()["secrets"], yaml("a: [{name: mine}]").value("a"));
        fillToken();
        EVENTUALLY_EQUAL(row().state, State::Ready);
    }

    void theTokenOfAnAccountThatHasGoneIsDeleted()
    {
        addToken("gone");
        automate();
        EVENTUALLY(!m_reconciler->rows().contains(id()));
        QCOMPARE(writes(), QStringList{"delete secrets/" + tokenName});
    }

    void theTokenOfAnEarlierAccountIsDeletedAndTheAccountLeftAlone()
    {
        m_world->add("Secret", "app-dockercfg-own");
        m_world->add("ServiceAccount", "app", "secrets: &own [{name: app-dockercfg-own}], imagePullSecrets: *own");
        addToken("earlier");
        automate();
        QCOMPARE(writes(), QStringList{"delete secrets/" + tokenName});
        EVENTUALLY_EQUAL(standing(), "Not managed");
    }

    void aPullSecretWithNoOwnerGoesWithItsToken()
    {
        addPair(listed, false);
        m_world->kubectl("delete secret/" + tokenName);
        automate();
        QCOMPARE(writes().first(2), QStringList({"delete secrets/" + pullName, "update serviceaccounts/app"}));
    }

    void aPullSecretThatItsTokenOwnsIsLeftToTheGarbageCollector()
    {
        addPair();
        automate();
        m_world->kubectl("delete secret/" + tokenName);
        EVENTUALLY(standing() == "Token missing" && m_reconciler->isIdle());
        QCOMPARE(writes(), QStringList());
    }

    void aTokenThatAnotherPullSecretNamesIsKept()
    {
        addPair();
        addPull(payloadFor(base, "the-token"), "openshift.io/token-secret.name: app-token-old, " + claim(), owner(),
                "app-dockercfg-spare");
        automate();
        m_world->kubectl("delete secret/" + pullName);
        EVENTUALLY_EQUAL(account()["imagePullSecrets"][0]["name"], "app-dockercfg-spare");
        QCOMPARE(writes(), QStringList{"update serviceaccounts/app"});
    }

    void aCopyOrAForgeryKeepsItsLogins()
    {
        addPair();
        const QString own = R"({"private.example": {"username": "me", "password": "theirs"}})";
        m_world->add("Secret", "unrelated");
        addPull(own, "openshift.io/token-secret.name: app-token-old, " + claim(), {}, "my-copy");
        addPull(own, "openshift.io/token-secret.name: unrelated, " + claim(), {}, "app-dockercfg-forged");
        automate();
        QCOMPARE(writes(), QStringList());
    }

    void aPullSecretThatAFinalizerHoldsIsReplaced()
    {
        addPair();
        m_plane.patch("-n " + m_world->home + " secret/" + pullName, "metadata: {finalizers: [example.com/hold]}");
        m_world->kubectl("delete --wait=false secret/" + pullName);
        automate();
        awaitToken();
        QVERIFY(account()["imagePullSecrets"].isUndefined());
    }

    void aUsersOwnRegistrySecretIsNeverTouched()
    {
        addPair();
        addPull(R"({"private.example": {"password": "theirs"}})", claim(), {}, "mine");
        automate();
        m_plane.kubectl("delete service/docker-registry");
        EVENTUALLY(row().plan.hasLoss());
        VERIFY_OK(confirm(id()).result);
        m_world->kubectl("delete secret/mine");
        m_plane.apply(registry);
        EVENTUALLY_EQUAL(payload().keys(), base);
        QCOMPARE(writes(), QStringList(2, "update secrets/" + pullName));
    }

    void aForgedAnnotationIsShownAndNothingIsCopiedOrDeleted_data()
    {
        QTest::addColumn<QString>("victim");
        QTest::addColumn<QString>("annotations");
        const QString token = "type: " + tokenType + ", stringData: {token: marker}";
        const QString theirs = "kubernetes.io/service-account.name: admin, kubernetes.io/service-account.uid: u";
        QTest::newRow("an opaque Secret") << "stringData: {token: marker}" << "";
        QTest::newRow("another account's token") << token << theirs + ", kubernetes.io/created-by: not-us";
        QTest::newRow("a token that a user made") << token << "CLAIM";
    }

    void aForgedAnnotationIsShownAndNothingIsCopiedOrDeleted()
    {
        QFETCH(const QString, victim);
        QFETCH(QString, annotations);
        const QString forged = "annotations: {" + PullFixture::pendingAnnotation + ": app-token-victim}";
        m_world->add("ServiceAccount", "app", {}, forged);
        m_world->add("Secret", "app-token-victim", victim,
                     "annotations: {" + annotations.replace("CLAIM", claim()) + "}");
        automate();
        QCOMPARE(row().state, State::Failed);
        VERIFY_CONTAINS(row().message, "pending-token annotation names \"app-token-victim\"");
        QCOMPARE(writes(), QStringList());

        m_session.reset();
        m_world->add("ServiceAccount", "app", listed);
        addPull("{}", "openshift.io/token-secret.name: app-token-victim, " + claim());
        automate();
        VERIFY_CONTAINS(row().message, "names \"app-token-victim\" as its token");
        QCOMPARE(m_reconciler->planFor(id(), "rotate").value().deletions(),
                 QList<ObjectId>({{secretKind, m_world->home, pullName}}));
        m_world->kubectl("delete secret/" + pullName);
        awaitToken();
        QCOMPARE(writes().filter("victim") + writes().filter("dockercfg"), QStringList());
    }

    void aTerminatingNamespaceIsNotTriedAgain()
    {
        m_world->add("ServiceAccount", "app", {},
                     "annotations: {" + PullFixture::pendingAnnotation + ": app-token-old}");
        m_plane.kubectl("delete --wait=false namespace/" + m_world->home);
        automate();
        QCOMPARE(writes(), QStringList{"create secrets/" + tokenName});
        QVERIFY(!m_clock->hasTimerIn(5ms) && m_clock->hasTimerIn(10min));
    }

    void aServerThatKeepsFailingGetsSevenAttempts()
    {
        m_world->add("ServiceAccount", "app", {},
                     "annotations: {" + PullFixture::pendingAnnotation + ": app-token-old}");
        m_plane.apply(R"(---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: down},
 webhooks: [{name: down.example.com, clientConfig: {service: {namespace: default, name: nobody}}, sideEffects: None,
   admissionReviewVersions: [v1], namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: )"
                      + m_world->home + R"(}},
   rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets]}]}]})");
        observe();
        EVENTUALLY(!finish(m_session->executor().dryRun(row().plan, {})).result);
        automate();
        QSignalSpy attempts(m_reconciler, &Reconciler::appliedAutomatically);
        for (int retry = 0; retry < 6; ++retry) {
            m_clock->advance(5ms * (1 << retry));
            EVENTUALLY(attempts.size() == retry + 1 && m_reconciler->isIdle());
        }
        QVERIFY(!m_clock->hasTimerIn(320ms));
        QCOMPARE(writes(), QStringList(7, "create secrets/" + tokenName));
        QCOMPARE(row().state, State::Failed);
        VERIFY_CONTAINS(row().message, "down.example.com");
    }

    void automaticModeStopsFightingAToolThatUndoesItsWrites()
    {
        addPair({});
        automate();
        for (int round = 0; round < 30; ++round) {
            EVENTUALLY(account()["imagePullSecrets"].isArray());
            m_plane.patch("-n " + m_world->home + " sa/app", "secrets: null\nimagePullSecrets: null");
        }
        EVENTUALLY(row().message.contains("keeps undoing") && m_reconciler->isIdle());
        QCOMPARE(writes(), QStringList(30, "update serviceaccounts/app"));
    }

    void nothingIsWrittenUntilTheServicesAndThePlatformAreKnown_data()
    {
        QTest::addColumn<QByteArray>("stalled");
        QTest::newRow("the Services are not listed yet") << QByteArray("/services?");
        QTest::newRow("discovery fails") << QByteArray("nothing");
    }

    void nothingIsWrittenUntilTheServicesAndThePlatformAreKnown()
    {
        QFETCH(const QByteArray, stalled);
        ScriptedServer server;
        server.answerWith([stalled](const auto &request) { return answerAllBut(stalled, request); });
        m_settings.urls = {"foo.bar.com"};
        open(server.config());
        m_reconciler->setAutomatic([](const ObjectId &) { return Result<>(); });
        const auto isWatch = [](const auto &request) { return request.target.contains("watch=true"); };
        EVENTUALLY(std::ranges::count_if(server.received(), isWatch) >= 4 && m_reconciler->rows().size() == 1);
        if (stalled == "nothing") {
            EVENTUALLY(m_reconciler->isSettled() && m_reconciler->isIdle());
            VERIFY_CONTAINS(errorText(m_reconciler->planFor({serviceAccountKind, "a", "app"})),
                            "Discovery has not answered");
        } else {
            QVERIFY(m_reconciler->controller().status().isLoading());
        }
        QVERIFY(std::ranges::all_of(server.received(), [](const auto &request) { return request.method == "GET"; }));
        m_session.reset();
    }

    void aFailingPodIsToldOnlyWhatWouldHelp()
    {
        addPair();
        m_world->add("ServiceAccount", "bare");
        m_world->add("Secret", "hub", R"(type: kubernetes.io/dockerconfigjson,
            stringData: {.dockerconfigjson: '{"auths": {"index.docker.io": {"auth": "dTpw"}}}'})");
        const QString asApp = "serviceAccountName: app";
        const QString withOwn = asApp + ", imagePullSecrets: [{name: hub}, {name: gone}]";
        m_world->addFailingPod("no-secret", "serviceAccountName: bare", ourImage, "401 Unauthorized");
        m_world->addFailingPod("typo", "serviceAccountName: bare", ourImage, "manifest unknown");
        m_world->addFailingPod("rights", asApp, ourImage, "403 Forbidden");
        m_world->addFailingPod("early", asApp + ", imagePullSecrets: [{name: app-dockercfg-x}]", ourImage, "401");
        m_world->addFailingPod("hub", withOwn, "team/app", "access denied");
        m_world->addFailingPod("quay", withOwn, "quay.example/app", "401");
        observe();
        const auto pod = [this](const QString &name) {
            return m_reconciler->rows().value({podKind, m_world->home, name});
        };
        VERIFY_CONTAINS(pod("no-secret").message, "Reconcile bare, and then replace the pod. kubelet says: 401");
        QCOMPARE(pod("no-secret").state, State::Blocked);
        VERIFY_CONTAINS(pod("typo").message, "The cause is not its login.");
        VERIFY_CONTAINS(pod("rights").message, "Its pull Secret is in order.");
        VERIFY_CONTAINS(pod("early").message, "Replace the pod");
        VERIFY_CONTAINS(pod("hub").message, "It has a login for docker.io");
        QCOMPARE(pod("hub").fact("Pull Secrets").value, "hub (covers it), gone (missing)");
        QCOMPARE(pod("quay").fact("Pull Secrets").value, "hub (does not cover it), gone (missing)");
        QCOMPARE(pod("quay").fact("Registry").value, "quay.example");

        m_world->kubectl("label secret/app-token-old kubernetes.io/legacy-token-invalid-since=2026-01-01");
        EVENTUALLY(pod("rights").message.contains("Rotate app"));
        QCOMPARE(standing(), "Token invalidated");
        m_world->kubectl("delete pod/rights");
        EVENTUALLY(pod("rights").message.isEmpty());
    }

    /// Last, since the cluster stays OpenShift.
    void onOpenShiftItOnlyObserves()
    {
        const auto addBound = [this](const QString &name, int since, int until) {
            const qint64 now = QDateTime::currentSecsSinceEpoch();
            const QByteArray claims =
                QJsonDocument(QJsonObject{{"nbf", now + (since * 60LL)}, {"exp", now + (until * 60LL)}}).toJson();
            const QByteArray auth = "<token>:h." + claims.toBase64(QByteArray::Base64UrlEncoding) + ".s";
            m_world->add("ServiceAccount", name, {},
                         "annotations: {openshift.io/internal-registry-pull-secret-ref: " + name + "}");
            addPull(since == 0 ? "{}" : QString(R"({"r": {"auth": "%1"}})").arg(auth.toBase64()),
                    "openshift.io/internal-registry-auth-token.service-account: " + name, {}, name);
        };
        addPair();
        m_settings.urls = {"foo.bar.com"};
        m_world->add("ServiceAccount", "bare");
        m_world->add("ServiceAccount", "dangling", "secrets: [{name: dangling-dockercfg-x}]");
        addBound("waiting", 0, 0);
        addBound("valid", -5, 30);
        addBound("due", -30, 5);
        addBound("expired", -30, -1);
        automate();
        QStringList standings;
        for (const Decision &listedRow : m_reconciler->listedRows(m_world->home))
            standings.append(standing(listedRow.id.name));
        QCOMPARE(standings, QStringList({"Stale URLs", "Missing", "Dangling", "Bound: renewal due", "Bound: expired",
                                         "Bound: valid", "Bound: waiting"}));
        VERIFY_CONTAINS(errorText(finish(m_reconciler->run({id("bare")}, {})).result), "This is OpenShift");
        VERIFY_CONTAINS(errorText(m_reconciler->planFor(id(), "rotate")), "This is OpenShift");
        QCOMPARE(writes(), QStringList());

        m_session.reset();
        m_world->kubectl("delete sa,secret waiting valid due expired");
        m_plane.apply(R"(---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: clusterversions.config.openshift.io},
 spec: {group: config.openshift.io, scope: Cluster, names: {kind: ClusterVersion, plural: clusterversions},
   versions: [{name: v1, served: true, storage: true,
     schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}})");
        EVENTUALLY(m_plane.kubectl("api-resources").contains("ClusterVersion"));
        m_plane.apply("---\n{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}, "
                      "status: {capabilities: {enabledCapabilities: [Console]}}}");
        automate();
        QCOMPARE(standing("bare"), "Not applicable");
        QCOMPARE(writes(), QStringList());
    }
};

QTEST_GUILESS_MAIN(TestDockercfg)
#include "tst_dockercfg.moc"
