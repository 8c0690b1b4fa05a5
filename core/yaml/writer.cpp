#include "core/yaml/writer.h"

#include "core/base/result.h"
#include "core/yaml/scalar.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace Pilothouse::Yaml {
namespace {

// yaml-cpp's emitter is no use here: it drops the quotes that keep '3' and 'yes' strings.

/// JSON lets these stand, but to YAML they are line breaks, or not allowed.
bool needsEscape(char16_t code)
{
    return (code >= 0x7f && code <= 0x9f) || code == 0x2028 || code == 0x2029 || code >= 0xfffe;
}

QString asJson(const QJsonValue &value)
{
    const QByteArray list = QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact);
    QString text;
    for (const QChar character : QString::fromUtf8(list.sliced(1, list.size() - 2))) {
        if (needsEscape(character.unicode()))
            text += u"\\u%1"_s.arg(static_cast<uint>(character.unicode()), 4, 16, QChar(u'0'));
        else
            text += character;
    }
    return text;
}

bool looksPlain(const QString &text)
{
    const auto mayStart = [](QChar character) {
        return character.unicode() < 0x80 && (character.isLetterOrNumber() || character == u'_' || character == u'/');
    };
    const auto mayFollow = [&mayStart](QChar character) {
        return mayStart(character) || QStringView(u"-.@=+,()'<>: ").contains(character);
    };
    return !text.isEmpty() && mayStart(text.front()) && std::ranges::all_of(text, mayFollow) && !text.endsWith(u':')
           && !text.endsWith(u' ') && !text.contains(u": ");
}

QString inlineText(const QString &text)
{
    return looksPlain(text) && staysText(text) ? text : asJson(text);
}

bool hasOnlyPrintables(const QString &text)
{
    static const QRegularExpression unprintable(uR"([^\n -~\x{a0}-\x{2027}\x{202a}-\x{fefe}\x{10000}-\x{10ffff}])"_s);
    return text.isValidUtf16() && !text.contains(unprintable);
}

QString inlineTextAsGo(const QString &text)
{
    static const QRegularExpression needsQuotes(
        uR"(\A(?:[#,\[\]{}&*!|>'"%@` ]|[-?:](?: |\z)|---|\.\.\.|<<\z)|: | #|[: ]\z)"_s);
    if (text.isEmpty() || text.contains(u'\n') || !hasOnlyPrintables(text) || !staysText(text))
        return asJson(text);
    return text.contains(needsQuotes) ? u'\'' + QString(text).replace(u'\'', u"''"_s) + u'\'' : text;
}

bool suitsBlockScalar(const QString &text, Quoting quoting)
{
    static const QRegularExpression asciiLines(uR"(\A[!-~][ -~\n]*[!-~]\n?\z)"_s);
    static const QRegularExpression anyLines(uR"((?s)\A[^ \n].*[^ \n]\n?\z)"_s);
    if (!text.contains(u'\n'))
        return false;
    const bool hasForm =
        quoting == Quoting::AsGo ? hasOnlyPrintables(text) && text.contains(anyLines) : text.contains(asciiLines);
    return hasForm && !text.contains(u" \n");
}

bool isBlock(const QJsonValue &value)
{
    return value.isObject() ? !value.toObject().isEmpty() : value.isArray() && !value.toArray().isEmpty();
}

class Writer
{
public:
    explicit Writer(Quoting quoting)
        : m_quoting(quoting)
    {
    }

    /// Writes \a value where the output stands; its further lines are indented by \a indent.
    void add(const QJsonValue &value, qsizetype indent)
    {
        if (value.isString())
            addText(value.toString(), indent);
        else if (!isBlock(value))
            addLine(asJson(value));
        else if (value.isObject())
            addMembers(value.toObject(), indent);
        else
            addItems(value.toArray(), indent);
    }

    QString out;

private:
    void addMembers(const QJsonObject &object, qsizetype indent)
    {
        for (auto member = object.begin(); member != object.end(); ++member) {
            const QJsonValue value = *member;
            const qsizetype inner = value.isArray() ? indent : indent + 2;
            if (member != object.begin())
                addSpaces(indent);
            out += inlined(member.key());
            out += isBlock(value) ? u":\n" : u": ";
            addSpaces(isBlock(value) ? inner : 0);
            add(value, inner);
        }
    }

    void addItems(const QJsonArray &items, qsizetype indent)
    {
        for (qsizetype i = 0; i < items.size(); ++i) {
            addSpaces(i > 0 ? indent : 0);
            out += u"- ";
            add(items.at(i), indent + 2);
        }
    }

    void addText(QString text, qsizetype indent)
    {
        if (indent == 0 || !suitsBlockScalar(text, m_quoting)) {
            addLine(inlined(text));
            return;
        }
        const bool keepsNewline = text.endsWith(u'\n');
        text.chop(keepsNewline ? 1 : 0);
        addLine(keepsNewline ? u"|"_s : u"|-"_s);
        for (const QStringView line : text.tokenize(u'\n')) {
            addSpaces(indent);
            addLine(line);
        }
    }

    void addSpaces(qsizetype count) { out.resize(out.size() + count, u' '); }
    void addLine(QStringView line) { out.append(line).append(u'\n'); }

    [[nodiscard]] QString inlined(const QString &text) const
    {
        return m_quoting == Quoting::AsGo ? inlineTextAsGo(text) : inlineText(text);
    }

    Quoting m_quoting;
};

} // namespace

QString write(const QJsonValue &value, Quoting quoting)
{
    Writer writer(quoting);
    writer.add(value, 0);
    return writer.out;
}

} // namespace Pilothouse::Yaml
