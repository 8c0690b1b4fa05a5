#include "core/kube/watch/list.h"
#include "tests/support/mutation.h"
#include "tests/support/scriptedserver.h"
#include "tests/support/testclock.h"
#include "tests/support/testing.h"

namespace {

using Answer = ScriptedServer::Answer;

const GroupKind thing{{}, "Thing"};

QByteArray listOf(const QStringList &names, const QString &continueToken = {}, int remaining = 0)
{
    QJsonArray items;
    for (const QString &name : names)
        items.append(QJsonObject{{"metadata", QJsonObject{{"name", name}}}});
    const QJsonObject metadata{
        {"resourceVersion", "7"}, {"continue", continueToken}, {"remainingItemCount", remaining}};
    return QJsonDocument({{"kind", "ThingList"}, {"metadata", metadata}, {"items", items}}).toJson();
}

QString namesOf(const QList<ObjectPtr> &objects)
{
    QStringList names;
    for (const ObjectPtr &object : objects)
        names << object->id.name;
    return names.join(' ');
}

/// No value unless \a text is a whole list.
std::optional<QJsonArray> itemsOf(const QByteArray &text, QRandomGenerator &random)
{
    ListSplitter splitter(thing);
    QJsonArray items;
    for (qsizetype at = 0; at < text.size();) {
        const QByteArray piece = text.mid(at, random.bounded(1, 40));
        at += piece.size();
        const ItemTexts complete = splitter.feed(piece).value();
        for (const QByteArray &item : complete.texts) {
            const QJsonDocument json = QJsonDocument::fromJson(item);
            if (!json.isObject())
                return std::nullopt;
            items.append(json.object());
        }
    }
    return splitter.finish() ? std::optional(items) : std::nullopt;
}

QJsonObject randomList(QRandomGenerator &random)
{
    QJsonArray items;
    for (int count = random.bounded(5); count > 0; --count)
        items.append(QJsonObject{{"spec", randomJson(random, 3)}, {"items", QJsonArray{QJsonObject()}}});
    return {{"about", "items"},
            {"columns", QJsonArray{QJsonObject{{"name", "rows"}}}},
            {"items", items},
            {"kind", "ThingList"},
            {"other", randomJson(random, 2)}};
}

} // namespace

/// How a list is cut up and fetched, from a server that says what it is told to.
class TestLists : public QObject
{
    Q_OBJECT

    std::unique_ptr<ScriptedServer> m_server;

    /// The first page says that so many remain, and a request for everything gets \a whole.
    void serve(int remaining, const Answer &whole)
    {
        m_server->answerWith([=](const ScriptedServer::Received &request) -> Answer {
            if (request.target.contains("continue"))
                return {200, listOf({"later"})};
            return request.target.contains("limit") ? Answer{200, listOf({"first"}, "next", remaining)} : whole;
        });
    }

    Result<ListPage> list()
    {
        Client client(m_server->config(), Clock::system());
        return finish(listAll(client, {{"things"}}, thing, &parseAs<Object>, {}));
    }

private slots:
    void init() { m_server = std::make_unique<ScriptedServer>(); }

    void anAnswerThatIsNoListIsNotAnEmptyOne_data()
    {
        QTest::addColumn<QByteArray>("answer");
        QTest::newRow("nothing") << QByteArray();
        QTest::newRow("a page to sign in") << "<html>Sign in</html>"_ba;
        QTest::newRow("another object") << "{}"_ba;
        QTest::newRow("text that starts like protobuf") << "k8s is down"_ba;
        QTest::newRow("items that are no objects") << R"({"kind": "ThingList", "items": [{}, null]})"_ba;
        QTest::newRow("items that are no list") << R"({"kind": "ThingList", "items": {"a": {}}})"_ba;
        QTest::newRow("two lists") << R"({"kind": "ThingList", "items": [{}]} {"items": [{}]})"_ba;
    }

    void anAnswerThatIsNoListIsNotAnEmptyOne()
    {
        QFETCH(const QByteArray, answer);
        VERIFY_CONTAINS(errorText(parseListPage(answer, thing, &parseAs<Object>)), "not a list of Thing");
    }

    void aListGivesItsItemsHoweverItIsCutAndNoneIfItIsCutShort()
    {
        for (quint32 seed = 0; seed < 500; ++seed) {
            QRandomGenerator random(seed);
            const QJsonObject list = randomList(random);
            const QByteArray text =
                QJsonDocument(list).toJson(seed % 2 ? QJsonDocument::Compact : QJsonDocument::Indented);
            QCOMPARE(itemsOf(text, random), list["items"].toArray());
            QVERIFY(!itemsOf(text.first(random.bounded(text.trimmed().size())), random));
        }
    }

