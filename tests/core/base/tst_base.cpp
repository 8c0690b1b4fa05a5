#include "core/base/text.h"
#include "tests/support/testclock.h"
#include "tests/support/testing.h"

#include <QSemaphore>
#include <QThreadPool>

class TestBase : public QObject
{
    Q_OBJECT

private slots:
    void destroyingAScopeUnwindsItsCoroutinesAtOnce()
    {
        TestClock clock;
        auto parent = std::make_unique<Scope>();
        const Scope child(parent->token());
        auto sleeping = sleepFor(clock, 1h, child.token());
        QVERIFY(!sleeping.isReady());
        parent.reset();
        QVERIFY(sleeping.isReady());
        QVERIFY(!finish(std::move(sleeping)));
        QVERIFY(!child.timedOut());
    }

    void aDeadlineStopsItsScope()
    {
        TestClock clock;
        Scope scope;
        scope.stopAfter(clock, 10s);
        auto sleeping = sleepFor(clock, 1h, scope.token());
        clock.advance(10s);
        QVERIFY(!finish(std::move(sleeping)));
        QVERIFY(scope.timedOut());
    }

    void workRunsOffTheMainThreadAndCanBeAbandoned()
    {
        QCOMPARE(finish(onWorker([] { return QThread::isMainThread(); }, {})), false);

        const auto gate = std::make_shared<QSemaphore>();
        Scope scope;
        auto working = onWorker([gate] { return gate->tryAcquire(1, waitLimit); }, scope.token());
        scope.stop();
        QVERIFY(!finish(std::move(working)).has_value());
        gate->release();
    }

    void othersTextCannotDriveATerminal()
    {
        const QString hostile = "a\x1b[2Jb\rc" + QString(QChar(0x202e)) + "d\ne";
        QCOMPARE(printable(hostile), "a�[2Jb�c�d\ne");
        QCOMPARE(oneLine("one\n  two three", 8), "one two…");
    }

    void aJsonViewReadsWhatIsMissingOrOfAnotherTypeAsEmpty()
    {
        const JsonTree tree(R"({"name": "\u00e9", "ports": [80, "http"], "labels": {"a": "b"}})");
        const JsonView json = tree.root();
        QCOMPARE(json["name"_L1].toString(), "é");
        QCOMPARE(json["ports"_L1].items().first().toInteger(), 80);
        QCOMPARE(json["ports"_L1].items().last().toInteger(), 0);
        QCOMPARE(json["labels"_L1].members().first().first, "a");
        QCOMPARE(json["name"_L1]["deeper"_L1]["still"_L1].toString("none"), "none");
        QVERIFY(json["labels"_L1].items().isEmpty());
        QVERIFY(!JsonTree("{").root().isObject());
    }

    void suggestsOnlyNamesThatAreClose()
    {
        QCOMPARE(nearestName("databse", {"cache", "database", "databases"}), "database");
        QCOMPARE(nearestName("shop", {"cache", "database"}), "");
    }
};

QTEST_GUILESS_MAIN(TestBase)
#include "tst_base.moc"
