#include "tests/support/controlplane.h"
#include "tests/support/fluxstandin.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/testing.h"

#include <QImage>
#include <QXmlStreamReader>

namespace {

struct Ran
{
    int status = -1;
    QByteArray out;
    QString err;

    [[nodiscard]] QJsonDocument json() const { return QJsonDocument::fromJson(out); }

    /// The member \a key of each row, by name.
    [[nodiscard]] QJsonObject byName(const QString &key) const
    {
        QJsonObject members;
        for (const QJsonValue row : json().array())
            members[row["name"].toString()] = row[key];
        return members;
    }
};

} // namespace

/// The built program, as a script would use it. The tests run in order on the sample platform.
class TestCommands : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    QTemporaryDir m_home;
    QString m_kubeconfigs;

    void saveKubeconfig(const QByteArray &text) { writeFile(m_home.filePath(".kube/config"), text); }

    void start(QProcess &process, const QString &arguments)
    {
        QProcessEnvironment environment;
        environment.insert("KUBECONFIG", m_kubeconfigs);
        environment.insert("HOME", m_home.path());
        environment.insert("LC_ALL", "C.UTF-8");
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(m_home.path());
        process.start(PILOTHOUSE_PROGRAM, QProcess::splitCommand(arguments));
    }

    /// Keeps the event loop running, for the stand-in.
    static Ran end(QProcess &process)
    {
        const bool ended = QTest::qWaitFor([&process] { return process.state() == QProcess::NotRunning; }, waitLimit);
        const bool exited = ended && process.exitStatus() == QProcess::NormalExit;
        return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
    }

    Ran run(const QString &arguments)
    {
        QProcess process;
        start(process, arguments);
        return end(process);
    }