    void damagedTextIsRefusedOrReadAsQtReadsIt()
    {
        int readCount = 0;
        for (quint32 seed = 0; seed < 5000; ++seed) {
            QRandomGenerator random(seed);
            const QByteArray text = mutated(QJsonDocument(randomList(random)).toJson(), random);
            if (const std::optional<QJsonArray> items = itemsOf(text, random)) {
                QCOMPARE(*items, QJsonDocument::fromJson(text)["items"].toArray());
                ++readCount;
            }
        }
        QCOMPARE_GT(readCount, 200);
    }

    void aNumberBeyond64BitsSpoilsNoList()
    {
        const QByteArray list =
            R"({"kind": "ThingList", "items": [{"metadata": {"name": "a"}, "n": 100000000000000000000000}]})";
        QCOMPARE(namesOf(parseListPage(list, thing, &parseAs<Object>).value().objects), "a");
    }

    void anItemThatNeverEndsIsRefused()
    {
        ListSplitter splitter(thing);
        VERIFY_OK(splitter.feed(R"({"items": [{)"));
        VERIFY_OK(splitter.feed(QByteArray(ListSplitter::maxItemSize - 1, ' ')));
        VERIFY_CONTAINS(errorText(splitter.feed(" ")), "32 MiB");
    }

    void anExpiredListStartsOverOnceAndThenAsksForEverything()
    {
        m_server->answerWith([](const ScriptedServer::Received &request) -> Answer {
            if (request.target.contains("continue"))
                return {410};
            return {200, request.target.contains("limit") ? listOf({"partial"}, "next") : listOf({"whole"})};
        });
        QCOMPARE(namesOf(list().value().objects), "whole");
        QCOMPARE(m_server->received().size(), 5);
    }

    void aListIsFetchedWholeUnlessItIsVastOrCannotBeHad_data()
    {
        QTest::addColumn<int>("remaining");
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("whole");
        QTest::addColumn<QString>("names");
        const QByteArray whole = listOf({"first", "whole"});
        QTest::newRow("long") << 5'000 << 200 << whole << "first whole";
        QTest::newRow("vast") << 50'000'000 << 200 << whole << "first later";
        QTest::newRow("one more page") << 900 << 200 << whole << "first later";
        QTest::newRow("too slow for a proxy") << 5'000 << 504 << whole << "first later";
        QTest::newRow("cut short") << 5'000 << 200 << whole.chopped(20) << "first later";
    }

    void aListIsFetchedWholeUnlessItIsVastOrCannotBeHad()
    {
        QFETCH(const int, remaining);
        QFETCH(const int, status);
        QFETCH(const QByteArray, whole);
        serve(remaining, {status, whole});
        QTEST(namesOf(list().value().objects), "names");
    }

    void aLongListIsShownAsItComesAndASilenceInItEndsInPages()
    {
        const QByteArray whole = listOf(QStringList(1'000, "coming"));
        serve(5'000, {.body = whole.first(whole.indexOf(']')).trimmed(), .staysOpen = true});
        TestClock clock;
        Client client(m_server->config(), clock);
        QList<ObjectPtr> shown;
        const PageHandler show = [&shown](const QList<ObjectPtr> &objects) { shown += objects; };
        auto listing = listAll(client, {{"things"}}, thing, &parseAs<Object>, show, {});
        EVENTUALLY_EQUAL(shown.size(), 1'001);
        QCOMPARE(namesOf(shown.first(2)), "first coming");

        clock.advance(30s);
        QCOMPARE(namesOf(finish(std::move(listing)).value().objects), "first later");
    }

    void aStopInTheMiddleOfAListAsksForNoMore()
    {
        serve(5'000, {.body = listOf({"coming"}).chopped(20), .staysOpen = true});
        Client client(m_server->config(), Clock::system());
        Scope scope;
        auto listing = listAll(client, {{"things"}}, thing, &parseAs<Object>, scope.token());
        EVENTUALLY_EQUAL(m_server->received().size(), 2);
        scope.stop();
        QVERIFY(listing.isReady());
        QVERIFY(failedWith(finish(std::move(listing)), Error::Kind::Cancelled));
    }
};

QTEST_GUILESS_MAIN(TestLists)
#include "tst_lists.moc"
