#include "core/runtime/plans/plan.h"
#include "core/runtime/running/workqueue.h"
#include "core/runtime/writing/journal.h"
#include "core/secrets/masking.h"
#include "tests/support/mutation.h"
#include "tests/support/testclock.h"
#include "tests/support/testing.h"

#include <QRandomGenerator>
#include <QUrl>

#include <QTemporaryDir>

namespace {

const ObjectId secret{{{}, "Secret"}, "ns", "a"};
const ObjectId other{{{}, "ConfigMap"}, "ns", "b"};

/// RFC 7386, as the server does it.
QJsonValue patched(const QJsonValue &target, const QJsonValue &patch)
{
    if (!patch.isObject())
        return patch;
    QJsonObject result = target.toObject();
    for (const QString &key : patch.toObject().keys())
        result.insert(key,
                      patch[key].isNull() ? QJsonValue(QJsonValue::Undefined) : patched(result.value(key), patch[key]));
    return result;
}

JournalEntry entryNamed(const QString &id)
{
    JournalEntry entry;
    entry.id = id;
    entry.time = QDateTime::fromString("2026-01-02T03:04:05.678Z", Qt::ISODateWithMs);
    return entry;
}

} // namespace

/// The parts of the runtime that need no server.
class TestPlan : public QObject
{
    Q_OBJECT

private slots:
    void thePatchThatIsSentMakesExactlyTheChangesThatAreShown()
    {
        for (quint32 seed = 0; seed < 2000; ++seed) {
            QRandomGenerator random(seed);
            const QJsonObject before{{"a", randomJson(random, 3, false)}, {"same", 1}};
            const QJsonObject after{{"a", randomJson(random, 3, false)}, {"same", 1}};
            QCOMPARE(patched(before, mergePatch(before, after)), after);
            QVERIFY(!mergePatch(before, after).contains("same"));
            QCOMPARE(changedFields(before, after).isEmpty(), before == after);
            for (const FieldChange &change : changedFields(before, after))
                QCOMPARE(fieldAt(after, change.path), change.after);
        }
    }

    void lateValuesLeaveThePlanTheSameUntilItRuns()
    {
        Step step{Verb::Patch, other, "why"};
        step.lateValues = {LateValue::timestamp({"status", "at"})};
        QCOMPARE(step.changes().first().after, "(the time of writing)");
        QVERIFY(Plan::of(step).doesTheSameAs(Plan::of(step)));
        const Step filled = step.filledIn(QDateTime::fromString("2026-01-02T05:04:05.678+02:00", Qt::ISODate));
        QCOMPARE(filled.after, yaml("status: {at: '2026-01-02T03:04:05Z'}"));
    }

    void anotherValueOrTargetIsAnotherPlan()
    {
        const Plan approved = Plan::of({Verb::Patch, other, {}, {}, yaml("phase: Healthy")});
        QVERIFY(approved.doesTheSameAs(Plan::of({Verb::Patch, other, "reworded", {}, yaml("phase: Healthy")})));
        QVERIFY(!approved.doesTheSameAs(Plan::of({Verb::Patch, other, {}, {}, yaml("phase: Invalid")})));
        QVERIFY(!approved.doesTheSameAs(Plan::of({Verb::Patch, secret, {}, {}, yaml("phase: Healthy")})));
        QVERIFY(!approved.doesTheSameAs({}));
    }

    void secretValuesAreMaskedWhereverTheyAreShown()
    {
        const Step step{Verb::Patch, secret, {}, yaml("data: {k: b2xkLXZhbHVl}"), yaml("data: {k: aHVudGVyMg==}")};
        QCOMPARE(step.changes(), (QList<FieldChange>{{{"data", "k"}, "***", "***"}}));
        QCOMPARE(step.forDisplay("bad hunter2, aHVudGVyMg==, old-value"), "bad ***, ***, ***");
        QCOMPARE(SecretValues{"b"}.maskedIn("Forbidden: \"b\" is bad, b"), "Forbidden: \"***\" is bad, b");
        const QString config = QByteArray(R"({"url": {"auth": "xYWJj"}})").toBase64();
        QCOMPARE(SecretValues{config}.maskedIn("sent xYWJj"), "sent ***");

        const QString stored = "{data: {k: '%1'}, metadata: {annotations: {copy: '%1', reload: 'true'}}}";
        QCOMPARE(Secrecy().forDisplay(secret.type, yaml(stored.arg("aHVudGVyMg=="))), yaml(stored.arg("***")));
    }

