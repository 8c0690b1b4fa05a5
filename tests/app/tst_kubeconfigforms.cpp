#include "app/environment.h"
#include "core/kube/transport/client.h"
#include "tests/support/controlplane.h"
#include "tests/support/faultproxy.h"
#include "tests/support/program.h"

#include <QStandardPaths>
#include <QStringEncoder>

/// Ordinary kubeconfigs that have broken other consoles. For each, the program must be whoever kubectl is.
class TestKubeconfigForms : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    std::unique_ptr<QTemporaryDir> m_home;
    QStringList m_files;
    QString m_path;

    QString save(const QString &name, const QByteArray &bytes) { return writeFile(m_home->filePath(name), bytes); }

    QString saveScript(const QString &name, const QString &text)
    {
        const QString path = save(name, "#!/bin/sh\n" + text.toUtf8());
        QFile::setPermissions(path, QFile::ReadOwner | QFile::ExeOwner);
        return path;
    }

    QString authority() { return "certificate-authority-data: " + contentsOf(m_plane.file("ca.crt")).toBase64(); }
    QString server() { return "server: '" + m_plane.server().toString() + "', " + authority(); }
    static QString token(const QString &user = "tenant") { return "token: " + ControlPlane::tokenOf(user); }

    static QByteArray config(const QString &cluster, const QString &user)
    {
        const QString text = "current-context: c\ncontexts: [{name: c, context: {cluster: default, user: admin}}]\n"
                             "clusters: [{name: default, cluster: {%1}}]\nusers: [{name: admin, user: {%2}}]\n";
        return text.arg(cluster, user).toUtf8();
    }

    static QString plugin(const QString &command)
    {
        return "exec: {apiVersion: client.authentication.k8s.io/v1beta1, " + command + '}';
    }

    static QString printsAToken()
    {
        const QJsonObject credential =
            yaml("{apiVersion: client.authentication.k8s.io/v1beta1, kind: ExecCredential, status: {" + token() + "}}");
        return "echo '" + QJsonDocument(credential).toJson(QJsonDocument::Compact) + "'";
    }

    [[nodiscard]] QStringList environment() const
    {
        return {"HOME=" + m_home->path(), "PATH=" + m_path, "KUBECONFIG=" + m_files.join(':')};
    }

    /// The user's name, or "refused".
    QString kubectlIs()
    {
        QProcess kubectl;
        kubectl.setEnvironment(environment());
        kubectl.start(QStandardPaths::findExecutable("kubectl"),
                      {"auth", "whoami", "--output=jsonpath={.status.userInfo.username}"});
        kubectl.closeWriteChannel();
        [&kubectl] { EVENTUALLY(kubectl.state() == QProcess::NotRunning); }();
        return kubectl.exitCode() == 0 ? kubectl.readAllStandardOutput() : "refused";
    }

    /// It writes, and the journal says as whom. Or else "refused", and why.
    QString pilothouseIs(const QString &flags = {})
    {
        m_plane.patch("-n kubermatic seed/europe-west --subresource=status", "status: {phase: Invalid}");
        const QString journal = m_home->filePath(".local/state/pilothouse/journal.jsonl");
        QFile::remove(journal);
        const QString outcome =
            Program(*m_home, "reconcile seeds kubermatic/europe-west " + flags, {environment(), RLIM_INFINITY})
                .outcome();
        if (outcome.startsWith("2 "))
            return "refused: " + outcome;
        return QJsonDocument::fromJson(contentsOf(journal).split('\n').first())["identity"].toString(outcome);
    }

    void bothAre(const QString &user)
    {
        QCOMPARE(kubectlIs(), user);
        QCOMPARE(pilothouseIs(), user);
    }

