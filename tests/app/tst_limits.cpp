#include "controllers/kmssecrets/client/kmsclient.h"
#include "controllers/kmssecrets/template/template.h"
#include "controllers/kustomizations/builder/buildcache.h"
#include "controllers/kustomizations/cel/cel.h"
#include "controllers/kustomizations/fetch/archive.h"
#include "controllers/kustomizations/postbuild/expansion.h"
#include "controllers/kustomizations/programs/program.h"
#include "core/kube/signin/execplugin.h"
#include "core/kube/watch/cluster.h"
#include "core/runtime/writing/journal.h"
#include "core/yaml/reader.h"
#include "tests/support/fluxrepository.h"
#include "tests/support/kmsstandin.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/testclock.h"

#include <QCryptographicHash>
#include <QTcpSocket>

#include <csignal>
#include <cstdlib>
#include <ctime>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

namespace {

constexpr qsizetype mebibyte = qsizetype(1) << 20;

/// The kernel ends this program if the test takes more memory than that, or computes for more than a minute.
void capAt(rlim_t mebibytes)
{
#if __has_feature(address_sanitizer)
    // The sanitizer reserves terabytes, and takes several times as long.
    std::ignore = mebibytes;
#else
    // MALLOC_PERTURB_ refills all of the free block that a realloc grows into, and these tests leave huge ones.
    mallopt(M_PERTURB, 0);
    const rlim_t heldBefore = contentsOf("/proc/self/statm").split(' ').at(5).toULong() * sysconf(_SC_PAGESIZE);
    const rlimit memory{heldBefore + (mebibytes << 20), RLIM_INFINITY};
    const rlimit time{rlim_t(std::clock() / CLOCKS_PER_SEC) + 60, RLIM_INFINITY};
    if (setrlimit(RLIMIT_DATA, &memory) != 0 || setrlimit(RLIMIT_CPU, &time) != 0)
        qFatal("The caps cannot be set.");
    // Qt Test names the test and its time on an abort, but not on this signal.
    std::ignore = std::signal(SIGXCPU, [](int) { std::abort(); });
#endif
}

/// Answers every request with spaces, for as long as the client takes them.
class Flood : public QTcpServer
{
public:
    Flood()
    {
        connect(this, &QTcpServer::pendingConnectionAvailable, this, [this] {
            QTcpSocket *socket = nextPendingConnection();
            const auto begin = [socket] { socket->write("HTTP/1.1 200 OK\r\n\r\n"); };
            connect(socket, &QTcpSocket::readyRead, socket, begin, Qt::SingleShotConnection);
            connect(socket, &QTcpSocket::bytesWritten, socket, [socket] {
                if (socket->bytesToWrite() == 0)
                    socket->write(QByteArray(mebibyte, ' '));
            });
        });
        listen(QHostAddress::LocalHost);
    }

    [[nodiscard]] QUrl url() const { return {u"http://127.0.0.1:%1"_s.arg(serverPort())}; }
};

} // namespace

/// Each limit that the manual states, passed by far, under a cap on memory and time.
class TestLimits : public QObject
{
    Q_OBJECT

    std::unique_ptr<FluxRepository> m_repository;

    QByteArray shell(const QString &script)
    {
        const Finished finished = runToEnd("sh", {"-ec", script}, m_repository->path());
        if (finished.status != 0)
            qFatal() << script << finished.err;
        return finished.out;
    }

    static QString whyNotUnpacked(const QByteArray &archive)
    {
        return errorText(
            Flux::unpack(archive, QCryptographicHash::hash(archive, QCryptographicHash::Sha256).toHex(), 256));
    }

private slots:
    void init()
    {
        capAt(512);
        m_repository = std::make_unique<FluxRepository>();
        m_repository->write("cluster/app.yaml", kustomization("app", "./app") + kustomization("fine", "./fine"));
        m_repository->write("fine/a.yaml", configMap("a"));
    }

