#include "tests/support/deskfixture.h"
#include "tests/support/faultproxy.h"
#include "tests/support/podnetwork.h"
#include "tests/support/program.h"
#include "tests/ui/windowdriver.h"

#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTextBlock>

namespace {

/// Says its name, and then sends back whatever it gets.
class EchoServer : public QTcpServer
{
public:
    explicit EchoServer(const QByteArray &name)
    {
        listen(QHostAddress::LocalHost);
        connect(this, &QTcpServer::pendingConnectionAvailable, this, [this, name] {
            QTcpSocket *socket = nextPendingConnection();
            socket->write(name + '\n');
            connect(socket, &QTcpSocket::readyRead, socket, [socket] { socket->write(socket->readAll()); });
        });
    }
};

} // namespace

/// Logs, port-forwards and shells through the real API server, by a user with rights in one namespace.
class TestContainers : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    std::unique_ptr<PodNetwork> m_network;
    EchoServer m_first{"web-a"};
    EchoServer m_second{"web-b"};
    std::unique_ptr<QTemporaryDir> m_home;
    std::unique_ptr<DeskFixture> m_desk;
    std::unique_ptr<WindowDriver> m_ui;

    ContainerLogs &logs() { return m_network->kubelet().logs; }
    QString container(const QString &pod, const QString &name = "app") { return m_desk->home + '/' + pod + '/' + name; }

    WindowDriver &open(const QString &kind, const QString &name)
    {
        m_ui.reset();
        m_ui = std::make_unique<WindowDriver>(*m_home, WindowStart{{}, m_desk->home, "resources/" + kind});
        m_ui->clickRow(name);
        [&] { EVENTUALLY(m_ui->text("name") == name && m_ui->window.isSettled()); }();
        return *m_ui;
    }

    std::unique_ptr<QProcess> kubectl(const QString &arguments)
    {
        auto process = std::make_unique<QProcess>();
        process->setProcessChannelMode(QProcess::MergedChannels);
        process->start("kubectl", QStringList{"--kubeconfig", m_home->filePath("kubeconfig")} + arguments.split(' '));
        return process;
    }

    static QByteArray awaitText(QIODevice &device, const QByteArray &end)
    {
        QByteArray all;
        std::ignore = QTest::qWaitFor([&] { return (all += device.readAll()).contains(end); }, waitLimit);
        return all;
    }

    static QByteArray askAt(quint16 port)
    {
        QTcpSocket socket;
        socket.connectToHost(QHostAddress::LocalHost, port);
        socket.write("ping");
        return awaitText(socket, "ping");
    }

    /// Gives the port on this machine.
    quint16 forward(const QString &port = {})
    {
        m_ui->takeAction("Forward a Port…");
        [&] { EVENTUALLY(!m_ui->text("localPort").isEmpty()); }();
        if (auto *field = m_ui->find("port")->findChild<QLineEdit *>(); !port.isEmpty())
            field->setText(port);
        m_ui->find<QLineEdit>("localPort")->clear();
        m_ui->click("confirm");
        [&] { EVENTUALLY(m_ui->find("forwards")); }();
        return m_ui->text("forwards").section(':', -1).toUShort();
    }

    void openShell()
    {
        m_ui->unlock();
        m_ui->takeAction("Shell");
        EVENTUALLY_EQUAL(m_ui->text("terminal"), "web-a$");
    }

