#include "core/kube/kinds/event.h"
#include "core/runtime/writing/journal.h"
#include "core/session/session.h"
#include "tests/support/controlplane.h"
#include "tests/support/faultproxy.h"
#include "tests/support/notescontroller.h"
#include "tests/support/testclock.h"
#include "tests/support/testing.h"

namespace {

using Phase = AutomaticMode::Phase;
const ObjectId note{{{}, "ConfigMap"}, "default", "note"};
const WriteOrigin byTest{"test"};

/// One running Pilothouse.
struct Console
{
    explicit Console(const ContextConfig &config)
        : journal(folder.path())
        , session(config, journal, {.clock = &clock})
        , controller(new NotesController(session.cluster()))
        , notes(session.add(std::unique_ptr<Controller>(controller)))
        , automatic(session.automaticMode(notes))
    {
        session.gate().setLocked(false);
    }

    RunReport run(const Plan &plan) { return finish(session.executor().run(plan, byTest, {}, {})); }
    RunReport run(const Step &step) { return run(Plan::of(step)); }
    [[nodiscard]] State stateOfNote() const { return notes.rows().value(note).state; }

    /// Lets the election have its next round.
    void nextRound()
    {
        EVENTUALLY(clock.hasTimerIn(Leadership::retryPeriod));
        clock.advance(Leadership::retryPeriod);
        QCoreApplication::processEvents();
        EVENTUALLY(clock.hasTimerIn(Leadership::retryPeriod));
    }

    QTemporaryDir folder;
    TestClock clock;
    Journal journal;
    Session session;
    NotesController *controller;
    Reconciler &notes;
    AutomaticMode &automatic;
};

Task<Result<Pass>> emptyPassAfter(Clock &clock, Duration wait, StopToken stop)
{
    co_await sleepFor(clock, wait, stop);
    co_return Pass();
}

} // namespace

/// The gate, the executor, one click and automatic mode, against the real API server.
class TestRuntime : public QObject
{
    Q_OBJECT

    ControlPlane m_plane;
    std::unique_ptr<Console> m_console;

    void writeNote(const QString &data)
    {
        m_plane.apply("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: note, labels: {notes: ''}}\ndata: " + data);
    }

    QJsonObject storedNote() { return m_plane.get("configmap note"); }
    QJsonObject storedData() { return storedNote().value("data").toObject(); }
    QString leaseHolder() { return m_plane.get("lease pilothouse-notes").value("spec")["holderIdentity"].toString(); }

    Step deletion()
    {
        Step step{Verb::Delete, note, {}};
        step.precondition.uid = Object(note.type, storedNote()).uid;
        return step;
    }

private slots:
    void init()
    {
        m_plane.kubectl("delete --ignore-not-found configmap/note lease/pilothouse-notes");
        m_console = std::make_unique<Console>(m_plane.configFor("operator"));
        m_plane.forgetAudit();
    }

    void cleanup() { m_console.reset(); }

    void aSessionOpensLockedAndThenStoresNothingAtAll()
    {
        writeNote("{want: a}");
        Session session(m_plane.configFor("operator"), m_console->journal, {});
        Reconciler &notes = session.add(std::make_unique<NotesController>(session.cluster()));
        notes.start();
        EVENTUALLY(notes.isSettled());

        VERIFY_CONTAINS(errorText(finish(notes.run({note}, {})).result), "locked");
        session.automaticMode(notes).turnOn({});
        VERIFY_CONTAINS(errorText(session.automaticMode(notes).outcome()), "locked");
        session.events().record({note, "uid", "v1", "Reason", "message"}, byTest);
        finish(session.events().flush({}));
        VERIFY_OK(finish(session.executor().dryRun(notes.planFor(note).value(), {})).result);

        QCOMPARE(m_plane.writes(), QStringList());
        QCOMPARE(storedData(), yaml("want: a"));
        QCOMPARE(Journal::read(m_console->folder.path()).entries.size(), 0);
    }

