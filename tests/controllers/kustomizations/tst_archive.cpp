#include "controllers/kustomizations/fetch/archive.h"
#include "tests/support/fluxrepository.h"
#include "tests/support/mutation.h"

#include <QCryptographicHash>

/// Archives that GNU tar has made.
class TestArchive : public QObject
{
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;

    QByteArray shell(const QString &script, const QByteArray &input = {})
    {
        const Finished finished = runToEnd("sh", {"-ec", script}, m_folder->path(), input);
        if (finished.status != 0)
            qFatal() << script << finished.err;
        return finished.out;
    }

    static QString digestOf(const QByteArray &bytes)
    {
        return "sha256:" + QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex();
    }

    static Result<Flux::SourceTree> unpacked(const QByteArray &archive)
    {
        return Flux::unpack(archive, digestOf(archive), 1);
    }

private slots:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void theDigestIsCheckedFirst()
    {
        const QByteArray archive = shell("echo a >a; tar cz a");
        VERIFY_CONTAINS(errorText(Flux::unpack(archive, digestOf("other"), 1)), "does not match its digest");
        VERIFY_CONTAINS(errorText(Flux::unpack(archive, {}, 1)), "has no SHA-2 digest");
        VERIFY_OK(Flux::unpack(archive, digestOf(archive).section(':', 1), 1));
        const QByteArray longer = QCryptographicHash::hash(archive, QCryptographicHash::Sha512).toHex();
        VERIFY_OK(Flux::unpack(archive, "sha512:" + longer, 1));
    }

    void aBadArchiveIsRefusedWhole_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("fault");
        const QString outside = "which is not a path inside it";
        QTest::newRow("parent") << "tar czP --transform 's|^x|../x|' a x" << outside;
        QTest::newRow("parent within") << "tar czP --transform 's|^x|b/../x|' a x" << outside;
        QTest::newRow("absolute") << "tar czP --transform 's|^x|/x|' a x" << outside;
        QTest::newRow("backslash") << R"(mv x 'b\x'; tar cz .)" << outside;
        QTest::newRow("long name that escapes")
            << "tar czP --format pax --transform 's|^x|" + QString(120, 'b') + "/../../x|' a x" << outside;
        QTest::newRow("hard link") << "ln a b; tar cz a b" << "a hard link or a special file";
        QTest::newRow("pipe") << "mkfifo b; tar cz a b" << "a hard link or a special file";
        QTest::newRow("file under a file") << "tar cz --transform 's|^x|a/x|' a x" << "among both files and folders";
        QTest::newRow("too large") << "head -c 2M /dev/zero >b; tar cz b" << "unpacks to more than 1 MiB";
        QTest::newRow("cut short") << "seq 50000 >b; tar cz a b | head -c 9000" << "damaged or cut short";
        QTest::newRow("wrong CRC") << R"(tar c a | gzip | head -c -8; printf 'XXXX\0\50\0\0')"
                                   << "damaged or cut short";
        QTest::newRow("no end") << "tar c a x | head -c 1024 | gzip" << "damaged or cut short";
        QTest::newRow("not compressed") << "tar c a" << "is not gzip";
    }

    void aBadArchiveIsRefusedWhole()
    {
        QFETCH(QString, script);
        QFETCH(QString, fault);
        VERIFY_CONTAINS(errorText(unpacked(shell("echo a >a; echo x >x; " + script))), fault);
    }

    void paddingAfterTheEndIsIgnored() { VERIFY_OK(unpacked(shell("echo a >a; tar cz a") + QByteArray(20'000, 0))); }

    void aSymbolicLinkIsSkipped()
    {
        const auto tree = unpacked(shell("echo a >a; ln -s /etc/passwd link; tar cz ."));
        VERIFY_OK(tree);
        QCOMPARE(tree->files().keys(), {"a"});
    }

    void anyTreeComesBackInEveryFormat()
    {
        const QStringList names{"apps", "my café", "x.yaml", QString(60, 'n'), "✓", "a=b", "-"};
        QRandomGenerator random(7);
        for (int round = 0; round < 20; ++round) {
            init();
            QMap<QString, QByteArray> files;
            for (int count = random.bounded(1, 12); count > 0; --count) {
                QString path;
                for (int depth = random.bounded(3); depth > 0; --depth)
                    path += names.at(random.bounded(names.size())) + '/';
                path += QString::number(count) + names.at(random.bounded(names.size()));
                files.insert(path, randomText(random).toUtf8().repeated(random.bounded(300)));
                writeFile(m_folder->filePath(path), files[path]);
            }
            for (const char *format : {"pax", "gnu", "ustar"}) {
                const auto tree = unpacked(shell(u"tar cz --format %1 ."_s.arg(format)));
                VERIFY_OK(tree);
                QMap<QString, QByteArray> found;
                for (const auto &[path, file] : tree->files().asKeyValueRange())
                    found.insert(path, file->bytes().value());
                QCOMPARE(found, files);
            }
        }
    }

    void aMutatedArchiveNeverGivesAPathOutsideIt()
    {
        writeFile(m_folder->filePath("é/" + QString(110, 'n')), "text");
        const QByteArray tar = shell("tar c --format pax --blocking-factor 1 --mtime @0 .");
        QRandomGenerator random(11);
        int refusals = 0;
        for (int round = 0; round < 200; ++round) {
            const auto tree = unpacked(shell("gzip", mutated(tar, random)));
            refusals += tree ? 0 : 1;
            for (const QString &path : tree ? tree->files().keys() : QStringList())
                QVERIFY2(!path.startsWith('/') && !path.split('/').contains(".."), qPrintable(path));
        }
        QVERIFY(refusals > 0 && refusals < 200);
    }
};

QTEST_GUILESS_MAIN(TestArchive)
#include "tst_archive.moc"
