#include "core/kube/config/contextconfig.h"
#include "core/kube/config/kubeconfigwatcher.h"
#include "core/kube/config/proxy.h"
#include "tests/support/mutation.h"
#include "tests/support/testing.h"

#include <QTemporaryDir>

namespace {

const QString sample = R"(apiVersion: v1
kind: Config
current-context: prod
contexts:
- name: prod
  context: {cluster: eu, user: me, namespace: shop}
clusters:
- name: eu
  cluster:
    server: https://eu.example.com:6443/k8s
    certificate-authority-data: UEVN
users:
- name: me
  user:
    token: abc
)";

Result<ContextConfig> contextWith(const QString &cluster, const QString &user)
{
    const QString text = "current-context: c\ncontexts: [{name: c, context: {cluster: c, user: u}}]\n"
                         "clusters: [{name: c, cluster: {%1}}]\nusers: [{name: u, user: {%2}}]";
    return ContextConfig::resolve(Kubeconfig::parse(text.arg(cluster, user).toUtf8(), "config").value());
}

QProcessEnvironment environmentOf(const QString &assignments)
{
    QProcessEnvironment environment;
    for (const QString &assignment : assignments.split(';', Qt::SkipEmptyParts))
        environment.insert(assignment.section('=', 0, 0), assignment.section('=', 1));
    return environment;
}

} // namespace

class TestKubeconfig : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

    QString save(const QString &name, const QString &text) { return writeFile(m_folder.filePath(name), text.toUtf8()); }

