#include "controllers/kustomizations/postbuild/expansion.h"

#include "controllers/kustomizations/source/glob.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

constexpr int maxDepth = 100;
constexpr qsizetype maxLength = qsizetype(32) << 20;

const QString badSubstitution = u"bad substitution"_s;
const QString badArgument = u"unable to parse substitution within function"_s;
const QString tooLong = u"the result would be longer than 32 Mi characters"_s;

/// Letter by letter, as Go does it: "ß" does not become "SS".
QString recased(QString value, QStringView operation)
{
    if (operation.front() != operation.back())
        return value;
    const qsizetype count = operation.size() == 1 ? std::min<qsizetype>(value.size(), 1) : value.size();
    for (qsizetype i = 0; i < count; ++i)
        value[i] = operation.front() == u'^' ? value[i].toUpper() : value[i].toLower();
    return value;
}

QString reversed(const QString &text)
{
    std::u32string characters = text.toStdU32String();
    std::ranges::reverse(characters);
    return QString::fromStdU32String(characters);
}

QString withoutPrefix(const QString &value, const QString &pattern, bool longest)
{
    QList<qsizetype> lengths = Glob(pattern).matchingPrefixes(value);
    lengths.removeAll(0);
    return lengths.isEmpty() ? value : value.sliced(longest ? lengths.last() : lengths.first());
}

std::optional<qsizetype> integerIn(const QString &text)
{
    bool isInteger = false;
    const qsizetype number = text.toLongLong(&isInteger);
    return isInteger && text == text.trimmed() ? std::optional(number) : std::nullopt;
}

/// Reads and evaluates in one pass. After a fault it only winds down.
class Expander
{
public:
    Expander(const QString &text, const QMap<QString, QString> &variables, Strictness strictness)
        : m_rest(text)
        , m_variables(variables)
        , m_strictness(strictness)
    {
    }

    Result<Expansion> run()
    {
        QString text;
        while (!m_rest.isEmpty()) {
            const qsizetype dollar = m_rest.indexOf(u'$');
            text += take(dollar < 0 ? m_rest.size() : dollar);
            if (skip(u"${"))
                text += expansion();
            else if (skip(u"$$") || skip(u"$"))
                text += u'$';
            if (text.size() > maxLength)
                refuse(tooLong);
        }
        if (m_fault)
            return std::unexpected(*m_fault);
        return Expansion{text, m_uses};
    }

private:
    QStringView take(qsizetype length) { return std::exchange(m_rest, m_rest.sliced(length)).first(length); }

    bool skip(QStringView token) { return m_rest.startsWith(token) && !take(token.size()).isEmpty(); }

    /// Up to \a most of the characters in \a choices.
    QStringView takeRun(QStringView choices, qsizetype most = maxLength)
    {
        qsizetype length = 0;
        while (length < std::min(most, m_rest.size()) && choices.contains(m_rest[length]))
            ++length;
        return take(length);
    }

    /// For a limit of ours, which Flux does not have.
    QString refuse(const QString &message) { return fail(message, Error::Kind::Refused); }

    QString fail(const QString &message, Error::Kind kind = Error::Kind::Failed)
    {
        if (!m_fault)
            m_fault = Error{.kind = kind, .message = message, .excerpt = m_opening};
        m_rest = {};
        return {};
    }

    /// Follows a "${", and takes its closing brace.
    QString expansion()
    {
        const bool wantsLength = skip(u"#");
        const auto isNotInName = [](QChar next) { return !next.isLetter() && !next.isDigit() && next != u'_'; };
        const QString name = take(std::ranges::find_if(m_rest, isNotInName) - m_rest.begin()).toString();
        m_opening = u"${"_s + (wantsLength ? u"#"_s : QString()) + name + m_rest.left(1).trimmed().toString();
        if (name.isEmpty())
            return fail(wantsLength ? badSubstitution : u"unable to parse variable name"_s);
        if (++m_depth > maxDepth)
            return refuse(u"expansions are nested more than %1 deep"_s.arg(maxDepth));

        const QString value = m_variables.value(name);
        const bool isBare = !wantsLength && m_rest.startsWith(u'}');
        const bool hasDefault =
            !wantsLength && (skip(u"=") || skip(u":=") || skip(u":-") || skip(u":+") || skip(u":?"));
        const bool mustBeSet =
            m_strictness == Strictness::Bare ? isBare : m_strictness != Strictness::None && !hasDefault;
        if (mustBeSet && !m_variables.contains(name))
            return fail(u"variable not set (strict mode): \"%1\""_s.arg(name));
        const auto lack = hasDefault ? Expansion::Outcome::Default : Expansion::Outcome::Nothing;
        if (m_unusedDefaults == 0)
            m_uses[name] = value.isEmpty() ? std::max(m_uses.value(name), lack) : Expansion::Outcome::Value;

        QString result = value;
        if (wantsLength)
            result = QString::number(value.toUtf8().size());
        else if (hasDefault)
            result = defaulted(value);
        else if (!isBare)
            result = operated(value);
        --m_depth;
        return skip(u"}") ? result : fail(badSubstitution);
    }

