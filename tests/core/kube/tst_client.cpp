#include "core/kube/watch/cluster.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/testclock.h"
#include "tests/support/testing.h"

#include <QSignalSpy>
#include <QTemporaryDir>

namespace {

const Request anything{{"api"}};

QByteArray listOf(const QString &name, const QString &continueToken = {})
{
    const QString list = R"({"kind": "ThingList", "metadata": {"resourceVersion": "7", "continue": "%2"},
                             "items": [{"metadata": {"name": "%1"}}]})";
    return list.arg(name, continueToken).toUtf8();
}

} // namespace

/// Sign-in, retries and odd answers, against a server that says what it is told to.
class TestClient : public QObject
{
    Q_OBJECT

    std::unique_ptr<ScriptedServer> m_server;
    std::unique_ptr<QTemporaryDir> m_folder;

    /// A plugin that runs \a script, in which `credential STATUS` prints a reply and $runs counts from 1.
    ContextConfig withPlugin(const QString &script)
    {
        const QString prelude = "cd \"$0\"; echo >>runs; runs=$(wc -l <runs)\n"
                                "credential() { echo '{\"apiVersion\": \"client.authentication.k8s.io/v1\", \"kind\": "
                                "\"ExecCredential\", \"status\": '\"$1}\"; }\n"
                                "";
        ContextConfig config = m_server->config();
        config.user = {};
        config.user.exec = ExecConfig{
            "sh",   {"-c", prelude + script, m_folder->path()}, {}, "client.authentication.k8s.io/v1", {}, false,
            "Never"};
        return config;
    }

    [[nodiscard]] qsizetype pluginRuns() const { return contentsOf(m_folder->filePath("runs")).size(); }
    [[nodiscard]] QByteArray lastHeader(const QByteArray &name) const
    {
        return m_server->received().last().headers.value(name);
    }

    static inline const QString numberedToken = R"(credential '{"token": "t'$runs'"}')";

private slots:
    void init()
    {
        m_server = std::make_unique<ScriptedServer>();
        m_folder = std::make_unique<QTemporaryDir>();
    }

    void keepsThePathPrefixAndEscapesEverything()
    {
        ContextConfig config = m_server->config();
        config.server.setPath("/k8s/c-1/");
        Client client(config, Clock::system());
        VERIFY_OK(finish(client.get({{"api", "a?b"}, {{"labelSelector", "a=b;c+d%2F"}, {"empty", ""}}}, {})));
        QCOMPARE(m_server->received().last().target, "/k8s/c-1/api/a%3Fb?labelSelector=a%3Db%3Bc%2Bd%252F");
        QVERIFY(lastHeader("user-agent").startsWith("pilothouse/"));
        for (const QString name : {"..", "a/b", ""})
            VERIFY_CONTAINS(errorText(finish(client.get({{"api", name}}, {}))), "not a valid name");
    }

    void followsNoRedirect()
    {
        m_server->answerWith({{302, "", "Location: /elsewhere\r\n"}});
        Client client(m_server->config(), Clock::system());
        VERIFY_CONTAINS(errorText(finish(client.get(anything, {}))), "HTTP 302");
        QCOMPARE(m_server->received().size(), 1);
    }

    void aProxysPageBecomesAShortErrorWithoutTheToken()
    {
        m_server->answerWith({{502, "<html><h1>Bad Gateway</h1><p>Bearer scripted-token</p>" + QByteArray(9000, 'x')}});
        Client client(m_server->config(), Clock::system());
        const QString error = errorText(finish(client.get(anything, {})));
        VERIFY_CONTAINS(error, "HTTP 502: Bad Gateway Bearer ***");
        QCOMPARE_LT(error.size(), 250);
    }

    void waitsAsLongAsRetryAfterSays()
    {
        m_server->answerWith({{429, "{}", "Retry-After: 7\r\n"}, {}});
        TestClock clock;
        Client client(m_server->config(), clock);
        auto getting = client.get(anything, {});
        EVENTUALLY(clock.hasTimerIn(7s));
        QCOMPARE(m_server->received().size(), 1);
        clock.advance(7s);
        VERIFY_OK(finish(std::move(getting)));
    }

