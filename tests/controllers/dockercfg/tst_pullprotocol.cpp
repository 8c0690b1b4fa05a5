#include "core/runtime/writing/journal.h"
#include "core/session/session.h"
#include "tests/support/program.h"
#include "tests/support/pullfixture.h"

#include <QRandomGenerator>

namespace {

const QString registry = " --registry-url reg.example";

/// Keeps labelling accounts, and now and then wipes what was written on one, as a GitOps tool would.
Task<> meddle(Session &session, QString home, int count, quint32 seed, StopToken stop)
{
    QRandomGenerator random(seed);
    for (int round = 0; !stop.stop_requested(); ++round) {
        Step step{Verb::Patch, {{{}, "ServiceAccount"}, home, u"app-%1"_s.arg(random.bounded(count))}, {}};
        step.after = yaml(u"metadata: {labels: {rival-%1: r%2}}"_s.arg(seed).arg(round));
        if (round % 40 == 39)
            step.before = yaml("{secrets: [], imagePullSecrets: [], metadata: {annotations: {}}}");
        co_await session.executor().run(Plan::of(step), {"rival", WriteOrigin::Trigger::Heartbeat}, {}, stop);
    }
}

} // namespace

/// The built program, with the real kube-controller-manager filling tokens and collecting garbage.
class TestPullProtocol : public QObject
{
    Q_OBJECT

    ControlPlane m_plane{ControlPlane::Controllers::Real};
    QTemporaryDir m_home;
    std::unique_ptr<PullFixture> m_world;

    QString run(const QString &arguments, rlim_t journalSize = RLIM_INFINITY)
    {
        QFile::remove(m_home.filePath(".local/state/pilothouse/journal.jsonl"));
        return Program(m_home, arguments + registry + " -n " + m_world->home, {{}, journalSize}).outcome();
    }

    QString password()
    {
        return PullFixture::payloadOf(m_world->secrets("dockercfg").value(0))
            .value("reg.example")["password"]
            .toString();
    }

    QString whoHas(const QString &token)
    {
        ContextConfig config = m_plane.configFor("operator");
        config.user.token = token;
        Cluster cluster(config, Clock::system());
        return finish(cluster.identify({})) ? cluster.identity() : "nobody";
    }

private slots:
    void init()
    {
        m_world = std::make_unique<PullFixture>(m_plane);
        writeFile(m_home.filePath("kubeconfig"), m_plane.kubeconfigFor("operator"));
    }

    void theTokenAuthenticatesAsItsAccountUntilItIsRotatedAndIsNeverPrinted()
    {
        m_world->add("ServiceAccount", "app");
        QString seen = run("plan dockercfg app --dry-run");
        VERIFY_OUTCOME(seen, 0, "then create Secret/" + m_world->home + "/app-dockercfg-?????");
        seen += run("reconcile dockercfg app");
        VERIFY_CONTAINS(seen, "(ready, 4 writes)");
        const QString token = password();
        const QString account = "system:serviceaccount:" + m_world->home + ":app";
        QCOMPARE(whoHas(token), account);
        seen += everythingUnder(m_home);
        VERIFY_OUTCOME(run("reconcile dockercfg app"), 0, "nothing written");

        for (const QString command : {"status dockercfg", "plan dockercfg -o json", "plan dockercfg app --dry-run"})
            seen += run(command + " --registry-url other.example");
        VERIFY_CONTAINS(seen, "lacks other.example");
        m_world->add("Pod", "web", "spec: {serviceAccountName: app, containers: [{name: c, image: i}]}");
        const QString refused = run("reconcile dockercfg app --rotate");
        VERIFY_OUTCOME(refused, 2, "cannot pull with it until replaced: web.");
        QCOMPARE(password(), token);
        seen += run("reconcile dockercfg app --rotate --yes");
        seen += everythingUnder(m_home);
        QCOMPARE(m_world->unsoundAccounts(), QStringList());
        QCOMPARE(whoHas(password()), account);
        EVENTUALLY_EQUAL(whoHas(token), "nobody");
        for (const QByteArray &secret : {token.toUtf8(), password().toUtf8(), "serviceaccount:" + token.toUtf8()})
            QVERIFY(!seen.contains(secret.last(40)) && !seen.contains(secret.toBase64().last(40)));
    }

    void aUrlIsRemovedOnlyWithYes()
    {
        m_world->add("ServiceAccount", "app");
        VERIFY_OUTCOME(run("reconcile dockercfg app"), 0, "(ready");
        const QString without = "reconcile dockercfg app -n " + m_world->home;
        VERIFY_OUTCOME(Program(m_home, without).outcome(), 2, "the URL reg.example of Secret/");
        QVERIFY(!password().isEmpty());
        VERIFY_OUTCOME(Program(m_home, without + " --yes").outcome(), 0, "1 write");
        QVERIFY(password().isEmpty());
    }