private slots:
    void initTestCase()
    {
        m_plane.loadSample();
        for (const char *user : {"tenant", "viewer", "edward"})
            m_plane.grant(user, "get,list,watch,patch,create", "'*'");
    }

    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        m_files = {m_home->filePath("kubeconfig")};
        m_path = qEnvironmentVariable("PATH");
    }

    void aFileIsReadHoweverItWasSaved_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        const QByteArray clean = config(server(), token());
        const QString windows = QString(clean).replace("\n", "\r\n");
        const auto encoded = [&windows](QStringEncoder::Encoding encoding) {
            return QByteArray(QStringEncoder(encoding, QStringEncoder::Flag::WriteBom)(windows));
        };
        QTest::newRow("UTF-8 with a mark") << encoded(QStringEncoder::Utf8);
        QTest::newRow("UTF-16LE") << encoded(QStringEncoder::Utf16LE);
        QTest::newRow("UTF-16BE") << encoded(QStringEncoder::Utf16BE);
        QTest::newRow("JSON") << QJsonDocument(yaml(clean)).toJson();
        QTest::newRow("null for a list") << config(server() + ", extensions: null", token() + ", as-groups: null")
                                                + "extensions:\npreferences: null\n";

        const QByteArray authority = contentsOf(m_plane.file("ca.crt")).toBase64();
        const QByteArray wrapped = authority.first(64) + "\\n" + authority.sliced(64);
        QTest::newRow("wrapped base64") << QByteArray(clean).replace(authority, '"' + wrapped + '"');
        QTest::newRow("!!binary") << QByteArray(clean).replace(authority, "!!binary " + authority.toBase64());
        QTest::newRow("a broken context among others") << QByteArray(clean).replace(
            "contexts: [", "contexts: [{name: broken, context: {cluster: none, user: nobody}}, ");
    }

    void aFileIsReadHoweverItWasSaved()
    {
        QFETCH(QByteArray, bytes);
        save("kubeconfig", bytes);
        bothAre("tenant");
    }

    void aBarePluginIsFoundOnThePathOrTheFoldersAreListed()
    {
        saveScript("tools/login", printsAToken());
        save("kubeconfig", config(server(), plugin("command: login-here")));
        QFile::rename(m_home->filePath("tools/login"), m_home->filePath("tools/login-here"));
        QCOMPARE(kubectlIs(), "refused");
        VERIFY_CONTAINS(pilothouseIs(), "PATH is " + m_path);
        QCOMPARE(pilothouseIs("--plugin-path " + m_home->filePath("tools")), "tenant");
        m_path += ':' + m_home->filePath("tools");
        bothAre("tenant");
    }

    void kubectlAsThePluginFindsItsOwnPlugins()
    {
        saveScript("krew/kubectl-oidc_login", printsAToken());
        save("kubeconfig", config(server(), plugin("command: kubectl, args: [oidc-login, get-token]")));
        QCOMPARE(pilothouseIs("--plugin-path " + m_home->filePath("krew")), "tenant");
        m_path += ':' + m_home->filePath("krew");
        bothAre("tenant");
    }

    void aLaunchedWindowTakesItsPathAndKubeconfigFromTheLoginShell()
    {
        saveScript("tools/login-here",
                   "env >\"$HOME/seen.new\" && mv \"$HOME/seen.new\" \"$HOME/seen\"\n" + printsAToken());
        save("elsewhere", config(server(), plugin("command: login-here")));
        save(".bash_profile",
             "[[ $- == *i* ]] || return\necho 'A banner'\n"
             "export PATH=$HOME/tools:$PATH KUBECONFIG=$HOME/elsewhere AWS_PROFILE=ops no_proxy=a UNRELATED=1\n");
        QProcess window;
        window.setEnvironment(
            {"HOME=" + m_home->path(), "PATH=/usr/bin", "SHELL=/bin/bash", "QT_QPA_PLATFORM=offscreen"});
        window.start(PILOTHOUSE_PROGRAM, {"--view", "activity"});
        EVENTUALLY(QFile::exists(m_home->filePath("seen")));
        const QString seen = contentsOf(m_home->filePath("seen"));
        QVERIFY2(seen.contains("AWS_PROFILE=ops") && seen.contains("no_proxy=a") && !seen.contains("UNRELATED"),
                 qPrintable(seen));
        window.terminate();
        QVERIFY(window.waitForFinished(waitLimit) && window.exitStatus() == QProcess::NormalExit
                && window.exitCode() == 0);
    }

    void aShellThatNeverAnswersIsGivenUpOn()
    {
        VERIFY_CONTAINS(errorText(environmentOfShell(saveScript("tmux", "echo hello; sleep 600"), 200ms)),
                        "did not answer");
        VERIFY_CONTAINS(errorText(environmentOfShell(m_home->filePath("none"))), "did not answer");
    }

    void whatTheLauncherHasSetWinsOverTheShell()
    {
        QProcessEnvironment own;
        QProcessEnvironment shell;
        own.insert("KUBECONFIG", "own");
        own.insert("PATH", "/a:/b");
        shell.insert("KUBECONFIG", "shell");
        shell.insert("PATH", "/c:/a");
        QCOMPARE(completed(own, shell).toStringList().filter("KUBECONFIG"), {"KUBECONFIG=own"});
        QCOMPARE(completed(own, shell).value("PATH"), "/c:/a:/b");
    }

    void aLoginThatHasExpiredIsTriedOnce()
    {
        save("kubeconfig",
             config(server(), plugin("command: " + saveScript("login", "echo run >>\"$HOME/runs\"; exit 1"))));
        VERIFY_CONTAINS(pilothouseIs(), "failed with status 1");
        QCOMPARE(contentsOf(m_home->filePath("runs")), "run\n");
        QCOMPARE(kubectlIs(), "refused");
    }

    void aRenewedTokenIsReadFromTheOriginalFileAndNeverCopied()
    {
        for (const char *user : {"tenant", "viewer"}) {
            save("kubeconfig", config(server(), token(user)));
            bothAre(user);
        }
        QCOMPARE(everythingUnder(*m_home).count(ControlPlane::tokenOf("viewer")), 1);
    }

    void namesResolveAtTheProxy_data()
    {
        QTest::addColumn<QString>("scheme");
        QTest::newRow("HTTP") << "http";
        QTest::newRow("HTTPS") << "https";
        QTest::newRow("SOCKS5") << "socks5";
    }

    void namesResolveAtTheProxy()
    {
        QFETCH(QString, scheme);
        const QByteArray identity = contentsOf(m_plane.file("server.key")) + contentsOf(m_plane.file("server.crt"));
        const FaultProxy proxy(m_plane.server(), scheme == "https" ? identity : QByteArray());
        const QString cluster =
            "server: 'https://cluster.invalid', tls-server-name: kubernetes, proxy-url: '%1://127.0.0.1:%2', %3";
        save("kubeconfig", config(cluster.arg(scheme).arg(proxy.serverPort()).arg(authority()), token()));
        bothAre("tenant");
    }

    void aServerWithNoSchemeIsNotHttps()
    {
        save("kubeconfig", config(server().remove("https://"), token()));
        QCOMPARE(kubectlIs(), "refused");
        VERIFY_CONTAINS(pilothouseIs(), "Client sent an HTTP request to an HTTPS server");
    }

    void everyImpersonatedGroupAndExtraValueIsSent()
    {
        const QString as = token("operator") + ", as: someone, as-groups: [%1], as-user-extra: {scopes: [a, b]}";
        save("kubeconfig", config(server(), as.arg("first, 'system:masters', last")));
        bothAre("someone");
        const auto resolve = std::bind_back(&ContextConfig::resolve, QString());
        Client client(Kubeconfig::load({{m_home->filePath("kubeconfig")}}).and_then(resolve).value(), Clock::system());
        const QJsonValue user =
            finish(client.selfReview("authentication.k8s.io", "Review", {}, {})).value().value("status")[u"userInfo"];
        QCOMPARE(user[u"groups"].toVariant().toStringList(),
                 QStringList({"first", "system:masters", "last", "system:authenticated"}));
        QCOMPARE(user[u"extra"][u"scopes"].toArray().size(), 2);
    }

    void theServerIsVerifiedUnderTheNameThatIsGiven()
    {
        save("kubeconfig", config(server() + ", tls-server-name: kubernetes", token()));
        bothAre("tenant");
        save("kubeconfig", config(server() + ", tls-server-name: other", token()));
        QCOMPARE(kubectlIs(), "refused");
        VERIFY_CONTAINS(pilothouseIs(), "is not trusted");
    }

    void aServerThatIsAnAddressWithAPathKeepsIt()
    {
        QProcess gateway;
        gateway.start("kubectl", {"--kubeconfig", save("gateway", config(server(), token())), "proxy", "--port=0",
                                  "--api-prefix=/k8s/clusters/c-1/"});
        QVERIFY(gateway.waitForReadyRead(waitLimit));
        const QString address = QString(gateway.readLine()).trimmed().section(' ', -1);
        save("kubeconfig", config("server: 'http://" + address + "/k8s/clusters/c-1'", {}));
        bothAre("tenant");
        gateway.kill();
        gateway.waitForFinished();
    }

    void anAuthorityWithSkipVerifyIsRefused()
    {
        save("kubeconfig", config(server() + ", insecure-skip-tls-verify: true", token()));
        QCOMPARE(kubectlIs(), "refused");
        VERIFY_CONTAINS(pilothouseIs(), "certificate-authority and insecure-skip-tls-verify are both set");
    }

    void contextsClustersAndUsersMayBeInSeparateFiles()
    {
        m_files.clear();
        for (const QByteArray &line : config(server(), token()).trimmed().split('\n'))
            m_files.append(save(u"part %1"_s.arg(m_files.size()), line));
        bothAre("tenant");
    }

    void ofSeveralAdminsTheFirstWinsAndTheOthersAreFlagged()
    {
        m_files = {save("a", config(server(), token("viewer"))), save("b", config(server(), token()))};
        bothAre("viewer");
        const QStringList shadows = Kubeconfig::load({m_files})->shadowsOn("c");
        QCOMPARE(shadows.size(), 1);
        VERIFY_CONTAINS(shadows.first(), "The user \"admin\" of " + m_files.last());

        const Kubeconfig apart = Kubeconfig::load({{m_files.first()}, false, {m_files.last()}}).value();
        QCOMPARE(ContextConfig::resolve(apart, "c (b)")->user.token, ControlPlane::tokenOf("tenant"));
        QCOMPARE(ContextConfig::resolve(apart)->user.token, ControlPlane::tokenOf("viewer"));
        QVERIFY(apart.shadowed.isEmpty());
    }

    void relativePathsAndAnEd25519KeyWork()
    {
        m_files = {save("my café/config",
                        config("server: '" + m_plane.server().toString() + "', certificate-authority: ../ca.crt",
                               "client-certificate: me.crt, client-key: ./me.key"))};
        QFile::copy(m_plane.file("ca.crt"), m_home->filePath("ca.crt"));
        QProcess openssl;
        openssl.setWorkingDirectory(m_home->filePath("my café"));
        openssl.startCommand("openssl req -x509 -newkey ed25519 -nodes -subj /CN=edward -keyout me.key -out me.crt "
                             "-addext basicConstraints=CA:FALSE -CA ../ca.crt -CAkey "
                             + m_plane.file("ca.key"));
        QVERIFY(openssl.waitForFinished(waitLimit) && openssl.exitCode() == 0);
        bothAre("edward");
    }

    void rightsInOneNamespaceAreEnoughAndForbiddenIsNeverAnEmptyList()
    {
        m_plane.grant("local", "get,list,watch,patch,create", "'*'", "kubermatic");
        save("kubeconfig", config(server(), token("operator") + ", as: local"));
        QCOMPARE(kubectlIs(), "local");
        QCOMPARE(pilothouseIs("-n kubermatic"), "local");
        VERIFY_OUTCOME(Program(*m_home, "status seeds -n default").outcome(), 2, "forbidden");
    }
};

QTEST_GUILESS_MAIN(TestKubeconfigForms)
#include "tst_kubeconfigforms.moc"