    void givesUpAfterTenRetries()
    {
        m_server->answerWith({{503, "{}", "Retry-After: 0\r\n"}});
        Client client(m_server->config(), Clock::system());
        QCOMPARE(finish(client.get(anything, {})).error().httpStatus, 503);
        QCOMPARE(m_server->received().size(), 11);
    }

    void sendsAPostOnlyOnceWhenItsConnectionBreaks()
    {
        m_server->answerWith({{0}, {}});
        Client client(m_server->config(), Clock::system());
        QVERIFY(!finish(client.selfReview("g", "Review", {}, {})));
        QCOMPARE(m_server->received().size(), 1);
    }

    void readsWarningsAndDropsRepeats()
    {
        m_server->answerWith(
            {{200, "{}",
              "Warning: 299 - \"a, \\\"b\\\"\"\r\nWarning: 199 - \"no\", 299 - \"c\"\r\nWarning: 299 - \"c\"\r\n"}});
        Client client(m_server->config(), Clock::system());
        QCOMPARE(finish(client.get(anything, {})).value().warnings(), QStringList({"a, \"b\"", "c"}));
    }

    void backgroundRequestsLeaveRoomForTheUsers()
    {
        m_server->answerWith([](const ScriptedServer::Received &request) {
            return ScriptedServer::Answer{.staysOpen = request.target == "/api"};
        });
        Client client(m_server->config(), Clock::system());
        const Scope scope;
        for (int i = 0; i < 40; ++i)
            client.get(anything, scope.token());
        EVENTUALLY_EQUAL(m_server->received().size(), 16);
        VERIFY_OK(finish(client.get({.path = {"click"}, .priority = Request::Priority::User}, {})));
        QCOMPARE(m_server->received().size(), 17);
    }

    void rereadsTheTokenFileAndKeepsItsLastGoodValue()
    {
        TestClock clock;
        ContextConfig config = m_server->config();
        config.user.tokenFile = m_folder->filePath("token");
        Client client(config, clock);
        for (const auto &[contents, sent] : {std::pair{"one\r\n", "one"}, {"two", "two"}, {"", "two"}}) {
            writeFile(config.user.tokenFile, contents);
            clock.advance(1min);
            VERIFY_OK(finish(client.get(anything, {})));
            QCOMPARE(lastHeader("authorization"), "Bearer "_ba + sent);
        }
    }

    void sendsNoCredentialsWithoutTls()
    {
        ContextConfig config = m_server->config();
        config.server.setScheme("http");
        Authenticator authenticator(config, Clock::system());
        QCOMPARE(finish(authenticator.credentials({})).value().authorization, "");
    }

    void usesAnUnexpiredIdTokenAndOtherwiseNamesThePlugin()
    {
        TestClock clock;
        ContextConfig config = m_server->config();
        const QByteArray claims = "{\"exp\": " + QByteArray::number(clock.now().toSecsSinceEpoch() + 90) + '}';
        config.user = {};
        config.user.authProvider = "oidc";
        config.user.idToken = "h." + claims.toBase64(QByteArray::Base64UrlEncoding) + ".s";
        Authenticator authenticator(config, clock);
        QCOMPARE(finish(authenticator.credentials({})).value().authorization, "Bearer " + config.user.idToken.toUtf8());
        clock.advance(2min);
        VERIFY_CONTAINS(errorText(finish(authenticator.credentials({}))), "kubectl oidc-login");
    }

    void concurrentRequestsShareOnePluginRun()
    {
        Client client(withPlugin(numberedToken), Clock::system());
        auto first = client.get(anything, {});
        auto second = client.get(anything, {});
        VERIFY_OK(finish(std::move(first)));
        VERIFY_OK(finish(std::move(second)));
        VERIFY_OK(finish(client.get(anything, {})));
        QCOMPARE(pluginRuns(), 1);
        for (const auto &request : m_server->received())
            QCOMPARE(request.headers["authorization"], "Bearer t1");
    }

    void runsThePluginAgainWhenItsCredentialExpires()
    {
        TestClock clock;
        const QString expiry = timeText(clock.now().addSecs(600));
        Client client(withPlugin(R"(credential '{"token": "t", "expirationTimestamp": "%1"}')"_L1.arg(expiry)), clock);
        for (const int runs : {1, 1, 2}) {
            VERIFY_OK(finish(client.get(anything, {})));
            QCOMPARE(pluginRuns(), runs);
            clock.advance(6min);
        }
    }

