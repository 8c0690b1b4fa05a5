#include "controllers/kustomizations/postbuild/expansion.h"
#include "tests/support/fluxrepository.h"
#include "tests/support/mutation.h"

#include <QStandardPaths>

using namespace Flux;

namespace {

const TextMap variables{{"A", "hello"},        {"E", ""},     {"M", "Hello World"}, {"N", "2"},
                        {"P", "a/b/c.tar.gz"}, {"R", "${A}"}, {"W", "héé"}};

QString expanded(const QString &text, Strictness strictness = Strictness::None)
{
    const auto expansion = expand(text, variables, strictness);
    return expansion ? expansion->text : "error: " + expansion.error().message;
}

Finished fluxEnvsubst(const QString &text)
{
    QStringList arguments{"-i"};
    for (const auto &[name, value] : variables.asKeyValueRange())
        arguments.append(name + "=" + value);
    return runToEnd("env", arguments << QStandardPaths::findExecutable("flux") << "envsubst", {}, text.toUtf8());
}

QString randomExpansion(QRandomGenerator &random, int depth)
{
    const auto oneOf = [&random](const QString &choices) {
        const QStringList all = choices.split('|');
        return all.at(random.bounded(all.size()));
    };
    QString text = "${" + oneOf("A|A|E|M|N|P|P|U|#A") + oneOf("||:|:|:=|:-|=|:+|^|,,|^,|#|##|%|%%|/|/|//|/#|/%");
    for (int pieces = random.bounded(4); pieces > 0; --pieces) {
        const bool nests = depth > 0 && random.bounded(6) == 0;
        text +=
            nests ? randomExpansion(random, depth - 1) : oneOf("l|h|o|1|3|*|?|/|/|:|.|[a-h]|[^x]|[|\\/|\\\\|$$|$| ");
    }
    return text + "}";
}

} // namespace

class TestExpansion : public QObject
{
    Q_OBJECT

private slots:
    void givesWhatFluxGives_data()
    {
        QTest::addColumn<QString>("output");
        const QList<std::pair<const char *, QString>> cases{
            {"${A}", "hello"},
            {"$A $(A) $1", "$A $(A) $1"},
            {"[${U}]", "[]"},
            {"${R}", "${A}"},
            {"$${A}", "${A}"},
            {"$$${A}", "$hello"},
            {"$$$${A}", "$${A}"},
            {"a$$b", "a$b"},
            {"\\${A}", "\\hello"},
            {"[${1}]", "[]"},
            {"${U:=d} ${U:-d} ${U=d}", "d d d"},
            {"${E:=d} ${E=d}", "d d"},
            {"${U:=d}[${U}]", "d[]"},
            {"${A:+x} ${U:+x}", "hello x"},
            {"${U:?msg}", "msg"},
            {"${U:=${A}-x}", "hello-x"},
            {"${U:=${V:=z}}", "z"},
            {"${U:=a$$b}", "a$$b"},
            {"${U:=$${A}}", "$hello"},
            {"${U:={a}b}", "{ab}"},
            {"${#A} ${#W} ${#U}", "5 5 0"},
            {"${A^} ${A^^} ${W^^}", "Hello HELLO HÉÉ"},
            {"${M,}/${M,,}", "hello World/hello world"},
            {"${A:1} ${A:1:3} [${A:9}]", "ello ell []"},
            {"${A:-2} ${A: -2} ${A:x}", "hello hello hello"},
            {"${A:${N}} ${A:${U:=-2}}", "llo lo"},
            {"${P#*/} ${P##*/}", "b/c.tar.gz c.tar.gz"},
            {"${P%.*} ${P%%.*}", "a/b/c.tar a/b/c"},
            {"${A#*} ${A#h?} ${A#[a-h]}", "ello llo ello"},
            {"${A%[n-p]}", "hello"},
            {"${A/l/L} ${A//l/L} ${A//l/}", "heLlo heLLo heo"},
            {"${A/#he/X} ${A/%lo/X}", "Xllo helX"},
            {"${A/#he/} ${A/l*/X}", "hello hello"},
            {"${P//\\//-}", "a-b-c.tar.gz"},
            {"${U-d}", "error: missing closing brace"},
            {"${A[@]}", "error: missing closing brace"},
            {"${a.b}", "error: missing closing brace"},
            {"${A", "error: missing closing brace"},
            {"${}", "error: unable to parse variable name"},
            {"${{ x }}", "error: unable to parse variable name"},
            {"${A/l}", "error: bad substitution"},
            {"${A#h${N}}", "error: bad substitution"},
            {"${A:}", "error: unable to parse substitution within function"},
            {"${U:=x", "error: unable to parse substitution within function"},
        };
        for (const auto &[input, output] : cases)
            QTest::newRow(input) << output;
    }