    void anEndlessKubeconfigIsRefused()
    {
        VERIFY_CONTAINS(errorText(Kubeconfig::load({{"/dev/zero"}, true})), "larger than 16 MiB");
    }

    void anEndlessCredentialPluginIsStopped()
    {
        ExecRun run;
        run.plugin.command = "yes";
        VERIFY_CONTAINS(errorText(finish(runExecPlugin(run, {}))), "more than 1 MiB");
    }

    void anEndlessAnswerIsCutOff()
    {
        capAt(1536);
        const Flood flood;
        ContextConfig config;
        config.server = flood.url();
        Client client(config, Clock::system());
        VERIFY_CONTAINS(errorText(finish(client.get({.path = {"api"}, .timeout = 5min}, {}))), "larger than 512 MiB");
    }

    void anEndlessWatchEventIsCutOff()
    {
        FrameSplitter splitter;
        Result<QByteArray> frames;
        while (frames)
            frames = splitter.feed(QByteArray(1000, ' '));
        VERIFY_CONTAINS(errorText(frames), "larger than 32 MiB");
    }

    void aThousandRequestsWaitTheirTurn()
    {
        const ScriptedServer server;
        int connections = 0;
        connect(&server, &QTcpServer::pendingConnectionAvailable, this, [&connections] { ++connections; });
        Client client(server.config(), Clock::system());
        int answered = 0;
        const Scope scope;
        for (int number = 0; number < 1000; ++number) {
            client.get({{"api"}}, scope.token()).then([&answered](const Result<Response> &response) {
                answered += response ? 1 : 0;
            });
        }
        EVENTUALLY_EQUAL(answered, 1000);
        QCOMPARE_LE(connections, 24);
    }

    void aThousandWatchesLeaveAConnectionForAClick()
    {
        ScriptedServer server;
        server.answerWith([](const ScriptedServer::Received &request) {
            return ScriptedServer::Answer{.staysOpen = request.target == "/api"};
        });
        TestClock clock;
        Client client(server.config(), clock);
        std::vector<Result<std::unique_ptr<Exchange>>> watches;
        watches.reserve(1000);
        for (int number = 0; number < 1000; ++number)
            watches.push_back(finish(client.stream({{"api"}}, {})));
        QCOMPARE(server.received().size(), 231);
        VERIFY_CONTAINS(errorText(watches.back()), "231 watches are open already");
        VERIFY_OK(finish(client.get({.path = {"click"}, .priority = Request::Priority::User}, {})));
    }

    void theJournalIsBoundedAndKeepsTheNewest()
    {
        capAt(128);
        const QTemporaryDir folder;
        Journal journal(folder.path());
        JournalEntry entry;
        entry.reason = QString(Journal::maxFileSize / 8, 'x');
        for (int number = 0; number < 302; ++number) {
            entry.id = QString::number(number);
            VERIFY_OK(journal.record(entry));
        }
        const QList<JournalEntry> kept = Journal::read(folder.path()).entries;
        QCOMPARE(kept.size(), 14);
        QCOMPARE(kept.last().id, "301");
    }

    void theCacheOfBuildsIsBoundedAndKeepsTheNewest()
    {
        shell("mkdir cache; for i in $(seq 1000); do truncate -s 100M cache/$i.yaml; touch -d @$i cache/$i.yaml; done");
        Flux::BuildCache(m_repository->path("cache")).disk().prune();
        QCOMPARE(shell("ls cache"), "1000.yaml\n999.yaml\n");
    }

    void anEndlessAnswerOfKmsIsCutOff()
    {
        const Flood flood;
        Kms::KmsClient client({flood.url()}, Clock::system());
        VERIFY_CONTAINS(errorText(finish(client.logIn({"id", "secret"}, {}, {}))), "larger than 4 MiB");
    }