    void aRefusedCredentialIsRenewedAndTheRequestReplayed()
    {
        m_server->answerWith({{401}, {}});
        Client client(withPlugin(numberedToken), Clock::system());
        VERIFY_OK(finish(client.get(anything, {})));
        QCOMPARE(lastHeader("authorization"), "Bearer t2");
    }

    void aSecondRefusalSignsOutUntilTheUserSignsIn()
    {
        m_server->answerWith({{401}, {401}, {}});
        Client client(withPlugin(numberedToken), Clock::system());
        QCOMPARE(finish(client.get(anything, {})).error().kind, Error::Kind::SignedOut);
        QCOMPARE(finish(client.get(anything, {})).error().kind, Error::Kind::SignedOut);
        QCOMPARE(pluginRuns(), 2);
        client.authenticator().signIn();
        VERIFY_OK(finish(client.get(anything, {})));
    }

    void aStaticTokenMeansThatThePluginIsNotRun()
    {
        ContextConfig config = withPlugin(numberedToken);
        config.user.token = "static";
        Client client(config, Clock::system());
        VERIFY_OK(finish(client.get(anything, {})));
        QCOMPARE(pluginRuns(), 0);
    }

    void thePluginGetsItsEnvironmentAndTheCluster()
    {
        ContextConfig config =
            withPlugin(R"(printf %s "$KUBERNETES_EXEC_INFO" >info; credential '{"token": "'$GIVEN'"}')");
        ExecConfig exec = config.user.exec.value_or(ExecConfig());
        exec.env = {{"GIVEN", "by-env"}, {"KUBERNETES_EXEC_INFO", "forged"}};
        exec.provideClusterInfo = true;
        config.user.exec = exec;
        config.cluster.execExtension = QJsonObject{{"audience", "a"}};
        Client client(config, Clock::system());
        VERIFY_OK(finish(client.get(anything, {})));
        QCOMPARE(lastHeader("authorization"), "Bearer by-env");
        const QJsonValue spec = QJsonDocument::fromJson(contentsOf(m_folder->filePath("info")))["spec"];
        QCOMPARE(spec["interactive"], false);
        QCOMPARE(spec["cluster"]["server"], config.cluster.server);
        QCOMPARE(spec["cluster"]["config"]["audience"], "a");
    }

