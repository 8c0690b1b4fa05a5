#include "controllers/kustomizations/cel/cel.h"
#include "tests/support/mutation.h"
#include "tests/support/testing.h"

namespace {

QString outcomeOf(const QString &expression)
{
    static const QJsonObject variables =
        yaml("self: {metadata: {name: app, labels: {app/version: v2}}}\n"
             "dep:\n"
             "  metadata: {name: db, generation: 3, labels: {app/version: v2, tier: data}}\n"
             "  status: {observedGeneration: 3, conditions: [{type: Ready, status: 'True'}, {type: Healthy, status: "
             "'False'}]}");
    const Cel::Verdict verdict = Cel::test(expression, variables);
    return QStringList{"true", "false", "undecided", "invalid", "not evaluated"}.at(std::to_underlying(verdict.kind));
}

/// A random condition, with the value that it must have.
std::pair<QString, bool> randomCondition(QRandomGenerator &random, int depth)
{
    const int a = random.bounded(-3, 4);
    const int b = random.bounded(-3, 4);
    if (depth == 0)
        return random.bounded(2) == 0 ? std::pair(u"%1 < %2"_s.arg(a).arg(b), a < b)
                                      : std::pair(u"%1 in [1, %2]"_s.arg(a).arg(b), a == 1 || a == b);
    const auto [left, isLeft] = randomCondition(random, depth - 1);
    const auto [right, isRight] = randomCondition(random, depth - 1);
    switch (random.bounded(4)) {
    case 0:
        return {u"(%1 || %2 && %3 >= %4)"_s.arg(left, right).arg(a).arg(b), isLeft || (isRight && a >= b)};
    case 1:
        return {u"!(%1)"_s.arg(left), !isLeft};
    case 2:
        return {u"(%1 ? %2 : false)"_s.arg(left, right), isLeft && isRight};
    default:
        return {u"[%1, %2].all(x, x)"_s.arg(left, right), isLeft && isRight};
    }
}

} // namespace

class TestCel : public QObject
{
    Q_OBJECT

private slots:
    void evaluatesTheFormsThatFluxUsersWrite_data()
    {
        QTest::addColumn<QString>("outcome");
        const QList<std::pair<const char *, QString>> cases{
            {"true", "true"},
            {"dep.metadata.labels['app/version'] == self.metadata.labels[\"app/version\"]", "true"},
            {"dep.status.conditions.filter(e, e.type == 'Ready').all(e, e.status == 'True')", "true"},
            {"dep.status.conditions.all(e, e.status == 'True')", "false"},
            {"dep.status.conditions.exists(e, e.type == 'Healthy' && e.status != 'True')", "true"},
            {"dep.status.conditions.exists_one(e, has(e.type))", "false"},
            {"dep.status.conditions.map(e, e.type) == ['Ready', 'Healthy']", "true"},
            {"dep.metadata.generation == dep.status.observedGeneration // current\n", "true"},
            {"dep.status.conditions[1].type in ['Healthy', 'Stalled']", "true"},
            {"'tier' in dep.metadata.labels && !('tier' in self.metadata.labels)", "true"},
            {"has(dep.status) && !has(self.status)", "true"},
            {"size(dep.status.conditions) == 2 && dep.metadata.name.size() <= 2.0 && size('é') == 1", "true"},
            {"dep.metadata.generation - 1 > 2", "false"},
            {"'a' < 'b' && 'a' + 'b' == 'ab' && 'it\\'s'.endsWith(\"'s\")", "true"},
            {"dep.metadata.labels.all(key, key.startsWith('app') || key.contains('ie'))", "true"},
            {"[].all(e, false) && ![].exists(e, true)", "true"},
            {"[1].all(dep, dep == 1) && dep.metadata.name == 'db'", "true"},
            {"self.status.ready || true", "true"},
            {"self.status.ready && false", "false"},
            {"self.status.ready && true", "undecided"},
            {"self.status.ready != 1", "undecided"},
            {"has(self.status.ready)", "undecided"},
            {"dep.status.conditions[2].type == 'Ready'", "undecided"},
            {"dep.metadata.name > 1", "undecided"},
            {"dep.metadata.name", "invalid"},
            {"dep.metadata.name ==", "invalid"},
            {"dep.metadata.name = 'db'", "invalid"},
            {"'open", "invalid"},
            {"true || other.name == 'db'", "invalid"},
            {"has(dep)", "invalid"},
            {"", "invalid"},
            {"true || dep.metadata.name.matches('d.*')", "not evaluated"},
            {"timestamp(dep.status.time) < timestamp('2030-01-01T00:00:00Z')", "not evaluated"},
            {"sets.contains([1], [1])", "not evaluated"},
            {"dep.?status.hasValue()", "not evaluated"},
            {"2 * 2 == 4", "not evaluated"},
            {"{'a': true}.a", "not evaluated"},
            {"r'a' == 'a'", "not evaluated"},
        };
        for (const auto &[expression, outcome] : cases)
            QTest::newRow(expression) << outcome;
    }

    void evaluatesTheFormsThatFluxUsersWrite()
    {
        QFETCH(const QString, outcome);
        QCOMPARE(outcomeOf(QTest::currentDataTag()), outcome);
    }

    void lengthNestingAndWorkAreBounded()
    {
        QCOMPARE(outcomeOf(QString("true || ").repeated(600) + "true"), "not evaluated");
        QCOMPARE(outcomeOf(QString("(").repeated(1000) + "true" + QString(")").repeated(1000)), "not evaluated");
        QCOMPARE(outcomeOf(QString("!").repeated(3990) + "true"), "true");
        QCOMPARE(outcomeOf(QString("-").repeated(3989) + "1 == -1"), "true");
        QCOMPARE(outcomeOf(QString("1+").repeated(1990) + "0 == 1990"), "true");
        QCOMPARE(outcomeOf("true || " + QString("[1,2,3,4,5,6,7,8].all(x, ").repeated(20) + "true"
                           + QString(")").repeated(20)),
                 "not evaluated");
    }

    void generatedConditionsHaveTheValueTheyWereBuiltWith()
    {
        QRandomGenerator random(5);
        for (int i = 0; i < 1000; ++i) {
            const auto [text, value] = randomCondition(random, 3);
            QCOMPARE(text + outcomeOf(text), text + (value ? "true" : "false"));
            const QString damaged = mutated(text.toUtf8(), random);
            QCOMPARE_NE(outcomeOf("false && (" + damaged + "\n) && false"), "undecided");
        }
    }
};

QTEST_GUILESS_MAIN(TestCel)
#include "tst_cel.moc"