    void credentialsThatRotateToAnotherUserLockTheGate()
    {
        ContextConfig config = m_plane.configFor("operator");
        config.user.tokenFile = writeFile(m_plane.file("rotating"), std::exchange(config.user.token, {}).toUtf8());
        Console console(config);
        Cluster &cluster = console.session.cluster();
        VERIFY_OK(finish(cluster.identify({})));
        writeFile(config.user.tokenFile, ControlPlane::tokenOf("tenant").toUtf8());
        cluster.retry();
        QCOMPARE(finish(cluster.fetch(note, {})).error().kind, Error::Kind::Forbidden);
        EVENTUALLY(console.session.gate().isLocked());
        QCOMPARE(cluster.identity(), "tenant");
    }

    void aCounterpartIsGivenUpOnlyAfterAFreshReadOfItsLease()
    {
        const auto renew = [this](const QDateTime &time) {
            m_plane.apply("apiVersion: coordination.k8s.io/v1\nkind: Lease\nmetadata: {name: scribe}\n"
                          "spec: {holderIdentity: s, leaseDurationSeconds: 600, renewTime: '"
                          + microTimeText(time) + "'}");
        };
        renew(QDateTime::currentDateTimeUtc());
        const CounterpartWatch scribe(m_console->session.cluster(), {"scribe", "default"});
        EVENTUALLY_EQUAL(scribe.presence(), Presence::Alive);
        renew(QDateTime::currentDateTimeUtc().addDays(-1));
        EVENTUALLY_EQUAL(scribe.presence(), Presence::Absent);
        QVERIFY(std::ranges::any_of(
            m_plane.audit(), [](const AuditEntry &entry) { return entry.verb == "get" && entry.name == "scribe"; }));
    }

    void everyVerbDoesWhatItSays()
    {
        VERIFY_OK(m_console->run({Verb::Create, note, {}, {}, yaml("data: {a: '1', b: '2'}")}).result);
        VERIFY_OK(m_console->run({Verb::Patch, note, {}, yaml("data: {a: '1'}"), yaml("data: {c: '3'}")}).result);
        QCOMPARE(storedData(), yaml("{b: '2', c: '3'}"));
        VERIFY_OK(m_console->run({Verb::Update, note, {}, {}, yaml("data: {d: '4'}")}).result);
        QCOMPARE(storedData(), yaml("{d: '4'}"));
        const Step remove = deletion();
        VERIFY_OK(m_console->run(remove).result);
        QVERIFY(storedNote().isEmpty());
        VERIFY_OK(m_console->run(remove).result);
    }

    void applyNamesAClashAndTakesOverOnlyWhenForced()
    {
        writeNote("{want: theirs}");
        Step step{Verb::Apply, note, {}, {}, yaml("data: {want: ours}")};
        QCOMPARE(m_console->run(step).result.error().causes, QStringList{"FieldManagerConflict"});
        step.force = true;
        VERIFY_OK(m_console->run(step).result);
        QCOMPARE(storedData(), yaml("want: ours"));
    }

    void aDeletionNeverHitsAnotherObjectOfTheSameName()
    {
        writeNote("{}");
        const Step stale = deletion();
        m_plane.kubectl("delete configmap note");
        writeNote("{}");
        QCOMPARE(m_console->run(stale).result.error().kind, Error::Kind::Conflict);
        QCOMPARE(m_console->run({Verb::Delete, note, {}}).result.error().kind, Error::Kind::Refused);
        QVERIFY(!storedNote().isEmpty());
    }

    void aDryRunIsValidatedAndStoresNothingNotEvenADeletion()
    {
        writeNote("{want: a}");
        const auto dryRun = [this](const Step &step) {
            return finish(m_console->session.executor().dryRun(Plan::of(step), {}));
        };
        VERIFY_OK(dryRun(deletion()).result);
        VERIFY_CONTAINS(errorText(dryRun({Verb::Patch, note, {}, {}, yaml("data: {'bad key': x}")}).result), "bad key");
        VERIFY_CONTAINS(dryRun({Verb::Patch, note, {}, {}, yaml("{data: {want: b}, typo: 1}")}).warnings().value(0),
                        "typo");
        QCOMPARE(storedData(), yaml("want: a"));
    }