    void aFailingPluginIsExplained_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("explanation");
        QTest::newRow("exit") << "echo login expired >&2; exit 3" << "status 3.\nlogin expired";
        QTest::newRow("garbage") << "echo hunter2" << "did not print an ExecCredential";
        QTest::newRow("empty") << "credential {}" << "neither a token nor a certificate";
        QTest::newRow("half") << R"(credential '{"clientKeyData": "hunter2"}')" << "only one of";
        QTest::newRow("flood") << "exec yes hunter2" << "more than 1 MiB";
    }

    void aFailingPluginIsExplained()
    {
        QFETCH(const QString, script);
        QFETCH(const QString, explanation);
        Client client(withPlugin(script), Clock::system());
        const QString error = errorText(finish(client.get(anything, {})));
        VERIFY_CONTAINS(error, explanation);
        QVERIFY(!error.contains("hunter2"));
    }

    void aPluginThatCannotStartSaysWhy()
    {
        ContextConfig config = withPlugin({});
        config.user.exec = ExecConfig{"no-such-plugin", {}, {}, {}, "Install \x1b[31mit", false, "Never"};
        VERIFY_CONTAINS(errorText(finish(Authenticator(config, Clock::system()).credentials({}))), "Install �[31mit");
        config.user.exec->interactiveMode = "Always";
        VERIFY_CONTAINS(errorText(finish(Authenticator(config, Clock::system()).credentials({}))), "needs a terminal");
    }

    void aSignInShowsItsMessagesAndCanBeCancelled()
    {
        Client client(withPlugin("echo Enter code ABCD >&2; exec sleep 600"), Clock::system());
        const QSignalSpy messages(&client.authenticator(), &Authenticator::pluginMessage);
        auto getting = client.get(anything, {});
        EVENTUALLY(!messages.isEmpty());
        VERIFY_CONTAINS(messages.first().first().toString(), "ABCD");
        client.authenticator().cancelSignIn();
        VERIFY_CONTAINS(errorText(finish(std::move(getting))), "cancelled");
    }

    void requestsThatWaitOnAPluginTakeTheUserThatReplacesIt()
    {
        Client client(withPlugin("exec sleep 600"), Clock::system());
        auto getting = client.get(anything, {});
        client.authenticator().setUser(m_server->config().user);
        VERIFY_OK(finish(std::move(getting)));
        QCOMPARE(lastHeader("authorization"), "Bearer scripted-token");
    }

    void olderDiscoveryGivesWhatItCanWhenAGroupFails()
    {
        m_server->answerWith([](const ScriptedServer::Received &request) -> ScriptedServer::Answer {
            if (request.target == "/apis")
                return {
                    200,
                    R"({"groups": [{"name": "good", "versions": [{"version": "v2"}]}, {"name": "bad", "versions": [{"version": "v1"}]}]})"};
            if (request.target == "/apis/good/v2")
                return {
                    200,
                    R"({"resources": [{"name": "geese/status", "kind": "Goose"}, {"name": "geese", "kind": "Goose"}]})"};
            return {request.target == "/api" ? 404 : 503};
        });
        Cluster cluster(m_server->config(), Clock::system());
        const auto goose = finish(cluster.discovery().resolve({"good", "Goose"}, {}));
        QCOMPARE(goose.value().collectionPath({}).join('/'), "apis/good/v2/geese");
        QCOMPARE(finish(cluster.discovery().resolve({"bad", "Egg"}, {})).error().kind, Error::Kind::Unreachable);
        QCOMPARE(finish(cluster.discovery().resolve({"good", "Duck"}, {})).error().kind, Error::Kind::NotInstalled);
    }

    void aWatchThatExpiresListsAgainAndReportsWhatVanished()
    {
        int lists = 0;
        m_server->answerWith([&lists](const ScriptedServer::Received &request) -> ScriptedServer::Answer {
            if (request.target.contains("watch=true") && lists == 1)
                return {200, R"({"type": "ERROR", "object": {"kind": "Status", "code": 410}})"
                             "\n"};
            if (request.target.contains("watch=true"))
                return {.body = "", .staysOpen = true};
            if (request.target.contains("things"))
                return {200, listOf(++lists == 1 ? "old" : "new")};
            return {200, R"({"versions": ["v1"], "resources": [{"name": "things", "kind": "Thing"}]})"};
        });
        Cluster cluster(m_server->config(), Clock::system());
        const GroupKind thing{{}, "Thing"};
        const Store<Object> store = cluster.watch<Object>({thing});
        EVENTUALLY(store.find({thing, {}, "new"}) && store.status().isLive());
        QCOMPARE(store.all().size(), 1);
    }

    void theRelayOfRepeatedHeadersServesOnlyItsOwnRequests()
    {
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        const HeaderRelay relay(QUrl(u"http://127.0.0.1:%1"_s.arg(server.serverPort())), "A: 1\r\nA: 2\r\n");
        QNetworkRequest own(QUrl("https://cluster.invalid/api"));
        relay.divert(own);
        const auto passedOn = [&](const QByteArray &password) {
            QTcpSocket near;
            near.connectToHost(QHostAddress::LocalHost, relay.serverPort());
            near.write("GET /api HTTP/1.1\r\nHost: relay\r\nPilothouse-Relay: " + password + "\r\n\r\n");
            std::ignore = QTest::qWaitFor([&] { return server.hasPendingConnections(); }, waitLimit);
            QTcpSocket *far = server.nextPendingConnection();
            std::ignore = QTest::qWaitFor(
                [&] { return far->bytesAvailable() > 0 || far->state() != QAbstractSocket::ConnectedState; },
                waitLimit);
            return far->readAll();
        };
        QCOMPARE(passedOn("a guess"), QByteArray());
        QCOMPARE(passedOn(own.rawHeader("Pilothouse-Relay")),
                 u"GET /api HTTP/1.1\r\nHost: 127.0.0.1:%1\r\nA: 1\r\nA: 2\r\n\r\n"_s.arg(server.serverPort()));
    }
};

QTEST_GUILESS_MAIN(TestClient)
#include "tst_client.moc"