    void aKnownValueIsMaskedInEveryFormAndNothingElseIsTouched()
    {
        for (quint32 seed = 0; seed < 300; ++seed) {
            QRandomGenerator random(seed);
            const QString alphabet = "abcXYZ019 /+\"\\é&=:";
            QString value = "k7";
            for (int length = random.bounded(2, 40); length > 0; --length)
                value += alphabet[random.bounded(alphabet.size())];
            value += 'q';
            const QString quoted = QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact);
            for (const QString &form : {value, value.toUpper(), QString(value.toUtf8().toBase64()),
                                        QString(QUrl::toPercentEncoding(value)), quoted.sliced(2).chopped(2)})
                QCOMPARE(SecretValues{value}.maskedIn("was <" + form + "> refused"), "was <***> refused");
        }
    }

    void aPlanMasksCredentialsInAnyKind()
    {
        const QString spec = "spec: {values: {password: '%1', url: 'https://me:%1@%2/'}}";
        const Step step{Verb::Patch, other, {}, yaml(spec.arg("old", "a")), yaml(spec.arg("new", "b"))};
        QCOMPARE(step.changes(), (QList<FieldChange>{{{"spec", "values", "password"}, "***", "***"},
                                                     {{"spec", "values", "url"}, "https://***@a/", "https://***@b/"}}));
    }

    void aSecretIsMaskedInsideAnotherObjectAndInsideAPatchOfAPatch()
    {
        const QString inner = "- {op: add, path: /stringData/k, value: hunter2}";
        const QJsonObject child{{"spec", QJsonObject{{"patches", QJsonArray{QJsonObject{{"patch", inner}}}}}}};
        QJsonObject parent = yaml("extraObjects: [{kind: Secret, data: {k: hunter2}}]");
        parent["patches"] = QJsonArray{QJsonObject{{"patch", QString(QJsonDocument(child).toJson())}}};
        const QString shown = QJsonDocument(Secrecy().forDisplay(other.type, parent)).toJson();
        QVERIFY2(!shown.contains("hunter2"), qPrintable(shown));
        VERIFY_CONTAINS(shown, "/stringData/k");
    }

    void credentialsWrittenIntoOtherKindsAreMaskedToo()
    {
        const QString spec =
            "spec: {oidc: [{issuerClientSecret: '%1'}], url: 'https://%1@host/a', secretRef: {name: n}}";
        QCOMPARE(Secrecy().forDisplay(other.type, yaml(spec.arg("hunter2"))), yaml(spec.arg("***")));
        const QString pod = "env: [{name: DB_PASSWORD, value: '%1'}, {name: DB, value: 'postgres://%2@db/a'}, "
                            "{name: REPO, value: 'ssh://git@host:22/a'}]";
        QCOMPARE(Secrecy().forDisplay(other.type, yaml(pod.arg("hunter2", "me:hunter2"))), yaml(pod.arg("***", "***")));
    }

    void theQueueHoldsAKeyOnceAndGivesItToOneWorker()
    {
        TestClock clock;
        WorkQueue queue(clock);
        queue.add(secret);
        queue.add(secret);
        QCOMPARE(queue.take(), secret);
        queue.add(secret);
        QVERIFY(!queue.take());
        QVERIFY(!queue.claim(secret));
        queue.done(secret);
        QCOMPARE(queue.take(), secret);
        queue.done(secret);
        QVERIFY(queue.isIdle());
    }

    void aKeyThatIsClaimedKeepsItsTurn()
    {
        TestClock clock;
        WorkQueue queue(clock);
        queue.add(secret);
        QVERIFY(queue.claim(secret));
        QVERIFY(!queue.take());
        queue.done(secret);
        QCOMPARE(queue.take(), secret);
    }

    void failuresBackOffUntilASuccess()
    {
        TestClock clock;
        WorkQueue queue(clock);
        for (const Duration expected : {5ms, 10ms, 20ms})
            QCOMPARE(queue.addAfterFailure(secret), expected);
        for (int i = 0; i < 100; ++i)
            queue.addAfterFailure(secret);
        QCOMPARE(queue.addAfterFailure(secret), 1000s);
        QVERIFY(queue.claim(secret)); // A manual reconcile skips the wait.
        queue.succeed(secret, std::nullopt);
        QCOMPARE(queue.addAfterFailure(secret), 5ms);
    }

    void afterAHundredFailedWritesOnlyTenComeAgainInASecond()
    {
        TestClock clock;
        WorkQueue queue(clock);
        const auto fail = [&queue](int number) {
            return queue.addAfterFailedWrite({secret.type, "ns", QString::number(number)});
        };
        for (int number = 0; number < 100; ++number)
            QCOMPARE(fail(number), 5ms);
        QCOMPARE(fail(100), 100ms);
        QCOMPARE(fail(101), 200ms);
    }

    void delayedKeysComeInTheOrderThatTheyFallDue()
    {
        TestClock clock;
        WorkQueue queue(clock);
        queue.succeed(secret, 60s);
        queue.succeed(other, 5s);
        for (const auto &[wait, due] : {std::pair{5s, other}, {55s, secret}}) {
            clock.advance(wait);
            std::optional<ObjectId> taken;
            EVENTUALLY(taken || (taken = queue.take()));
            QCOMPARE(taken, due);
            QVERIFY(!queue.take());
        }
    }

    void theJournalKeepsTheLastWordOnEachWrite()
    {
        const QTemporaryDir folder;
        Journal journal(folder.filePath("new folder"));
        JournalEntry finished = entryNamed("finished");
        VERIFY_OK(journal.record(finished));
        VERIFY_OK(journal.record(entryNamed("killed")));
        finished.outcome = JournalEntry::Outcome::Failed;
        finished.message = "two\nlines";
        VERIFY_OK(journal.record(finished));
        QVERIFY(Journal::read(journal.folder()).entries == QList({finished, entryNamed("killed")}));
    }

    void readsAJournalOfFormatOne()
    {
        const QTemporaryDir folder;
        writeFile(
            folder.filePath("journal.jsonl"),
            R"({"version":1,"id":"i","time":"2026-01-02T03:04:05.678Z","context":"c","server":"s","identity":"me",)"
            R"("controller":"seeds","trigger":"click","verb":"patch","target":"t","reason":"r","fields":["f"],)"
            R"("outcome":"succeeded","message":"m"})");
        const JournalEntry expected{"i",     entryNamed({}).time,
                                    "c",     "s",
                                    "me",    "seeds",
                                    "click", "patch",
                                    "t",     "r",
                                    {"f"},   JournalEntry::Outcome::Succeeded,
                                    "m",     {}};
        QVERIFY(Journal::read(folder.path()).entries == QList{expected});
    }

    void aTornLineCostsOnlyItself()
    {
        const QTemporaryDir folder;
        writeFile(folder.filePath("journal.jsonl"), "{\"version\":1,\"id\":\"to");
        VERIFY_OK(Journal(folder.path()).record(entryNamed("next")));
        const Journal::Contents contents = Journal::read(folder.path());
        QCOMPARE(contents.entries.size(), 1);
        VERIFY_CONTAINS(contents.problems.value(0), "1 line");
    }
};

QTEST_GUILESS_MAIN(TestPlan)
#include "tst_plan.moc"