    /// Text up to one of \a ends, or else exactly one nested expansion.
    QString argument(QStringView ends, bool hasEscapes = false)
    {
        if (skip(u"${"))
            return expansion();
        QString text;
        while (!m_rest.isEmpty() && !m_rest.startsWith(u"${") && !ends.contains(m_rest.front())) {
            const bool isEscape = m_rest.startsWith(u"$$") || m_rest.startsWith(u"\\/") || m_rest.startsWith(u"\\\\");
            text += take(hasEscapes && isEscape ? 2 : 1).back();
        }
        return text.isEmpty() ? fail(badArgument) : text;
    }

    QString defaulted(const QString &value)
    {
        const int unused = value.isEmpty() ? 0 : 1;
        m_unusedDefaults += unused;
        QString fallback;
        while (!m_fault && !m_rest.startsWith(u'}'))
            fallback += fallback.size() > maxLength ? refuse(tooLong) : argument(u"}");
        m_unusedDefaults -= unused;
        return value.isEmpty() ? fallback : value;
    }

    QString operated(const QString &value)
    {
        if (skip(u":"))
            return substring(value);
        if (skip(u"/"))
            return replaced(value);
        if (const QStringView operation = takeRun(u"^,", 2); !operation.isEmpty())
            return recased(value, operation);
        if (const qsizetype hashes = takeRun(u"#", 2).size(); hashes > 0)
            return withoutPrefix(value, argument(u"}"), hashes == 2);
        if (const qsizetype percents = takeRun(u"%", 2).size(); percents > 0)
            return reversed(withoutPrefix(reversed(value), reversed(argument(u"}")), percents == 2));
        return fail(u"missing closing brace"_s);
    }

    QString substring(const QString &value)
    {
        const QByteArray bytes = value.toUtf8();
        const std::optional<qsizetype> offset = integerIn(argument(u":}"));
        const std::optional<qsizetype> length = takeRun(u":").isEmpty() ? bytes.size() : integerIn(argument(u"}"));
        if (!offset || !length)
            return value;
        if (*length < 0)
            return fail(u"a substring's length is negative, which crashes Flux"_s);
        const qsizetype start = std::clamp<qsizetype>(*offset < 0 ? bytes.size() + *offset : *offset, 0, bytes.size());
        return QString::fromUtf8(bytes.mid(start, *length));
    }

    QString replaced(QString value)
    {
        const QStringView mode = takeRun(u"/#%", 1);
        const QString pattern = argument(u"/", true);
        if (takeRun(u"/").isEmpty())
            return fail(badSubstitution);
        const bool deletes = m_rest.startsWith(u'}');
        const QString replacement = deletes ? QString() : argument(u"}", true);
        if (mode == u"/")
            return value.count(pattern) * replacement.size() > maxLength ? refuse(tooLong)
                                                                         : value.replace(pattern, replacement);

        const qsizetype at = mode == u"%" ? value.lastIndexOf(pattern) : value.indexOf(pattern);
        const bool isAnchored = mode == u"#" ? value.startsWith(pattern) : value.endsWith(pattern);
        const bool applies = mode.isEmpty() ? at >= 0 : isAnchored && !deletes;
        return applies ? value.replace(at, pattern.size(), replacement) : value;
    }

    QStringView m_rest;
    const QMap<QString, QString> &m_variables;
    Strictness m_strictness;
    int m_depth = 0;
    int m_unusedDefaults = 0; ///< A variable inside one of them counts as no use.
    QString m_opening;
    QMap<QString, Expansion::Outcome> m_uses;
    std::optional<Error> m_fault;
};

} // namespace

Result<Expansion> expand(const QString &text, const QMap<QString, QString> &variables, Strictness strictness)
{
    return Expander(text, variables, strictness).run();
}

QStringList variablesNamedIn(const QString &text)
{
    static const QRegularExpression opening(uR"((?<!\$)(?:\$\$)*+\$\{#?([A-Za-z_]\w*+)(?=[}:=^,#%/]))"_s);
    QStringList names;
    for (const QRegularExpressionMatch &match : opening.globalMatch(text))
        names.append(match.captured(1));
    names.removeDuplicates();
    return names;
}

} // namespace Pilothouse::Flux