    void yamlIsBounded_data()
    {
        QTest::addColumn<QByteArray>("head");
        QTest::addColumn<QByteArray>("repeated");
        QTest::addColumn<QString>("fault");
        QTest::newRow("flow levels") << ""_ba << "["_ba << "more than 2000000 values";
        QTest::newRow("block levels") << ""_ba << "- "_ba << "levels deep";
        QTest::newRow("values") << ""_ba << "- a\n"_ba << "more than 2000000 values";
        QTest::newRow("values in flow") << "["_ba << "a,"_ba << "more than 2000000 values";
        QTest::newRow("aliases") << "- &a [a, a, a, a]\n"_ba << "- *a\n"_ba << "more than 2000000 values";
        QTest::newRow("documents") << ""_ba << "--- a\n"_ba << "more than 2000000 values";
    }

    void yamlIsBounded()
    {
        QFETCH(const QByteArray, head);
        QFETCH(const QByteArray, repeated);
        QFETCH(const QString, fault);
        capAt(1024);
        VERIFY_CONTAINS(errorText(Yaml::read(head + repeated.repeated(16 * mebibyte / repeated.size()))), fault);
    }

    void aTemplateIsBounded_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("fault");
        QTest::newRow("nesting") << "{{ if 1 }}"_ba.repeated(100'000) << "nested more than 100 deep";
        QTest::newRow("steps") << "{{ range 9000000000 }}{{ end }}"_ba << "more than 1,000,000 steps";
        QTest::newRow("large steps")
            << "{{ $x := indent 4000000 \"a\" }}{{ range 900000 }}{{ $y := upper $x }}{{ end }}"_ba
            << "more than 1,000,000 steps";
        QTest::newRow("a value") << "{{ $x := \"a\" }}{{ range 99 }}{{ $x = print $x $x }}{{ end }}"_ba << "than 4 MiB";
        QTest::newRow("many values") << "{{ $x := indent 4000000 \"a\" }}"_ba.repeated(1000) << "1,000,000 steps";
        QTest::newRow("output") << "{{ range 900000 }}0123456789{{ end }}"_ba << "larger than 1 MiB";
    }

    void aTemplateIsBounded()
    {
        QFETCH(const QByteArray, text);
        QFETCH(const QString, fault);
        VERIFY_CONTAINS(errorText(Kms::Template::render(text, {}, "/")), fault);
    }

    void substitutionIsBounded()
    {
        const auto whyNot = [](const QString &text) {
            const auto expanded = Flux::expand(text, {{"A", QString(1000, 'a')}}, Flux::Strictness::None);
            return expanded ? QString() : expanded.error().message;
        };
        VERIFY_CONTAINS(whyNot(QString("${U:=").repeated(1'000'000)), "nested more than 100 deep");
        VERIFY_CONTAINS(whyNot(QString("${A}").repeated(1'000'000)), "longer than 32 Mi");
        VERIFY_CONTAINS(whyNot(QString("${A//a/").repeated(60) + "aa" + QString("}").repeated(60)),
                        "longer than 32 Mi");
    }

    void anExpressionIsBounded()
    {
        const auto whyNot = [](const QString &text) { return Cel::test(text, {}).reason; };
        VERIFY_CONTAINS(whyNot(QString("true || ").repeated(1'000'000) + "true"), "4,000 characters");
        VERIFY_CONTAINS(whyNot(QString(3000, '(')), "more than 50 deep");
        VERIFY_CONTAINS(whyNot(QString("[1,2,3,4,5,6,7,8].all(x, ").repeated(20) + "true" + QString(20, ')')),
                        "more than 1,000,000 steps");
    }

    void anArchiveOfAGibibyteIsRefused()
    {
        capAt(1024);
        VERIFY_CONTAINS(whyNotUnpacked(shell("truncate -s 1G zeros; tar c zeros | gzip -1")), "more than 256 MiB");
    }

    void anArchiveOfTooManyEntriesIsRefused()
    {
        const QString folders = QString("a/").repeated(40);
        const QString script = "seq 15000 | xargs touch; seq 15000 | tar cz -T - --transform 's|$|/%1file|'";
        VERIFY_CONTAINS(whyNotUnpacked(shell(script.arg(folders))), "more than 500,000 files and folders");
    }

