#include "core/changes/draft.h"
#include "core/containers/logline.h"
#include "core/kube/kinds/usage.h"
#include "core/runtime/writing/reversal.h"
#include "core/yaml/writer.h"
#include "tests/support/mutation.h"
#include "tests/support/testing.h"

/// What is made of text that people type and containers print.
class TestDraft : public QObject
{
    Q_OBJECT

    static QJsonObject objectWith(const QJsonValue &spec)
    {
        QJsonObject object = yaml("{apiVersion: a.example/v1, kind: A, metadata: {name: a, uid: u}}");
        object["spec"] = spec;
        return object;
    }

    /// The spec that is written, as YAML; or why none is.
    static QString edited(const QString &spec, const QString &shownAfterwards)
    {
        const QJsonObject object = objectWith(yaml(spec));
        const Changes::Draft draft(object, {{}, {"first-marker", "second-marker"}});
        const Result<Plan> plan =
            draft.changeTo(Yaml::write(objectWith(yaml(shownAfterwards)))).and_then([&](const auto &change) {
                return change(object);
            });
        return plan
                   ? QJsonDocument(
                         plan->steps().value(0, {.target = {}, .reason = {}, .after = object}).after["spec"].toObject())
                         .toJson(QJsonDocument::Compact)
                   : plan.error().message;
    }

private slots:
    void aMaskedValueFollowsItsItemOrTheEditIsRefused()
    {
        const QString named = "env: [{name: A, value: first-marker}, {name: B, value: second-marker}]";
        QCOMPARE(edited(named, "env: [{name: M, value: m}, {name: B, value: '***'}]"),
                 R"({"env":[{"name":"M","value":"m"},{"name":"B","value":"second-marker"}]})");
        VERIFY_CONTAINS(edited(named, "env: [{name: C, value: '***'}, {name: B, value: '***'}]"),
                        "spec.env.0.value would be written with ***");
        const QString bare = "args: [first-marker, second-marker]";
        QCOMPARE(edited(bare, "args: [new, '***', '***']"), R"({"args":["new","first-marker","second-marker"]})");
        VERIFY_CONTAINS(edited(bare, "args: ['***']"), "would be written with ***");
        VERIFY_CONTAINS(edited("args: [-a, first-marker, -b, second-marker]", "args: [-b, '***', -a, '***']"),
                        "would be written with ***");
        VERIFY_CONTAINS(edited("url: a/first-marker", "url: b/***"), "spec.url would be written with ***");
    }

    void anEditThatChangesNothingWritesNothingAndAnyOtherIsUndone()
    {
        QRandomGenerator random(17);
        for (int round = 0; round < 500; ++round) {
            const QJsonObject object =
                objectWith(QJsonObject{{"a", randomJson(random, 3, false)}, {"password", "a-marker"}});
            const Changes::Draft draft(object, {});
            QVERIFY(!draft.text().contains("a-marker"));
            QVERIFY(draft.changeTo(draft.text()).value()(object).value().isEmpty());

            const auto change = draft.changeTo(mutated(draft.text().toUtf8(), random));
            const Plan plan = change ? (*change)(object).value() : Plan();
            for (const Step &step : plan.steps()) {
                QVERIFY(!QJsonDocument(step.after).toJson().contains("\"***\""));
                const Plan undoing = Reversal::of(step, step.after).plan(step.after).value();
                QCOMPARE(fieldAt(undoing.steps().value(0).after, {"spec", "password"}), "a-marker");
            }
        }
    }

    void whatIsSecretOnlyByItsNeighboursIsNotFitForTheJournal()
    {
        Step step{.target = {{"example.com", "Object"}, "a", "b"}, .reason = {}};
        step.before = yaml("spec: {size: 1, manifest: {apiVersion: v1, kind: Secret, stringData: {dsn: old}}}");
        step.after = step.before;
        setField(step.after, {"spec", "size"}, 2);
        QVERIFY(Reversal::of(step, step.after).isFitForDisk);
        setField(step.after, {"spec", "manifest", "stringData", "dsn"}, "new");
        QVERIFY(!Reversal::of(step, step.after).isFitForDisk);
    }

    void noLineOfALogShowsASecretOrAControlCharacter()
    {
        QRandomGenerator random(17);
        const Secrecy secrecy{{}, {"a-log-marker7"}};
        const QByteArrayList samples{
            R"(2026-01-01T00:00:00.000000001Z {"msg":"a-log-marker7","inner":{"a":["a-log-marker7"]},"level":"warn"})",
            "2026-01-01T00:00:00.000000001Z \x1b[1mE0101 a-log-\x1b[0mmarker7\x07"};
        QCOMPARE(LogLine::parse(samples.first(), secrecy).text, R"(WARN *** inner={"a":["***"]})");
        QCOMPARE(LogLine::parse(samples.last(), secrecy).level, LogLine::Level::Error);
        for (int round = 0; round < 3000; ++round) {
            const QString text = LogLine::parse(mutated(samples.at(round % 2), random), secrecy).text;
            QVERIFY2(!text.contains("a-log-marker7") && !text.contains(QRegularExpression("[\\x00-\\x08\\x0a-\\x1f]")),
                     qPrintable(text));
        }
        QVERIFY(!LogLine::parse(QByteArray(LogLine::maxLength - 6, 'x') + " a-log-marker7", secrecy)
                     .text.contains("a-log"));
    }

    void linesOfSeveralPodsAreMergedByTheirTimes()
    {
        const QDateTime start = Clock::system().now();
        LogBuffer buffer;
        QVERIFY(buffer.add({{start, "a"}, {start + 10s, "c"}}));
        QVERIFY(!buffer.add({{start + 5s, "b"}}));
        QCOMPARE(buffer.lines().at(1).text, "b");
        buffer.add(QList<LogLine>(3000, {start + 10s, QString(LogLine::maxLength, 'x')}));
        QCOMPARE(buffer.lines().size(), LogBuffer::maxCharacters / LogLine::maxLength);
    }

    void quantitiesAreRead()
    {
        const QMap<QString, double> cases{{"250m", 0.25}, {"2", 2},    {"1500000n", 0.0015},
                                          {"3Ki", 3072},  {"1G", 1e9}, {"1e3", 1000},
                                          {"", 0},        {"i", 0}};
        for (const auto &[text, value] : cases.asKeyValueRange())
            QCOMPARE(quantityOf(text), value);
    }
};

QTEST_APPLESS_MAIN(TestDraft)
#include "tst_draft.moc"
