#include "core/yaml/reader.h"
#include "core/yaml/writer.h"
#include "tests/support/mutation.h"
#include "tests/support/testing.h"

class TestYaml : public QObject
{
    Q_OBJECT

    static QString errorOf(const QByteArray &text) { return errorText(Yaml::read(text)); }

private slots:
    void typesScalarsAsKubernetesDoes_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QJsonValue>("expected");
        const QList<std::pair<QString, QJsonValue>> cases{
            {"3", 3},
            {"'3'", "3"},
            {"\"true\"", "true"},
            {"yes", true},
            {"Off", false},
            {"n", false},
            {"~", QJsonValue::Null},
            {"", QJsonValue::Null},
            {"010", 8},
            {"08", 8},
            {"0x1F", 31},
            {"0o17", 15},
            {"-0b11", -3},
            {"1_000", 1000},
            {"1.10", 1.1},
            {"1e3", 1000},
            {"2024-01-02", "2024-01-02"},
            {"1:30", "1:30"},
            {"v3", "v3"},
            {"!!str 3", "3"},
            {"!!binary aGk=", "hi"},
            {"1.2.3", "1.2.3"},
            {"9007199254740993", qint64(9007199254740993)},
        };
        for (const auto &[text, expected] : cases)
            QTest::addRow("[%s]", qPrintable(text)) << text << expected;
    }

    void typesScalarsAsKubernetesDoes()
    {
        QFETCH(const QString, text);
        QFETCH(const QJsonValue, expected);
        QCOMPARE(yaml("value: " + text).value("value"), expected);
    }

    void mergeKeysYieldToOwnKeysAndToEarlierMaps()
    {
        const QJsonObject read = yaml("a: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2}\nc: {<<: [*a, *b], p: 3}");
        QCOMPARE(read["c"].toObject(), yaml("{p: 3, q: 1, r: 2}"));
    }

    void aQuotedMergeKeyIsAKeyLikeAnyOther()
    {
        QCOMPARE(yaml("'<<': {p: 1}"), QJsonObject({{"<<", QJsonObject{{"p", 1}}}}));
    }

    void aKeyMayBeEmpty() { QCOMPARE(yaml("{é: 1, '': 2, <<: {'': 3, ü: 4}}").keys(), QStringList({"", "é", "ü"})); }

    void aLineMayEndInAnyWay()
    {
        for (const char *ending : {"\n", "\r\n", "\r"}) {
            const auto documents = Yaml::read(QByteArray("# note\na: |\n  one\n  two\n").replace("\n", ending));
            QCOMPARE(documents.value().value(0).value["a"], "one\ntwo\n");
        }
    }

    void unicodeSeparatorsEndALineAndStayInItsValue_data()
    {
        // ¶ stands for the separator.
        QTest::addColumn<QString>("expected");
        QTest::newRow("a: 'x¶  y'") << "x¶y";
        QTest::newRow("a: &b !!str 'it''s ¶\n  ¶ y¶'") << "it's¶\n¶y¶";
        QTest::newRow("a: \"x\\t\n ¶ \\\"y\\¶  z\"") << "x\t¶\"yz";
        QTest::newRow("a: x ¶  y\n  z¶b: c") << "x¶y z";
        QTest::newRow("a: |\n  x¶¶   y\n  z¶b: c") << "x¶¶ y\nz¶";
        QTest::newRow("a: |+\n¶  x\n¶b: c") << "¶x\n¶";
        QTest::newRow("a: >-\n  x¶  y\n  z\n") << "x¶y z";
        QTest::newRow("\uFEFF# note¶a: 'x\n  y¶ z'") << "x y¶z";
    }

    void unicodeSeparatorsEndALineAndStayInItsValue()
    {
        QFETCH(const QString, expected);
        for (const QString separator : {"\u2028", "\u2029"})
            QCOMPARE(yaml(QString(QTest::currentDataTag()).replace("¶", separator)).value("a"),
                     QString(expected).replace("¶", separator));
    }

    void whatYamlTakesForALineBreakIsWrittenEscaped()
    {
        QCOMPARE(Yaml::write("a \u2028 b\u2029\xc2\x85"), R"("a \u2028 b\u2029\u0085")"
                                                          "\n");
    }

    void leavesOutEmptyDocuments()
    {
        const auto documents = Yaml::read("# comment\n---\n---\na: 1\n---\n# nothing\n---\nb: 2\n");
        VERIFY_OK(documents);
        QCOMPARE(documents->size(), 2);
        QCOMPARE(documents->last().lines.value("b"), 8);
    }

    void errorsNameTheLineAndQuoteNothing()
    {
        const QString error = errorOf("a: 1\nb: *hunter2\n");
        VERIFY_CONTAINS(error, "line 2");
        QVERIFY(!error.contains("hunter2"));
    }

    void refusesAQuoteThatIsNeverClosed()
    {
        for (const char *text : {"a: \"b\nc: 2\n", "a: 'b\n\n", "a: 'b\n  ", "a: 'b"})
            QVERIFY2(!Yaml::read(text), text);
        QCOMPARE(yaml("a: |+\n  b\n\n")["a"], "b\n\n");
    }

    void refusesANullKeyAsKubernetesDoes()
    {
        VERIFY_CONTAINS(errorOf("a: b\nnull: c"), "line 2: a key is missing or null");
        QCOMPARE(errorOf("'null': c"), QString());
    }

    void refusesAnAliasBomb()
    {
        QByteArray bomb = "a0: &a0 [x, x]\n";
        for (int level = 1; level < 60; ++level)
            bomb += u"a%1: &a%1 [*a%2, *a%2]\n"_s.arg(level).arg(level - 1).toUtf8();
        VERIFY_CONTAINS(errorOf(bomb), "counting aliases");
    }

    void refusesWhatWouldNeverEnd()
    {
        VERIFY_CONTAINS(errorOf(QByteArray(300, '[') + QByteArray(300, ']')), "levels deep");
        VERIFY_CONTAINS(errorOf("&a [*a]"), "contains it");
        VERIFY_CONTAINS(errorOf(","), "line 1");
    }

    void writesAsKubectlDoes()
    {
        const QString text = "list:\n- a: \"3\"\n  b: []\n- plain text\nscript: |\n  one\n  two\nz:\n  empty: \"\"\n";
        QCOMPARE(Yaml::write(yaml(text)), text);
    }

    void whatIsWrittenReadsBackTheSame()
    {
        for (quint32 seed = 0; seed < 2000; ++seed) {
            QRandomGenerator random(seed);
            const QJsonObject value{{"root", randomJson(random, 3)}};
            for (const Yaml::Quoting quoting : {Yaml::Quoting::Cautious, Yaml::Quoting::AsGo}) {
                const QString text = Yaml::write(value, quoting);
                const auto read = Yaml::read(text.toUtf8());
                QVERIFY2(read && read->value(0).value == value,
                         qPrintable(u"seed %1:\n%2"_s.arg(QString::number(seed), text)));
            }
        }
    }

    void damagedInputIsReadOrRefusedWithItsLine()
    {
        const QByteArray sample =
            "a: &x {b: [1, 'two', \"3\"]}\n---\n- ? k\n  : |\n    text\n- <<: &y {c: !!str d}\n- *y\n"
            "- 'a\u2028  b'\n- \"a\\\u2028\u2028  b\"\n- >\n  a\u2029  b\n";
        for (quint32 seed = 0; seed < 3000; ++seed) {
            QRandomGenerator random(seed);
            const QString error = errorOf(mutated(sample, random));
            QVERIFY2(error.isEmpty() || error.startsWith("line "), qPrintable(error));
        }
    }
};

QTEST_GUILESS_MAIN(TestYaml)
#include "tst_yaml.moc"
