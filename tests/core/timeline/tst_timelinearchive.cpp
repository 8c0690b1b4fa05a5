#include "core/timeline/database.h"
#include "core/timeline/story.h"
#include "tests/support/testing.h"

using namespace Timeline;

class TestTimelineArchive : public QObject
{
    Q_OBJECT

    const QDateTime m_now = QDateTime::fromString("2026-03-01T12:00:00Z", Qt::ISODate);
    std::unique_ptr<QTemporaryDir> m_folder;

    [[nodiscard]] Archive archive(const QString &cluster = "prod") const { return {m_folder->path(), cluster}; }
    [[nodiscard]] QString file() const { return m_folder->filePath("timeline.sqlite"); }
    [[nodiscard]] QList<Moment> stored() const { return archive().read(m_now.addYears(-1)).value().moments; }

    [[nodiscard]] Moment moment(int secondsAgo, const QString &text = "Applied") const
    {
        return {m_now.addSecs(-secondsAgo), Moment::Kind::Apply, {{{}, "Node"}, {}, "o'brien"}, text, false, {},
                QString::number(secondsAgo)};
    }

private slots:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void aMomentIsKeptOnceAndOnlyForItsCluster()
    {
        VERIFY_OK(archive().add({moment(9), moment(5)}, {m_now, m_now}));
        VERIFY_OK(archive().add({moment(9, "Failed")}, {m_now, m_now.addSecs(20)}));
        QCOMPARE(stored(), QList({moment(5), moment(9, "Failed")}));
        QCOMPARE(archive().read(m_now)->watched, QList<Period>({{m_now, m_now.addSecs(20)}}));
        QVERIFY(archive("staging").read(m_now.addYears(-1))->moments.isEmpty());
        QVERIFY(!QFile::permissions(file()).testAnyFlags(QFile::ReadGroup | QFile::ReadOther));
    }

    void theOldAndTheExcessAreDropped()
    {
        QList<Moment> many;
        for (int age = 0; age < Archive::maxMoments + 10; ++age)
            many.append(moment(age));
        VERIFY_OK(archive().add(many, {{}, m_now}));
        QCOMPARE(stored().size(), Archive::maxMoments);
        QCOMPARE(stored().last(), moment(Archive::maxMoments - 1));
        VERIFY_OK(archive("staging").add({}, {{}, m_now.addDays(30)}));
        QCOMPARE(stored(), {moment(0)});
    }

    void versionOneIsReadAsItIsDocumented()
    {
        Database old(file());
        old.run("CREATE TABLE moments (cluster, kind, object_group, object_kind, namespace, name, key, time, text, "
                "bad, revision)");
        old.run("CREATE TABLE watched (cluster, start, end)");
        old.run("INSERT INTO moments VALUES ('prod', 'apply', '', 'Node', '', 'o''brien', '0', 1772366400000, "
                "'Applied', 0, '')");
        old.run("PRAGMA user_version = 1");
        QCOMPARE(stored(), {moment(0)});
    }

    void aFileThatIsNewerOrDamagedIsLeftAlone()
    {
        Database(file()).run("PRAGMA user_version = 2");
        const QByteArray newer = contentsOf(file());
        VERIFY_CONTAINS(errorText(archive().add({moment(0)}, {m_now, m_now})), "is from a newer Pilothouse");
        QCOMPARE(contentsOf(file()), newer);
        writeFile(file(), QByteArray(2000, 'x'));
        VERIFY_CONTAINS(errorText(archive().read(m_now)), "timeline.sqlite cannot be used");
        QVERIFY(!archive().add({moment(0)}, {m_now, m_now}));
        QCOMPARE(contentsOf(file()), QByteArray(2000, 'x'));
    }

    void timeThatNoWindowCoveredIsAGap()
    {
        const auto ago = [this](int hours) { return m_now.addSecs(hours * -3600LL); };
        const QList<Moment> gaps =
            gapsIn({{ago(9), ago(5)}, {ago(8), ago(7)}, {ago(2), m_now.addSecs(-5)}}, ago(24), m_now);
        QCOMPARE(gaps.size(), 2);
        QCOMPARE(gaps.first().time, ago(2));
        VERIFY_CONTAINS(gaps.first().text, "for 3 h");
        VERIFY_CONTAINS(gaps.last().text, "before this");
    }
};

QTEST_GUILESS_MAIN(TestTimelineArchive)
#include "tst_timelinearchive.moc"