    void aCheckoutOfTooManyEntriesIsRefused()
    {
        // Hard links are quicker to make than files.
        shell(
            "mkdir many; cd many; mkdir 0; (cd 0; seq 5000 | xargs touch); for i in $(seq 100); do cp -rl 0 $i; done");
        VERIFY_CONTAINS(errorText(Flux::SourceTree::ofFolder(m_repository->path(), {})), "more than 500,000 files");
    }

    void aFileOfEightGibibytesFailsItsKustomizationAlone()
    {
        shell("mkdir app; truncate -s 8G app/huge.yaml");
        VERIFY_CONTAINS(m_repository->rendered().message, "larger than 64 MiB");
        QCOMPARE(m_repository->states(), "app=failed fine=ready");
    }

    void buildFilesThatGoOnAndOnFailTheirKustomizationAlone()
    {
        m_repository->write("app/kustomization.yaml", "resources: [../level-0]");
        for (int level = 0; level < 1000; ++level)
            m_repository->write(u"level-%1/kustomization.yaml"_s.arg(level),
                                u"resources: [../level-%1]"_s.arg(level + 1));
        VERIFY_CONTAINS(m_repository->rendered().message, "nested more than 100 deep");
        QCOMPARE(m_repository->states(), "app=failed fine=ready");
    }

    void tooManyKustomizationsFailTheOneThatEmitsThem()
    {
        capAt(1024);
        QString many;
        for (int number = 0; number < 21'000; ++number)
            many += kustomization(u"child-%1"_s.arg(number), "./fine");
        // kustomize would run out of time first, so a script gives its output.
        m_repository->write("app/few.yaml", configMap("few"));
        m_repository->write("app/kustomization.yaml", "resources: [few.yaml]\nbuildMetadata: [managedByLabel]");
        m_repository->wrapKustomize("if grep -rqs few.yaml .; then cat <<'END'\n" + many + "END\nexit; fi");
        VERIFY_CONTAINS(m_repository->rendered().message, "more than 20,000 Kustomizations");
    }

    void aVeryLongChainBehindABrokenLinkIsBlockedLinkByLink()
    {
        capAt(1536);
        QString chain = kustomization("link-0", "./nowhere");
        for (int link = 1; link < 10'000; ++link)
            chain += kustomization(u"link-%1"_s.arg(link), "./fine", u"dependsOn: [{name: link-%1}]"_s.arg(link - 1));
        m_repository->write("cluster/app.yaml", chain);
        const Flux::Row last = m_repository->rendered("link-9999");
        QCOMPARE(last.state, State::Blocked);
        VERIFY_CONTAINS(last.message, "link-0, which failed");
    }

    void twentyThousandUnsetVariablesAreEachFound()
    {
        QString script;
        for (int number = 0; number < 20'000; ++number)
            script += u"\n    echo ${NAME_%1}"_s.arg(number);
        m_repository->write("cluster/app.yaml", kustomization("app", "./app", "postBuild: {substitute: {A: b}}"));
        m_repository->write("app/a.yaml",
                            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  run: |" + script);
        const QList<Flux::Variable> variables = m_repository->rendered().variables();
        QCOMPARE(std::ranges::count(variables, Flux::Variable::Use::Unset, &Flux::Variable::use), 20'000);
    }

    void aBuildIsHeldToItsOutputMemoryAndTime()
    {
        capAt(1536);
        VERIFY_CONTAINS(errorText(Flux::runProgram({"yes", {}, {}, {}})), "printed more than 256 MiB");
        VERIFY_CONTAINS(errorText(Flux::runProgram({"dd", {"bs=5G", "if=/dev/null", "conv=sync,swab"}, {}, {}})),
                        "memory exhausted");
        VERIFY_CONTAINS(errorText(Flux::runProgram({"sleep", {"600"}, {}, {}, 1s})), "did not finish within 1 s");
    }
};

QTEST_GUILESS_MAIN(TestLimits)
#include "tst_limits.moc"