    void givesWhatFluxGives()
    {
        QFETCH(const QString, output);
        QCOMPARE(expanded(QTest::currentDataTag()), output);
    }

    void aNegativeLengthIsAnErrorAndNotACrash() { VERIFY_CONTAINS(expanded("${A:1:-1}"), "length is negative"); }

    void strictModeRefusesOnlyBareVariablesUntilFlux29()
    {
        const QString refusal = "error: variable not set (strict mode): \"U\"";
        QCOMPARE(expanded("${U}", Strictness::Bare), refusal);
        QCOMPARE(expanded("${A:=${U}}", Strictness::Bare), refusal);
        QCOMPARE(expanded("${U:=d}[${U^^}][${E}]", Strictness::Bare), "d[][]");
        QCOMPARE(expanded("${U^^}", Strictness::AllButDefaults), refusal);
        QCOMPARE(expanded("${U:=d}", Strictness::AllButDefaults), "d");
    }

    void saysWhatBecameOfEachVariable()
    {
        using enum Expansion::Outcome;
        const auto expansion = expand("${A:=${SPARE}} ${D:=x} ${U:=x} ${U} ${E}", variables, Strictness::None);
        const QMap<QString, Expansion::Outcome> expected{{"A", Value}, {"D", Default}, {"U", Nothing}, {"E", Nothing}};
        QVERIFY(expansion->uses == expected);
        QCOMPARE(variablesNamedIn("${A} $${B} $$${C:=x} ${D[@]} ${{ e }}"), QStringList({"A", "C"}));
    }

    void nestingAndGrowthAreBounded()
    {
        VERIFY_CONTAINS(expanded(QString("${U:=").repeated(100'000)), "nested more than 100 deep");
        VERIFY_CONTAINS(expanded(QString("${A//l/").repeated(60) + "x" + QString("}").repeated(60)),
                        "longer than 32 Mi");
    }

    void generatedExpansionsAgreeWithFluxEnvsubst()
    {
        QRandomGenerator random(3);
        QStringList valid;
        QStringList invalid;
        for (int i = 0; i < 3000; ++i) {
            const QString text = randomExpansion(random, 2);
            (expanded(text).startsWith("error: ") ? invalid : valid).append(text);
        }
        QCOMPARE_GT(valid.size(), 800);
        const Finished flux = fluxEnvsubst(valid.join('\n'));
        QCOMPARE(flux.err, "");
        const QStringList theirs = QString(flux.out).split('\n');
        for (qsizetype i = 0; i < valid.size(); ++i)
            QCOMPARE(valid[i] + " is " + expanded(valid[i]), valid[i] + " is " + theirs.value(i));
        for (const QString &text : invalid.first(40))
            VERIFY_CONTAINS(text + fluxEnvsubst(text).err, expanded(text).mid(7));
    }

    void textWithEveryDollarDoubledComesBackAsItWas()
    {
        QRandomGenerator random(4);
        for (int i = 0; i < 3000; ++i) {
            const QString text = mutated(randomExpansion(random, 3).toUtf8(), random);
            std::ignore = expanded(text);
            QCOMPARE(expanded(QString(text).replace("$", "$$")), text);
        }
    }
};

QTEST_GUILESS_MAIN(TestExpansion)
#include "tst_expansion.moc"