private slots:
    void init()
    {
        m_kubeconfigs.clear();
        saveKubeconfig(m_plane.kubeconfigFor("operator"));
        m_plane.forgetAudit();
    }

    void helpAndVersionNeedNothing()
    {
        const Ran help = run("--kubeconfig /no/such --help");
        QCOMPARE(help.status, 0);
        for (const QString word :
             {"status", "plan", "reconcile", "run", "graph", "why", "--screenshot", "--kkp-version"})
            VERIFY_CONTAINS(help.out, word);
        QVERIFY(QRegularExpression(R"(^pilothouse \d+\.\d+\.\d+\n$)").match(run("--version").out).hasMatch());
    }

    void whatKeepsItFromConnectingIsNamedWithTheNextStep_data()
    {
        QTest::addColumn<QByteArray>("kubeconfig");
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("cause");
        QTest::addColumn<QString>("nextStep");
        const QByteArray good = m_plane.kubeconfigFor("operator");
        const QByteArray wrongAuthority = QByteArray(good).replace(
            contentsOf(m_plane.file("ca.crt")).toBase64(), ScriptedServer().config().cluster.authority.data.toBase64());
        QTest::newRow("missing") << good << "--kubeconfig absent" << "absent does not exist" << "--kubeconfig";
        QTest::newRow("malformed") << "users:\n- a: [\n"_ba << "" << ".kube/config, line " << "Correct the kubeconfig";
        QTest::newRow("unknown context") << good << "--context tst" << "no context \"tst\"" << "Did you mean \"test\"";
        QTest::newRow("unreachable") << m_plane.kubeconfigFor("operator", QUrl("https://127.0.0.1:1")) << ""
                                     << "Cannot reach 127.0.0.1:1: Connection refused" << "VPN";
        QTest::newRow("wrong CA") << wrongAuthority << "" << "is not trusted" << "certificate-authority";
        QTest::newRow("refused token") << m_plane.kubeconfigFor("stranger") << "" << "refused the credentials"
                                       << "Renew it";
        QTest::newRow("absent CRD") << good << "" << "not installed" << "Install its CRD";
    }

    void whatKeepsItFromConnectingIsNamedWithTheNextStep()
    {
        QFETCH(const QByteArray, kubeconfig);
        QFETCH(const QString, flags);
        QFETCH(const QString, cause);
        QFETCH(const QString, nextStep);
        saveKubeconfig(kubeconfig);
        const Ran ran = run("status seeds -o json " + flags);
        QCOMPARE(ran.status, 2);
        QCOMPARE(ran.out, "");
        VERIFY_CONTAINS(ran.err, cause);
        VERIFY_CONTAINS(ran.err, nextStep);
        QVERIFY(!ran.err.contains(ControlPlane::tokenOf("")));
    }

    void withoutFluxReconcileSaysSoAndWritesNothing()
    {
        m_plane.loadSample();
        for (const QString target : {"flux-system/crds", "--all"}) {
            const Ran ran = run("reconcile kustomizations " + target);
            QCOMPARE(ran.status, 2);
            VERIFY_CONTAINS(ran.err, "Flux is not running");
        }
        QCOMPARE(m_plane.writes(), QStringList());
        const FluxStandIn flux(m_plane.adminConfig());
        EVENTUALLY(flux.hasConverged());
    }

    void statusReportsEveryRowAndFailsIfAnyDoes()
    {
        const Ran all = run("status seeds -o json");
        QCOMPARE(all.status, 1);
        QCOMPARE(all.json()[0].toObject().keys(), QStringList({"message", "name", "namespace", "state"}));
        QCOMPARE(all.byName("state"),
                 yaml("{asia-south: failed, edge-lab: failed, europe-west: ready, migration-test: skipped, "
                      "staging: suspended, us-east: drifted}"));
        const Ran one = run("status seeds -n default");
        QCOMPARE(one.status, 0);
        QCOMPARE(one.out.count('\n'), 2);
        QCOMPARE(run("status kustomizations -n default -o json").out.simplified(), "[ ]");
    }

    void withoutRightsItSaysForbiddenAndNotEmpty()
    {
        saveKubeconfig(m_plane.kubeconfigFor("tenant"));
        const Ran ran = run("status kustomizations");
        QCOMPARE(ran.status, 2);
        VERIFY_CONTAINS(ran.err, "forbidden");
        m_plane.grant("tenant", "list,watch", "kustomizations", "flux-system");
        QCOMPARE(run("status kustomizations -n flux-system -o json").json().array().size(), 12);
    }

    void planShowsEachChangeAndStoresNothing()
    {
        const Ran ran = run("plan seeds kubermatic/us-east -o json --dry-run");
        QCOMPARE(ran.status, 0);
        const QJsonValue step = ran.json()[0]["steps"][0];
        QCOMPARE(step["verb"], "patch");
        QCOMPARE(step["target"], "Seed/kubermatic/us-east");
        VERIFY_CONTAINS(step["reason"].toString(), "Invalid becomes Healthy");
        QCOMPARE(ran.json()[0]["dryRun"], "accepted");
        VERIFY_CONTAINS(run("plan seeds us-east").out, "status.phase: Invalid -> Healthy");
        QCOMPARE(run("plan seeds kubermatic/us-east --exit-code").status, 1);
        QCOMPARE(run("plan seeds kubermatic/europe-west --exit-code").status, 0);
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void aBadFileAmongTheKubeconfigsAllowsReadingButNoWriting()
    {
        m_kubeconfigs = writeFile(m_home.filePath("staging"), "contexts: [") + ":.kube/config";
        QCOMPARE(run("status seeds -n default").status, 0);
        const Ran ran = run("reconcile seeds --all");
        QCOMPARE(ran.status, 2);
        VERIFY_CONTAINS(ran.err, "staging, line 1");
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void reconcileWritesOnceAndTheSecondTimeNothing()
    {
        for (const int writes : {1, 0}) {
            const Ran ran = run("reconcile seeds kubermatic/us-east -o json");
            QCOMPARE(ran.status, 0);
            QCOMPARE(ran.json()[0]["writes"], writes);
            QCOMPARE(m_plane.writes(), QStringList{"patch seeds/us-east"});
        }
        QCOMPARE(m_plane.get("-n kubermatic seed/us-east").value("status")["phase"], "Healthy");
        VERIFY_CONTAINS(contentsOf(m_home.filePath(".local/state/pilothouse/journal.jsonl")), R"("trigger":"command")");
    }

    void aRunsJournalEntriesAndLogLinesShareItsId()
    {
        const QString state = m_home.filePath(".local/state/pilothouse/");
        const QString id =
            QJsonDocument::fromJson(contentsOf(state + "journal.jsonl").split('\n').first())["run"].toString();
        QVERIFY(!id.isEmpty());
        const QString log = contentsOf(state + "pilothouse.log");
        VERIFY_CONTAINS(log, "pilothouse.run: " + id + " patch Seed/kubermatic/us-east succeeded");
        VERIFY_CONTAINS(log, "pilothouse.watch: Seed in all namespaces is live");
        QVERIFY2(
            log.contains(QRegularExpression(R"(pilothouse\.request: PATCH \S+/namespaces/…/seeds/… 200 in \d+ ms)")),
            qPrintable(log));
        QVERIFY(!log.contains(ControlPlane::tokenOf("operator")));
        QVERIFY(!QFile::permissions(state + "pilothouse.log").testAnyFlags(QFile::ReadGroup | QFile::ReadOther));
    }

    void verboseLogsToStandardErrorAndAReadingCommandLeavesNoLog()
    {
        const QString log = m_home.filePath(".local/state/pilothouse/pilothouse.log");
        const QByteArray before = contentsOf(log);
        const Ran quiet = run("status seeds -o json");
        const Ran verbose = run("status seeds -o json -v");
        QVERIFY(!quiet.err.contains("pilothouse.request"));
        VERIFY_CONTAINS(verbose.err, "pilothouse.request: GET ");
        VERIFY_CONTAINS(verbose.err, "pilothouse.queue: seeds Seed/kubermatic/us-east is ready");
        QCOMPARE(verbose.byName("state"), quiet.byName("state"));
        QCOMPARE(contentsOf(log), before);
    }

    void aFullLogIsSetAside()
    {
        const QString log =
            writeFile(m_home.filePath(".local/state/pilothouse/pilothouse.log"), QByteArray(3 << 20, 'x'));
        QCOMPARE(run("reconcile seeds kubermatic/us-east").status, 0);
        QCOMPARE(QFileInfo(log + ".1").size(), 3 << 20);
        QVERIFY(contentsOf(log).startsWith("20"));
    }

    void anUnknownObjectGetsTheNearestName()
    {
        const Ran ran = run("reconcile seeds kubermatic/us-est");
        QCOMPARE(ran.status, 2);
        VERIFY_CONTAINS(ran.err, "Did you mean kubermatic/us-east?");
    }

    void runKeepsSeedsUpToDateUntilItIsSignalled()
    {
        QProcess process;
        start(process, "run seeds --kkp-version v2.31.0 --lease-namespace kubermatic");
        EVENTUALLY_EQUAL(m_plane.get("-n kubermatic seed/asia-south").value("status")["phase"], "Invalid");
        EVENTUALLY_EQUAL(m_plane.get("-n kubermatic seed/us-east").value("status")["versions"]["kubermatic"],
                         "v2.31.0");
        process.terminate();
        const Ran ran = end(process);
        QCOMPARE(ran.status, 0);
        VERIFY_CONTAINS(ran.out, "this console is in charge");
        QCOMPARE(m_plane.get("-n kubermatic lease/pilothouse-seeds").value("spec")["holderIdentity"], "");
    }

    void runAsksWhenItCannotSeeTheCounterpartAndRefusesWithoutItsLease()
    {
        m_plane.grant("viewer", "list,watch", "seeds");
        saveKubeconfig(m_plane.kubeconfigFor("viewer"));
        for (const auto &[flags, advice] : {std::pair{"", "--yes"}, {"--yes", "--lease-namespace"}}) {
            const Ran ran = run(u"run seeds "_s + flags);
            QCOMPARE(ran.status, 2);
            VERIFY_CONTAINS(ran.err, advice);
        }
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void runEndsWhenItsCredentialPluginFails()
    {
        // Each credential has already expired, so every request runs the plugin again.
        const QString token = ControlPlane::tokenOf("operator");
        const QJsonObject credential = yaml("{apiVersion: client.authentication.k8s.io/v1beta1, kind: ExecCredential, "
                                            "status: {expirationTimestamp: '2001-01-01T00:00:00Z', token: "
                                            + token + "}}");
        const QString reply = writeFile(m_home.filePath("reply"), QJsonDocument(credential).toJson());
        const QString plugin =
            "exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: /bin/cat, args: [reply]}";
        saveKubeconfig(QString(m_plane.kubeconfigFor("operator")).replace("token: " + token, plugin).toUtf8());

        QProcess process;
        start(process, "run seeds");
        EVENTUALLY(process.peek(4096).contains("in charge"));
        QVERIFY(QFile::remove(reply));
        const Ran ran = end(process);
        QCOMPARE(ran.status, 2);
        VERIFY_CONTAINS(ran.err, "The credential plugin /bin/cat failed");
        VERIFY_CONTAINS(ran.err, "No such file");
        QVERIFY(!contentsOf(m_home.filePath(".local/state/pilothouse/pilothouse.log")).contains("No such file"));
    }

    void aDryRunWithoutTheRightIsNotTakenForDrift()
    {
        saveKubeconfig(m_plane.kubeconfigFor("tenant"));
        QCOMPARE(run("plan kustomizations flux-system/crds --dry-run").status, 2);
    }

    void aDeadSourceControllerIsNamedAtOnce()
    {
        const FluxStandIn flux(m_plane.adminConfig());
        EVENTUALLY(flux.hasConverged());
        m_plane.apply(
            "apiVersion: coordination.k8s.io/v1\nkind: Lease\nmetadata: {name: source-controller-leader-election}\n"
            "spec: {holderIdentity: crashed, renewTime: '2001-01-01T00:00:00.000000Z'}");
        const auto restore = qScopeGuard([this] { m_plane.kubectl("delete lease source-controller-leader-election"); });
        const Ran ran = run("reconcile kustomizations flux-system/crds --with-source");
        QCOMPARE(ran.status, 2);
        VERIFY_CONTAINS(ran.err, "no source-controller would answer");
    }

    void whyNamesTheFirstCause()
    {
        const Ran blocked = run("why flux-system/checkout -o json");
        QCOMPARE(blocked.status, 1);
        QCOMPARE(blocked.json()["causes"].toArray().size(), 1);
        QCOMPARE(blocked.json()["causes"][0]["id"], "ConfigMap/flux-system/db-vars");
        VERIFY_CONTAINS(blocked.json()["causes"][0]["message"].toString(), "does not exist");

        const Ran ready = run("why HelmRelease/ingress/traefik -o json");
        QCOMPARE(ready.status, 0);
        QCOMPARE(ready.json()["causes"], QJsonArray());
        VERIFY_CONTAINS(run("why traefik").err, "Did you mean HelmRelease/ingress/traefik?");
        VERIFY_CONTAINS(run("why seed/kubermatic/edge-lab").out, "Connection refused");
    }

    void graphEdgesRunFromWhatIsNeeded()
    {
        const Ran ran = run("graph -o json");
        QCOMPARE(ran.status, 1);
        QCOMPARE(ran.json()["nodes"].toArray().size(), 18);
        QStringList edges;
        for (const QJsonValue edge : ran.json()["edges"].toArray())
            edges.append(edge["from"].toString() + ' ' + edge["kind"].toString() + ' ' + edge["to"].toString());
        for (const QString edge : {"Kustomization/flux-system/shop dependsOn Kustomization/flux-system/checkout",
                                   "GitRepository/flux-system/platform source Kustomization/flux-system/shop",
                                   "Kustomization/flux-system/ingress parent HelmRelease/ingress/traefik",
                                   "Secret/flux-system/shop-secrets variables Kustomization/flux-system/shop"})
            QVERIFY2(edges.contains(edge), qPrintable(edge));
    }

    void aHostileNameStaysTextInEveryFormat()
    {
        m_plane.patch("-n flux-system ks/reports", "spec: {dependsOn: [{name: \"x\\\"]; evil -> <b>\\e[2J\\\\\"}]}");
        QVERIFY(!run("graph").out.contains('\x1b'));
        QVERIFY(!run("status kustomizations").out.contains('\x1b'));

        QProcess dot;
        dot.start("dot", {"-Tplain"});
        dot.write(run("graph -o dot").out);
        dot.closeWriteChannel();
        QCOMPARE(end(dot).out.count("\nnode "), 18);

        QXmlStreamReader svg(run("graph -o svg").out);
        QString text;
        while (svg.readNext() != QXmlStreamReader::EndDocument && !svg.hasError())
            text += svg.text();
        QCOMPARE(svg.error(), QXmlStreamReader::NoError);
        VERIFY_CONTAINS(text, "<b>");
        QCOMPARE_GT(QImage::fromData(run("graph -o png").out).width(), 1000);
    }

    void reconcileAsksFluxAndReportsItsAnswer()
    {
        const FluxStandIn flux(m_plane.adminConfig());
        QCOMPARE(run("reconcile kustomizations flux-system/cache --with-source").status, 0);
        QCOMPARE(m_plane.writes(), QStringList({"patch gitrepositories/platform", "patch kustomizations/cache"}));

        const Ran failed = run("reconcile kustomizations flux-system/database");
        QCOMPARE(failed.status, 1);
        VERIFY_CONTAINS(failed.out, "Flux could not reconcile Kustomization database: ConfigMap db-vars not found.");
        const Ran blocked = run("reconcile kustomizations flux-system/shop --timeout 3s");
        QCOMPARE(blocked.status, 1);
        VERIFY_CONTAINS(blocked.out, "(blocked, 1 write): Timed out after 3 s. Waits for database");
        const Ran suspended = run("reconcile kustomizations flux-system/monitoring");
        QCOMPARE(suspended.status, 2);
        VERIFY_CONTAINS(suspended.err, "is suspended");
    }

    void aScreenshotNeedsNoDisplayButTheWindowDoes()
    {
        QCOMPARE(run(R"(--view seeds --screenshot "une image.png")").status, 0);
        QCOMPARE(QImage(m_home.filePath("une image.png")).size(), QSize(1440, 860));
        QCOMPARE(run("--context absent --screenshot fault.png").status, 2);
        const Ran window = run({});
        QCOMPARE(window.status, 2);
        VERIFY_CONTAINS(window.err, "no display");
    }
};

QTEST_GUILESS_MAIN(TestCommands)
#include "tst_commands.moc"