private slots:
    void initTestCase()
    {
        m_plane.loadSample();
        m_plane.apply(KubeletStandIn::node("worker"));
        m_network = std::make_unique<PodNetwork>(m_plane.file({}));
        m_network->kubelet().portMap = [this](const QString &pod, int port) {
            return port == 8080 ? (pod.endsWith("web-a") ? m_first : m_second).serverPort() : quint16(1);
        };
    }

    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        m_desk = std::make_unique<DeskFixture>(m_plane);
        writeFile(m_home->filePath("kubeconfig"), m_desk->tenantsKubeconfig());
        m_desk->addDeployment(
            "labels: {helm.toolkit.fluxcd.io/name: app, helm.toolkit.fluxcd.io/namespace: " + m_desk->home + '}');
        m_desk->addPod("web-a");
    }

    void cleanup() { m_ui.reset(); }

    void theRealKubectlTakesTheStandInForAKubelet()
    {
        logs().add(container("web-a"), {"old"});
        logs().restart(container("web-a"));
        logs().add(container("web-a"), {"one", "two"});
        QCOMPARE(awaitText(*kubectl("logs web-a --previous"), "\n"), "old\n");
        const auto follower = kubectl("logs web-a --follow --tail=1");
        QCOMPARE(awaitText(*follower, "\n"), "two\n");
        logs().add(container("web-a"), {"three"});
        QCOMPARE(awaitText(*follower, "\n"), "three\n");

        const auto shell = kubectl("exec --stdin web-a -- sh");
        shell->write("hostname\nexit 3\n");
        VERIFY_CONTAINS(awaitText(*shell, "exit code 3"), "hostname\r\nweb-a\r\n");
        EVENTUALLY(shell->state() == QProcess::NotRunning);
        QCOMPARE(shell->exitCode(), 3);

        const auto forwarder = kubectl("port-forward --address 127.0.0.1 web-a :8080");
        const QString line = awaitText(*forwarder, "\n");
        QCOMPARE(askAt(line.section(':', 1).section(' ', 0, 0).toUShort()), "web-a\nping");
    }

    void aReleasesLogsAreMergedAndFollowRestartsAndNewPods()
    {
        m_desk->add("helm.toolkit.fluxcd.io/v2 HelmRelease", "app",
                    "spec: {interval: 1h, chartRef: {kind: OCIRepository, name: a}}");
        logs().add(container("web-a"), {"first"});
        const WindowDriver &ui = open("hr", "app");
        QTest::keyClick(ui.table(), 'l');
        EVENTUALLY_EQUAL(ui.text("log"), "first");

        m_desk->addPod("web-b");
        logs().add(container("web-b"), {"second"});
        EVENTUALLY_EQUAL(ui.text("log"), "web-a first\nweb-b second");
        const QTextDocument *shown = ui.find<QPlainTextEdit>("log")->document();
        QVERIFY(shown->firstBlock().textFormats().first().format != shown->lastBlock().textFormats().first().format);

        logs().disconnectFollowers(container("web-b"));
        logs().add(container("web-b"), {"third"});
        EVENTUALLY_EQUAL(ui.text("log"), "web-a first\nweb-b second\nweb-b third");
        logs().restart(container("web-a"));
        logs().add(container("web-a"), {"again"});
        m_desk->setRestarts("web-a", 1);
        EVENTUALLY_EQUAL(ui.text("log"), "web-a first\nweb-b second\nweb-b third\nweb-a again");
        ui.click("previous");
        EVENTUALLY_EQUAL(ui.text("log"), "first");
        ui.openTab("Status");
        EVENTUALLY(!logs().isFollowed(container("web-a")) && !logs().isFollowed(container("web-b")));
    }

    void aLogIsMadeReadableMaskedFilteredPausedAndSaved()
    {
        m_desk->add("v1 Secret", "login", "stringData: {KEY: a-log-marker}");
        m_desk->addPod("web-b", "{name: proxy, image: proxy}");
        logs().add(container("web-b"),
                   {R"({"level":"error","ts":1.5,"msg":"a-log-marker is refused","try":2,"user":"Ann Example"})",
                    "\x1b[32mplain\x1b[0m <b>"});
        logs().add(container("web-b", "proxy"), {"proxied"});
        const WindowDriver &ui = open("pods", "web-b");
        ui.openTab("Logs");
        EVENTUALLY(ui.text("log").contains("proxy proxied") && ui.text("log").contains("app plain <b>"));
        QTest::keyClick(ui.find("container"), Qt::Key_Down);
        EVENTUALLY_EQUAL(ui.text("log"), "ERROR *** is refused try=2 user=\"Ann Example\"\nplain <b>");

        QTest::keyClicks(ui.find("logFilter"), "-refused");
        QCOMPARE(ui.text("log"), "plain <b>");
        ui.click("pause");
        logs().add(container("web-b"), {"later"});
        EVENTUALLY_EQUAL(ui.text("pause"), "1 new");
        QCOMPARE(ui.text("log"), "plain <b>");
        ui.click("pause");
        QCOMPARE(ui.text("log"), "plain <b>\nlater");
        ui.click("wrap");
        QCOMPARE(ui.find<QPlainTextEdit>("log")->lineWrapMode(), QPlainTextEdit::NoWrap);

        ui.click("saveLog");
        EVENTUALLY(ui.find<QFileDialog>());
        ui.find<QLineEdit>("fileNameEdit")->setText(m_home->filePath("my pod.log"));
        QTest::keyClick(ui.find("fileNameEdit"), Qt::Key_Return);
        VERIFY_CONTAINS(contentsOf(m_home->filePath("my pod.log")), "Z web-b/app later\n");
    }

    void aFloodOfLinesKeepsOnlyTheLatest()
    {
        const WindowDriver &ui = open("pods", "web-a");
        ui.openTab("Logs");
        EVENTUALLY(logs().isFollowed(container("web-a")));
        QByteArrayList lines;
        for (int number = 0; number < 60'000; ++number)
            lines.append("line-" + QByteArray::number(number) + '.');
        logs().add(container("web-a"), lines);
        EVENTUALLY(ui.text("log").endsWith("line-59999."));
        QCOMPARE(ui.text("log").count('\n'), 4999);
        QTest::keyClicks(ui.find("logFilter"), "0000.");
        QCOMPARE(ui.text("log"), "line-10000.\nline-20000.\nline-30000.\nline-40000.\nline-50000.");
        QTest::keyClicks(ui.find("logFilter"), " line-0");
        QCOMPARE(ui.text("log"), QString());
    }

    void aForwardFindsANewPodWhenTheOldOneGoes_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("services") << "web";
        QTest::newRow("pods") << "web-a";
    }

    void aForwardFindsANewPodWhenTheOldOneGoes()
    {
        QFETCH(const QString, name);
        m_desk->add("v1 Service", "web", "spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}]}");
        const WindowDriver &ui = open(QTest::currentDataTag(), name);
        const quint16 port = forward();
        QCOMPARE(ui.text("forwards"), u"Forwarding 127.0.0.1:%1"_s.arg(port));
        QCOMPARE(askAt(port), "web-a\nping");
        ui.click("forwards");
        m_plane.kubectl("delete pod/web-a -n " + m_desk->home);
        EVENTUALLY(ui.text("forwardList").contains("Waiting for a pod"));
        m_desk->addPod("web-b");
        QCOMPARE(askAt(port), "web-b\nping");

        ui.clickLink("forwardList", "Close");
        EVENTUALLY(!ui.find("forwards"));
        QVERIFY(QTcpServer().listen(QHostAddress::LocalHost, port));
    }

    void aForwardCarriesMoreThanItsBuffersHoldToASlowReader()
    {
        open("pods", "web-a");
        QTcpSocket socket;
        socket.setReadBufferSize(1 << 16);
        socket.connectToHost(QHostAddress::LocalHost, forward());
        QByteArray sent;
        for (int number = 0; sent.size() < (32 << 20); ++number)
            sent += QByteArray::number(number).repeated(100);
        socket.write(sent);
        EVENTUALLY(socket.bytesToWrite() == 0);
        QByteArray received;
        connect(&socket, &QTcpSocket::readyRead, &socket, [&] { received += socket.readAll(); });
        received += socket.readAll();
        EVENTUALLY_EQUAL(received.size(), sent.size() + 6);
        QVERIFY(received == "web-a\n" + sent);
    }

    void aForwardSaysWhyAConnectionHasFailed()
    {
        const WindowDriver &ui = open("pods", "web-a");
        const quint16 port = forward("9999");
        ui.click("forwards");
        QTcpSocket socket;
        socket.connectToHost(QHostAddress::LocalHost, port);
        EVENTUALLY(ui.text("forwardList").contains("port 9999 to pod: connect: connection refused"));

        m_desk->add("rbac.authorization.k8s.io/v1 Role", "all",
                    "rules: [{apiGroups: [''], resources: [pods], verbs: [get, list, watch]}]");
        const auto isForbidden = [&] {
            if (socket.state() == QAbstractSocket::UnconnectedState)
                socket.connectToHost(QHostAddress::LocalHost, port);
            return ui.text("forwardList").contains("cannot get resource \"pods/portforward\"");
        };
        EVENTUALLY(isForbidden());
    }

    void aShellOpensOnlyWhileUnlockedAndIsInTheJournal()
    {
        const WindowDriver &ui = open("deploy", "web");
        m_network->kubelet().commandsRun.clear();
        QTest::keyClick(ui.table(), 'x');
        QVERIFY(!ui.find("terminal"));
        openShell();
        QCOMPARE(m_network->kubelet().commandsRun.size(), 1);
        QWidget *terminal = ui.find("terminal");
        QTest::keyClicks(terminal, "echo typed-markerr\b\r");
        EVENTUALLY_EQUAL(ui.text("terminal"), "web-a$ echo typed-marker\ntyped-marker\nweb-a$");
        QTest::keyClick(terminal, Qt::Key_C, Qt::ControlModifier);
        QGuiApplication::clipboard()->setText("stty\x1b size\n");
        QTest::keyClick(terminal, Qt::Key_V, Qt::ControlModifier | Qt::ShiftModifier);
        EVENTUALLY(ui.text("terminal").contains(QRegularExpression(R"(\^C\nweb-a\$ stty size\n\d\d 1\d\d\n)")));
        QTest::keyClicks(terminal, "exit 4\r");
        EVENTUALLY_EQUAL(ui.text("shellStatus"), "The shell has ended, with status 4.");

        ui.click("openAgain");
        EVENTUALLY(ui.text("terminal").endsWith("web-a$"));
        ui.click("lock");
        EVENTUALLY_EQUAL(ui.text("shellStatus"), "The cluster was locked, which has ended the shell.");
        ui.click("openAgain");
        EVENTUALLY(ui.text("shellStatus").contains("The cluster is locked."));
        const QList<JournalEntry> entries = Journal::read(m_home->path()).entries;
        QCOMPARE(entries.size(), 2);
        QCOMPARE(entries.first().verb + ' ' + entries.first().target, "exec Pod/" + m_desk->home + "/web-a");
        QVERIFY(!everythingUnder(*m_home).contains("typed-marker"));
    }

    void aShellGoesTheKubeconfigsWay_data()
    {
        QTest::addColumn<QByteArray>("user");
        QTest::newRow("as itself") << QByteArray("{token:");
        QTest::newRow("as several groups")
            << QByteArray("{as: someone, as-groups: [others, 'system:masters', more], token:");
    }

    void aShellGoesTheKubeconfigsWay()
    {
        QFETCH(const QByteArray, user);
        const FaultProxy proxy(m_plane.server(),
                               contentsOf(m_plane.file("server.key")) + contentsOf(m_plane.file("server.crt")));
        const QByteArray cluster =
            u"{tls-server-name: kubernetes, proxy-url: 'https://127.0.0.1:%1', server:"_s.arg(proxy.serverPort())
                .toUtf8();
        writeFile(m_home->filePath("kubeconfig"), m_plane.kubeconfigFor("operator", QUrl("https://cluster.invalid"))
                                                      .replace("{server:", cluster)
                                                      .replace("{token:", user));
        open("pods", "web-a");
        openShell();
        m_ui.reset();
    }
};

QTEST_MAIN(TestContainers)
#include "tst_containers.moc"