private slots:
    void theFlagBeatsTheVariableWhichBeatsHome()
    {
        QCOMPARE(KubeconfigSource::locate("f", environmentOf("KUBECONFIG=a")).files, QStringList{"f"});
        QCOMPARE(KubeconfigSource::locate({}, environmentOf("KUBECONFIG=a::b:a")).files, QStringList({"a", "b"}));
        QCOMPARE(KubeconfigSource::locate({}, environmentOf("HOME=/h")).files, QStringList{"/h/.kube/config"});
    }

    void aMissingFileIsNamed()
    {
        VERIFY_CONTAINS(errorText(Kubeconfig::load({{"/no/such"}, true})), "/no/such does not exist");
        VERIFY_CONTAINS(errorText(Kubeconfig::load({{"/no/such"}, false})), "--kubeconfig");
    }

    void theEarliestFileKeepsTheWholeEntry()
    {
        const QString first = save("first", "users: [{name: me, user: {username: early}}]\nclusters: null");
        const auto merged = Kubeconfig::load({{first, "/no/such", save("empty", ""), save("second", sample)}});
        VERIFY_OK(merged);
        const auto context = ContextConfig::resolve(*merged);
        VERIFY_OK(context);
        QCOMPARE(context->user.username, "early");
        QCOMPARE(context->user.token, "");
        QCOMPARE(context->server.host(), "eu.example.com");
        QCOMPARE(context->namespaceName, "shop");
    }

    void aBadFileIsReportedWhileTheOthersLoad()
    {
        const QString bad = save("bad", "users:\n- name: a\n- name: a\n");
        const auto merged = Kubeconfig::load({{bad, save("good", sample)}});
        VERIFY_OK(merged);
        QCOMPARE(merged->faults, QStringList{bad + ", line 3: users[1].name repeats the name of an earlier user"});
        QCOMPARE(merged->currentContext, "prod");
    }

    void pathsResolveAgainstTheFileThatNamesThem()
    {
        const QString path = save("dossier é/config", R"(users:
- {name: a, user: {tokenFile: ../token, client-key: ~/key, exec: {command: bin/login}}}
- {name: b, user: {exec: {command: login}}})");
        const Kubeconfig config = Kubeconfig::load({{path}}).value();
        QCOMPARE(config.users["a"].tokenFile, m_folder.filePath("token"));
        QCOMPARE(config.users["a"].key.file, m_folder.filePath("dossier é/~/key"));
        QCOMPARE(config.users["a"].exec.value_or(ExecConfig()).command, m_folder.filePath("dossier é/bin/login"));
        QCOMPARE(config.users["b"].exec.value_or(ExecConfig()).command, "login");
    }

    void readsAFileHoweverItWasSaved_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        const auto encoded = [](QStringConverter::Encoding encoding) {
            return QByteArray(QStringEncoder(encoding, QStringConverter::Flag::WriteBom).encode(sample));
        };
        const QByteArray json = QJsonDocument(yaml(sample)).toJson();
        QTest::newRow("CRLF") << sample.toUtf8().replace("\n", "\r\n");
        QTest::newRow("UTF-8 mark") << encoded(QStringConverter::Utf8);
        QTest::newRow("UTF-16LE") << encoded(QStringConverter::Utf16LE);
        QTest::newRow("UTF-16BE") << encoded(QStringConverter::Utf16BE);
        QTest::newRow("JSON") << json;
        QTest::newRow("JSON with tabs") << QByteArray(json).replace("    ", "\t");
        QTest::newRow("empty documents") << "# mine\n---\n---\n" + sample.toUtf8() + "---\n";
        QTest::newRow("wrapped base64") << sample.toUtf8().replace("UEVN", "|\n      UE\n      VN");
        QTest::newRow("binary tag") << sample.toUtf8().replace("UEVN", "!!binary VUVWTg==");
        QTest::newRow("unknown keys") << sample.toUtf8() + "preferences: {colors: true}\nfuture: [1]\n";
    }

    void readsAFileHoweverItWasSaved()
    {
        QFETCH(const QByteArray, bytes);
        const auto config = Kubeconfig::parse(bytes, "config");
        VERIFY_OK(config);
        QVERIFY(*config == Kubeconfig::parse(sample.toUtf8(), "config").value());
        QCOMPARE(config->clusters.first().authority.data, "PEM");
    }

    void anUnknownContextSuggestsTheNearest()
    {
        const Kubeconfig config = Kubeconfig::parse(sample.toUtf8(), "config").value();
        VERIFY_CONTAINS(errorText(ContextConfig::resolve(config, "prd")), "Did you mean \"prod\"");
        VERIFY_CONTAINS(errorText(ContextConfig::resolve(config, "staging")), "It has prod");
    }

    void refusesAContextThatCannotWork_data()
    {
        QTest::addColumn<QString>("cluster");
        QTest::addColumn<QString>("user");
        QTest::addColumn<QString>("fault");
        const QString server = "server: 'https://a', ";
        const auto row = [](const QString &cluster, const QString &user, const char *fault) {
            QTest::newRow(fault) << cluster << user << fault;
        };
        row("", "", "has no server");
        row("server: 'ftp://a'", "", "not an http or https URL");
        row(server + "certificate-authority-data: UEVN, insecure-skip-tls-verify: true", "",
            "insecure-skip-tls-verify");
        row(server + "certificate-authority-data: UEVN, certificate-authority: f", "", "certificate-authority-data");
        row(server + "certificate-authority: /no/such", "", "Cannot read /no/such");
        row(server + "proxy-url: 'ftp://p'", "", "proxy-url");
        row(server, "client-certificate-data: UEVN", "needs client-key");
        row(server, "token: t, username: u", "token and username");
        row(server, "as-uid: '1'", "need as");

        row(server, R"(as: "a\nb")", "control character");
        row(server, "exec: {command: c, apiVersion: client.authentication.k8s.io/v1alpha1}", "exec.apiVersion");
        row(server, "exec: {command: c, apiVersion: client.authentication.k8s.io/v1}", "interactiveMode");
        row(server, "exec: {command: c}, auth-provider: {name: oidc}", "exec and auth-provider");
    }

    void refusesAContextThatCannotWork()
    {
        QFETCH(const QString, cluster);
        QFETCH(const QString, user);
        QFETCH(const QString, fault);
        VERIFY_CONTAINS(errorText(contextWith(cluster, user)), fault);
    }

    void listsAllOfAContextsFaultsTogether()
    {
        QCOMPARE(errorText(contextWith("", "token: t, username: u, as-uid: '1'")).count("\n- "), 3);
    }

    void damageNeverPutsTheTokenInAMessage()
    {
        const QByteArray secret = sample.toUtf8().replace("abc", "hunter2");
        int refused = 0;
        for (quint32 seed = 0; seed < 2000; ++seed) {
            QRandomGenerator random(seed);
            const QString error = errorText(ContextConfig::fromUntrusted(mutated(secret, random)));
            QVERIFY2(!error.contains("hunter2"), qPrintable(error));
            refused += error.isEmpty() ? 0 : 1;
        }
        QCOMPARE_GT(refused, 500);
    }

    void followsAFileThatIsCreatedAndReplacedByRename()
    {
        const KubeconfigWatcher watcher({{m_folder.filePath("watched")}});
        QVERIFY(!watcher.current());
        for (const QString name : {"one", "two", "three"}) {
            save("watched", "current-context: " + name);
            EVENTUALLY_EQUAL(watcher.current().value_or(Kubeconfig()).currentContext, name);
        }
    }

    void choosesTheProxyAsKubectlDoes_data()
    {
        QTest::addColumn<QString>("server");
        QTest::addColumn<QString>("environment");
        QTest::addColumn<QString>("proxy");
        const auto row = [](const char *server, const QString &environment, const char *proxy) {
            QTest::addRow("%s %s", server, qPrintable(environment)) << server << environment << proxy;
        };
        const QString except = "HTTPS_PROXY=p:1;NO_PROXY=";
        row("https://a.example.com", "HTTPS_PROXY=up:1;https_proxy=low:1", "up");
        row("https://a.example.com", "https_proxy=http://low:1", "low");
        row("http://a.example.com", "HTTPS_PROXY=p:1", "");
        row("https://127.0.0.1", "HTTPS_PROXY=p:1", "");
        row("https://a.example.com", except + "*", "");
        row("https://a.example.com", except + "other, example.com", "");
        row("https://example.com", except + ".example.com", "p");
        row("https://a.example.com", except + ".example.com", "");
        row("https://notexample.com", except + "example.com", "p");
        row("https://example.com", except + "example.com:443", "");
        row("https://example.com:6443", except + "example.com:443", "p");
        row("https://192.0.2.7", except + "192.0.2.0/24", "");
        row("https://[2001:db8::1]", except + "2001:db8::1", "");
    }

    void choosesTheProxyAsKubectlDoes()
    {
        QFETCH(const QString, server);
        QFETCH(const QString, environment);
        QFETCH(const QString, proxy);
        QCOMPARE(proxyFor(QUrl(server), {}, environmentOf(environment)).value().address.hostName(), proxy);
    }

    void proxyUrlOverridesTheEnvironment()
    {
        const auto proxy = proxyFor(QUrl("https://127.0.0.1"), "socks5://me:p%40ss@p", environmentOf("NO_PROXY=*"));
        QCOMPARE(proxy.value().address, QNetworkProxy(QNetworkProxy::Socks5Proxy, "p", 1080, "me", "p@ss"));
    }
};

QTEST_GUILESS_MAIN(TestKubeconfig)
#include "tst_kubeconfig.moc"