    void aStageStopsOrCarriesOnAtAnError()
    {
        const Step failing{Verb::Patch, {note.type, "default", "absent"}, {}, {}, yaml("data: {a: b}")};
        const Step creating{Verb::Create, note, {}};
        QCOMPARE(m_console->run(Plan{{Stage{{failing, creating}}}}).outcomes.size(), 1);
        const RunReport report = m_console->run(Plan{{Stage{{failing, creating}, Stage::OnError::CarryOn}}});
        QCOMPARE(report.result.error().kind, Error::Kind::NotFound);
        QVERIFY(!storedNote().isEmpty());
    }

    void aWaitTimesOutAndKeepsLaterStagesFromRunning()
    {
        const Wait never{"never", 10min, [](const auto &) { return Wait::Progress{false, "Not yet."}; }};
        const Plan plan{{Stage{{}, Stage::OnError::Stop, never}, Stage{{{Verb::Create, note, {}}}}}};
        auto running = m_console->session.executor().run(plan, byTest, {}, {});
        m_console->clock.advance(10min);
        QCOMPARE(errorText(finish(std::move(running)).result), "Timed out after 10 min. Not yet.");
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void aLostReplyIsReadBackAndNeverSentAgain()
    {
        FaultProxy proxy(m_plane.server());
        Console console(m_plane.configFor("operator", proxy.url()));
        VERIFY_OK(console.run({Verb::Create, note, {}}).result);
        m_plane.forgetAudit();
        proxy.setMode(FaultProxy::Mode::LoseNextReply);
        VERIFY_OK(console.run({Verb::Patch, note, {}, {}, yaml("data: {a: b}")}).result);
        QCOMPARE(m_plane.writes(), QStringList{"patch configmaps/note"});
        QCOMPARE(m_plane.audit().last().verb, "get");
    }

    void theJournalRecordsAWriteWithoutItsValues()
    {
        VERIFY_OK(finish(m_console->session.cluster().identify({})));
        const ObjectId secret{{{}, "Secret"}, "default", "s"};
        VERIFY_OK(
            m_console->run({Verb::Create, secret, "It is missing.", {}, yaml("stringData: {key: hunter2}")}).result);
        const JournalEntry entry = Journal::read(m_console->folder.path()).entries.value(0);
        QCOMPARE(QStringList({entry.identity, entry.verb, entry.target, entry.reason}) + entry.fields,
                 QStringList({"operator", "create", "Secret/default/s", "It is missing.", "stringData.key"}));
        QCOMPARE(entry.outcome, JournalEntry::Outcome::Succeeded);
        QVERIFY(!contentsOf(m_console->folder.filePath("journal.jsonl")).contains("hunter2"));
    }

    void nothingIsWrittenThatCannotBeJournalled()
    {
        QVERIFY(QFile::link("/dev/full", m_console->folder.filePath("journal.jsonl")));
        VERIFY_CONTAINS(errorText(m_console->run({Verb::Create, note, {}}).result), "Cannot write the journal");
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void repeatedEventsBecomeASeriesAndFloodsAreDropped()
    {
        writeNote("{}");
        const QString uid = Object(note.type, storedNote()).uid;
        for (int i = 0; i < 40; ++i) {
            m_console->session.events().record({note, uid, "v1", "Broken", QString(2000, u'é')}, byTest);
            finish(m_console->session.events().flush({}));
        }
        const Store<Event> events = m_console->session.cluster().watch<Event>(Event::about(note, uid));
        EVENTUALLY(events.status().isLive());
        QCOMPARE(events.all().size(), 1);
        QCOMPARE(events.all().first()->count, 25);
    }

    void oneClickRunsToTheEndAndASecondWritesNothing()
    {
        writeNote("{want: a}");
        m_console->notes.start();
        EVENTUALLY_EQUAL(m_console->stateOfNote(), State::Drifted);
        const RunReport report = finish(m_console->notes.run({note, {}, m_console->notes.planFor(note).value()}, {}));
        QCOMPARE(report.result, "As wanted.");
        QCOMPARE(storedData(), yaml("{want: a, have: a, done: a}"));
        VERIFY_OK(finish(m_console->notes.run({note}, {})).result);
        QCOMPARE(m_plane.writes().size(), 2);
    }

    void aPlanThatHasChangedIsShownAndNotApplied()
    {
        writeNote("{want: a}");
        m_console->notes.start();
        EVENTUALLY_EQUAL(m_console->stateOfNote(), State::Drifted);
        const Plan approved = m_console->notes.planFor(note).value();
        writeNote("{want: b}"); // The store has not heard of this yet, so the first attempt meets a conflict.
        VERIFY_CONTAINS(errorText(finish(m_console->notes.run({note, {}, approved}, {})).result), "has changed");
        QCOMPARE(storedData(), yaml("want: b"));
    }

    void aLaterPassDeletesNothingThatWasNotShown()
    {
        writeNote("{want: gone}");
        m_console->notes.start();
        EVENTUALLY_EQUAL(m_console->stateOfNote(), State::Drifted);
        const auto click = [this] {
            return finish(m_console->notes.run({note, {}, m_console->notes.planFor(note).value()}, {}));
        };
        VERIFY_CONTAINS(errorText(click().result), "has changed");
        QVERIFY(!storedNote().isEmpty());
        VERIFY_OK(click().result);
        QVERIFY(storedNote().isEmpty());
    }

    void nothingIsAppliedFromStaleData()
    {
        writeNote("{want: a}");
        FaultProxy proxy(m_plane.server());
        Console console(m_plane.configFor("operator", proxy.url()));
        console.notes.start();
        EVENTUALLY_EQUAL(console.stateOfNote(), State::Drifted);
        proxy.setMode(FaultProxy::Mode::Refuse);
        EVENTUALLY(!console.controller->status().isLive());
        proxy.setMode(FaultProxy::Mode::Pass);
        VERIFY_CONTAINS(errorText(finish(console.notes.run({note}, {})).result), "not live");
    }

    void onlyOneConsoleWritesAndTheNextTakesOverWhenItLeaves()
    {
        Console second(m_plane.configFor("operator"));
        m_console->automatic.turnOn({});
        EVENTUALLY_EQUAL(m_console->automatic.phase(), Phase::Leading);
        second.automatic.turnOn({});
        EVENTUALLY_EQUAL(second.automatic.phase(), Phase::Standby);
        VERIFY_CONTAINS(second.automatic.description(), leaseHolder());

        writeNote("{want: a}");
        EVENTUALLY_EQUAL(second.stateOfNote(), State::Ready);
        QCOMPARE(Journal::read(second.folder.path()).entries.size(), 0);

        finish(m_console->session.standDown({}));
        QCOMPARE(leaseHolder(), "");
        second.nextRound();
        QCOMPARE(second.automatic.phase(), Phase::Leading);
    }

    void aLeaseIsTakenOnlyAfterItHasStoodStillOnOurOwnClock()
    {
        m_plane.apply(
            "apiVersion: coordination.k8s.io/v1\nkind: Lease\nmetadata: {name: pilothouse-notes}\n"
            "spec: {holderIdentity: crashed, leaseDurationSeconds: 15, renewTime: '2001-01-01T00:00:00.000000Z'}");
        m_console->automatic.turnOn({});
        for (int round = 0; round < 7; ++round)
            m_console->nextRound();
        QCOMPARE(leaseHolder(), "crashed");
        m_console->nextRound();
        QCOMPARE(m_console->automatic.phase(), Phase::Leading);
    }

    void aConsoleThatHasSleptWritesNothingUntilItHasRenewed()
    {
        m_console->automatic.turnOn({});
        EVENTUALLY_EQUAL(m_console->automatic.phase(), Phase::Leading);
        m_console->clock.suspendFor(1h);
        writeNote("{want: a}");
        EVENTUALLY(m_console->stateOfNote() == State::Drifted && m_console->notes.isIdle());
        QCOMPARE(storedData(), yaml("want: a"));
        m_console->nextRound();
        EVENTUALLY_EQUAL(m_console->stateOfNote(), State::Ready);
    }

    void automaticModeLeavesARowAloneUntilThePlanThatSpansItHasEnded()
    {
        writeNote("{want: a}");
        m_console->notes.start();
        EVENTUALLY(m_console->notes.isSettled());
        const auto waitAnHour = [this](StopToken stop) {
            return emptyPassAfter(m_console->clock, 1h, std::move(stop));
        };
        const ObjectId earlier{note.type, "default", "earlier"};
        const Approval anything = Approval::ofExactly({});
        Scope scope;
        auto chain = m_console->notes.runInOrder(
            {{earlier, byTest, anything, waitAnHour}, {note, byTest, anything, waitAnHour}}, scope.token());

        m_plane.apply("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: free, labels: {notes: ''}}\ndata: {want: b}");
        const auto tidy = qScopeGuard([this] { m_plane.kubectl("delete configmap/free"); });
        m_console->automatic.turnOn({});
        EVENTUALLY_EQUAL(m_plane.get("configmap free").value("data")["done"], "b");
        QCOMPARE(storedData(), yaml("want: a"));

        scope.stop();
        finish(std::move(chain));
        EVENTUALLY_EQUAL(storedData().value("done"), "a");
    }

    void automaticModeWritesOnlyInItsNamespace()
    {
        writeNote("{want: a}");
        m_console->automatic.turnOn({{"elsewhere"}});
        EVENTUALLY(m_console->automatic.phase() == Phase::Leading && m_console->notes.isIdle());
        QCOMPARE(m_plane.writes(), QStringList{"create leases/pilothouse-notes"});
    }

    void automaticModeStandsDownForACounterpartThatIsOrMayBeAlive()
    {
        writeNote("{want: a}");
        for (const auto &[presence, assumed] : {std::pair{Presence::Alive, true}, {Presence::Unknown, false}}) {
            m_console->controller->presence = presence;
            m_console->automatic.turnOn({{}, assumed});
            EVENTUALLY_EQUAL(m_console->automatic.phase(), Phase::StandingDown);
            finish(m_console->session.standDown({}));
        }
        QCOMPARE(m_plane.writes(), QStringList());
        m_console->automatic.turnOn({{}, true});
        EVENTUALLY_EQUAL(m_console->stateOfNote(), State::Ready);
    }

    void automaticModeRefusesWithoutTheRightToTheLease()
    {
        m_plane.grant("viewer", "list,watch,patch", "configmaps");
        writeNote("{want: a}");
        Console console(m_plane.configFor("viewer"));
        console.automatic.turnOn({});
        EVENTUALLY_EQUAL(console.automatic.phase(), Phase::Off);
        VERIFY_CONTAINS(errorText(console.automatic.outcome()), "--lease-namespace");
        QCOMPARE(m_plane.writes(), QStringList());
    }

    void lockingEndsAutomaticMode()
    {
        m_console->automatic.turnOn({});
        EVENTUALLY_EQUAL(m_console->automatic.phase(), Phase::Leading);
        m_plane.forgetAudit();
        m_console->session.gate().setLocked(true);
        writeNote("{want: a}");
        EVENTUALLY(m_console->automatic.phase() == Phase::Off && m_console->stateOfNote() == State::Drifted);
        QCOMPARE(m_plane.writes(), QStringList());
    }
};

QTEST_GUILESS_MAIN(TestRuntime)
#include "tst_runtime.moc"
