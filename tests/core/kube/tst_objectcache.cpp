#include "core/kube/watch/objectcache.h"
#include "tests/support/mutation.h"
#include "tests/support/testing.h"

namespace {

const ObjectId key{{{}, "Thing"}, "ns", "a"};

WatchEvent version(int number, bool deleted = false)
{
    auto object = std::make_shared<Object>();
    object->id = key;
    object->uid = "u";
    object->resourceVersion = QString::number(number);
    return {object, deleted};
}

int heldVersion(const ObjectCache &cache)
{
    return cache.objects().contains(key) ? cache.objects().value(key)->resourceVersion.toInt() : -1;
}

QByteArray streamOf(int events)
{
    const QString frame = R"({"type": "%1", "object": {"metadata": {"name": "é%2", "resourceVersion": "%2"}}})";
    QByteArray stream;
    for (int i = 1; i <= events; ++i)
        stream += frame.arg(i % 5 == 0 ? "BOOKMARK" : "MODIFIED").arg(i).toUtf8() + '\n';
    return stream;
}

} // namespace

/// From the bytes of a watch to what a store holds.
class TestObjectCache : public QObject
{
    Q_OBJECT

private slots:
    void framesMaySplitAtAnyByte()
    {
        for (quint32 seed = 0; seed < 300; ++seed) {
            QRandomGenerator random(seed);
            FrameSplitter splitter;
            QStringList names;
            QString position;
            for (QByteArray rest = streamOf(10); !rest.isEmpty();) {
                const QByteArray piece = rest.left(random.bounded(1, 200));
                rest.remove(0, piece.size());
                const WatchBatch batch = parseFrames(splitter.feed(piece).value(), key.type, &parseAs<Object>);
                QVERIFY(!batch.error);
                for (const WatchEvent &event : batch.events)
                    names.append(event.object->id.name);
                position = batch.resourceVersion.isEmpty() ? position : batch.resourceVersion;
            }
            QCOMPARE(names.join(' '), "é1 é2 é3 é4 é6 é7 é8 é9");
            QCOMPARE(position, "10");
        }
    }

    void aDamagedFrameEndsTheBatchAndKeepsWhatCameBefore()
    {
        for (quint32 seed = 0; seed < 500; ++seed) {
            QRandomGenerator random(seed);
            const QByteArray damaged = mutated(streamOf(1).trimmed(), random) + '\n';
            const WatchBatch batch = parseFrames(streamOf(2) + damaged, key.type, &parseAs<Object>);
            QCOMPARE(batch.events.size(), batch.error ? 2 : 3);
        }
    }

    void aFrameWithNoObjectIsNoEvent()
    {
        const ObjectParser parse = [](const GroupKind &type, const QByteArray &text) {
            const JsonTree json(text);
            return json.root().isObject() ? std::make_shared<const Object>(type, json.root()) : nullptr;
        };
        QVERIFY(parseFrames(R"({"type": "ADDED"})", key.type, parse).error);
    }

    void refusesAFrameWithNoEnd()
    {
        FrameSplitter splitter;
        VERIFY_OK(splitter.feed(QByteArray(FrameSplitter::maxFrameSize, 'x')));
        VERIFY_CONTAINS(errorText(splitter.feed("x")), "32 MiB");
    }

    void neverGoesBackBehindOurWriteAndEndsAtTheLatest()
    {
        // The server has versions 1 to 6, of which one is our write. Its reply comes at any point in the watch.
        for (int ours = 2; ours <= 6; ++ours) {
            for (int replyAfter = 1; replyAfter <= 6; ++replyAfter) {
                ObjectCache cache;
                cache.replace({}, {version(1).object});
                cache.beginWrite(key);
                for (int seen = 1; seen <= 6; ++seen) {
                    if (seen > 1)
                        cache.apply({version(seen)});
                    if (seen == replyAfter)
                        cache.endWrite(key, version(ours));
                    QCOMPARE(heldVersion(cache), seen < replyAfter ? seen : std::max(seen, ours));
                }
            }
        }
    }

    void aWriteThatChangedNothingHidesNoLaterEvent()
    {
        ObjectCache cache;
        cache.replace({}, {version(1).object});
        cache.beginWrite(key);
        cache.endWrite(key, version(1));
        cache.apply({version(2)});
        QCOMPARE(heldVersion(cache), 2);
    }

    void ourDeletionIsNotUndoneByAnOlderEvent()
    {
        ObjectCache cache;
        cache.replace({}, {version(1).object});
        cache.beginWrite(key);
        QCOMPARE(cache.endWrite(key, version(1, true)), QList{key});
        cache.apply({version(2)});
        QCOMPARE(heldVersion(cache), -1);
        cache.apply({version(3, true), version(4)});
        QCOMPARE(heldVersion(cache), 4);
    }

    void aListReplacesOnlyItsOwnNamespace()
    {
        ObjectCache cache;
        cache.replace({}, {version(1).object});
        QCOMPARE(cache.replace("other", {}), QList<ObjectId>());
        QCOMPARE(cache.replace("ns", {version(1).object}), QList<ObjectId>());
        QCOMPARE(cache.replace("ns", {}), QList{key});
    }
};

QTEST_GUILESS_MAIN(TestObjectCache)
#include "tst_objectcache.moc"
