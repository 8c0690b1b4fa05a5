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

QString inlineText(const QJsonValue &value)
{
    const QString text = value.toString();
    return looksPlain(text) && typedScalar(text).isString() ? text : asJson(value);
}

bool hasOnlyPrintables(const QString &text)
{
    static const QRegularExpression unprintable(uR"([^\n -~\x{a0}-\x{2027}\x{202a}-\x{fefe}\x{10000}-\x{10ffff}])"_s);
    return text.isValidUtf16() && !text.contains(unprintable);
}

QString inlineTextAsGo(const QJsonValue &value)
{
    static const QRegularExpression needsQuotes(
        uR"(\A(?:[#,\[\]{}&*!|>'"%@` ]|[-?:](?: |\z)|---|\.\.\.|<<\z)|: | #|[: ]\z)"_s);
    QString text = value.toString();
    if (text.isEmpty() || text.contains(u'\n') || !hasOnlyPrintables(text) || !typedScalar(text).isString())
        return asJson(value);
    return text.contains(needsQuotes) ? u'\'' + text.replace(u'\'', u"''"_s) + u'\'' : text;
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
    return !value.toObject().isEmpty() || !value.toArray().isEmpty();
}

/// Writes \a value where the output stands; its further lines are indented by \a indent.
void append(QString &out, const QJsonValue &value, const QString &indent, Quoting quoting)
{
    const auto textOf = quoting == Quoting::AsGo ? inlineTextAsGo : inlineText;
    const QString deeper = indent + u"  "_s;
    QString lead;
    if (const QJsonObject object = value.toObject(); !object.isEmpty()) {
        for (auto member = object.begin(); member != object.end(); ++member) {
            const QString inner = member->isArray() ? indent : deeper;
            out += std::exchange(lead, indent) + textOf(member.key()) + u':';
            out += isBlock(*member) ? QString(u'\n' + inner) : u" "_s;
            append(out, *member, inner, quoting);
        }
    } else if (const QJsonArray array = value.toArray(); !array.isEmpty()) {
        for (const QJsonValue item : array) {
            out += std::exchange(lead, indent) + u"- "_s;
            append(out, item, deeper, quoting);
        }
    } else if (QString text = value.toString(); !indent.isEmpty() && suitsBlockScalar(text, quoting)) {
        const bool keepsNewline = text.endsWith(u'\n');
        text.chop(keepsNewline ? 1 : 0);
        out += (keepsNewline ? u"|\n"_s : u"|-\n"_s) + indent + text.replace(u'\n', u'\n' + indent) + u'\n';
    } else {
        out += textOf(value) + u'\n';
    }
}

} // namespace

QString write(const QJsonValue &value, Quoting quoting)
{
    QString out;
    append(out, value, {}, quoting);
    return out;
}

} // namespace Pilothouse::Yaml