    void aServiceThatDoesNotExistIsAnError()
    {
        m_world->add("ServiceAccount", "app");
        for (const QString command : {"status dockercfg", "plan dockercfg", "reconcile dockercfg app", "run dockercfg"})
            VERIFY_OUTCOME(run(command + " --registry-service default/typo"), 2, "default/typo does not exist");
    }

    void aUserWithOneNamespaceIsNotToldThatNoPullSecretIsNeeded()
    {
        m_world->add("ServiceAccount", "app");
        m_plane.grant("tenant", "get,list,watch,create,update,delete", "serviceaccounts,secrets,services",
                      m_world->home);
        writeFile(m_home.filePath("kubeconfig"), m_plane.kubeconfigFor("tenant"));
        const QString scope = " -n " + m_world->home;
        VERIFY_OUTCOME(Program(m_home, "status dockercfg" + scope).outcome(), 1, "is not known. You may not read");
        VERIFY_OUTCOME(Program(m_home, "reconcile dockercfg app" + scope).outcome(), 2, "--registry-url");
        VERIFY_OUTCOME(run("reconcile dockercfg app"), 0, "(ready");
    }

    void writingToAllNeedsANamespace()
    {
        for (const QString command : {"run dockercfg", "reconcile dockercfg --all"})
            VERIFY_OUTCOME(Program(m_home, command + registry).outcome(), 2, "Name one with -n");
    }

    void automaticModeKeepsToItsNamespacesAndFollowsDeletions()
    {
        const PullFixture second(m_plane);
        const PullFixture other(m_plane);
        for (const PullFixture *world : {&std::as_const(*m_world), &second, &other})
            world->add("ServiceAccount", "app");
        Program console(m_home, "run dockercfg -n " + m_world->home + "," + second.home + registry);
        EVENTUALLY(m_world->unsoundAccounts().isEmpty() && second.unsoundAccounts().isEmpty());

        const QString pull = "secret/" + m_world->get("sa/app")["secrets"][0]["name"].toString();
        m_world->kubectl("delete secret/" + m_world->get(pull)["metadata"]["ownerReferences"][0]["name"].toString());
        EVENTUALLY(m_world->uidOf(pull).isEmpty() && m_world->unsoundAccounts().isEmpty());
        second.kubectl("delete sa/app");
        EVENTUALLY(!second.kubectl("get secrets -o name").contains("app-"));
        console.terminate();
        VERIFY_OUTCOME(console.outcome(), 0, "in charge of " + m_world->home);
        QCOMPARE(other.kubectl("get secrets -o name"), "");
    }

    void aKillAfterAnyWriteEndsWithOnePair_data()
    {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<int>("writes");
        QTest::newRow("a new account") << "" << 4;
        QTest::newRow("a rotation") << " --rotate --yes" << 7;
    }

    void aKillAfterAnyWriteEndsWithOnePair()
    {
        QFETCH(const QString, flags);
        QFETCH(const int, writes);
        QSet<qsizetype> killedAfter;
        for (rlim_t size = 100; killedAfter.size() <= writes; size += 400) {
            const QString name = u"app-%1"_s.arg(size);
            m_world->add("ServiceAccount", name);
            if (!flags.isEmpty())
                VERIFY_OUTCOME(run("reconcile dockercfg " + name), 0, "(ready");
            m_plane.forgetAudit();
            VERIFY_OUTCOME(run("reconcile dockercfg " + name + flags, size), killed, "");
            killedAfter.insert(m_plane.writes().size());
            VERIFY_OUTCOME(run("reconcile dockercfg --yes " + name), 0, "(ready");
            QCOMPARE(m_world->unsoundAccounts(), QStringList());
        }
    }

    void twoHundredAccountsSurviveKillsAndARival()
    {
        constexpr int count = 200;
        QString accounts;
        for (int i = 0; i < count; ++i)
            accounts += m_world->object("ServiceAccount", u"app-%1"_s.arg(i));
        m_plane.apply(accounts);
        Journal unused(m_home.path());
        Session rival(m_plane.adminConfig(), unused, {});
        rival.gate().setLocked(false);
        Scope meddling;
        for (quint32 seed = 0; seed < 16; ++seed)
            meddle(rival, m_world->home, count, seed, meddling.token());

        m_plane.forgetAudit();
        for (const rlim_t size : {60'000, 130'000, 170'000})
            VERIFY_OUTCOME(run("reconcile dockercfg --all --yes", size), killed, "");
        Program console(m_home, "run dockercfg -n " + m_world->home + registry);
        EVENTUALLY(console.printed().count("create Secret/" + m_world->home) >= 20);
        meddling.stop();
        EVENTUALLY(m_world->unsoundAccounts().isEmpty());
        console.terminate();
        VERIFY_OUTCOME(console.outcome(), 0, "in charge");
        QVERIFY(std::ranges::count(m_plane.audit(), 409, &AuditEntry::code) >= 10);
    }
};

QTEST_GUILESS_MAIN(TestPullProtocol)
#include "tst_pullprotocol.moc"
