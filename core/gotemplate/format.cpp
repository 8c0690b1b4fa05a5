#include "core/gotemplate/format.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QRegularExpression>

#include <cmath>
#include <format>

namespace Pilothouse::GoTemplate {
namespace {

/// The fewest digits that give \a number back, with an exponent below \a smallest and from \a largest.
QByteArray shortest(double number, double smallest, double largest)
{
    const double size = std::abs(number);
    const bool hasExponent = size != 0 && (size < smallest || size >= largest);
    return QByteArray::number(number, hasExponent ? 'e' : 'f', QLocale::FloatingPointShortest);
}

/// Calls \a handle with each character and its bytes. A byte that is no part of one comes as U+FFFD, by itself.
void forEachCharacter(const QByteArray &text, const auto &handle)
{
    for (qsizetype at = 0; at < text.size();) {
        const int announced = std::countl_one(uchar(text[at]));
        const QByteArray bytes = text.mid(at, std::max(announced, 1));
        const bool isValid = bytes.isValidUtf8();
        const QList<uint> decoded = announced > 0 && isValid ? QString::fromUtf8(' ' + bytes).toUcs4() : QList<uint>();
        handle(isValid ? decoded.value(1, uchar(text[at])) : uint(QChar::ReplacementCharacter),
               isValid ? bytes : bytes.first(1));
        at += isValid ? bytes.size() : 1;
    }
}

QByteArray jsonString(const QByteArray &text)
{
    const QByteArray special = "\"\\\b\f\n\r\t";
    QByteArray out = "\"";
    forEachCharacter(text, [&](uint code, const QByteArray &bytes) {
        const bool isUnsafe = code < ' ' || code == 0x2028 || code == 0x2029 || QByteArray("<>&").contains(bytes);
        if (special.contains(bytes))
            out.append('\\').append("\"\\bfnrt"[special.indexOf(bytes)]);
        else if (isUnsafe || !bytes.isValidUtf8())
            out += std::format("\\u{:04x}", code);
        else
            out += bytes;
    });
    return out + '"';
}

struct Directive
{
    QByteArray flags;
    qsizetype width = 0;
    std::optional<int> precision;
    char verb = 'v';
};

std::optional<QByteArray> ofInteger(const Directive &directive, qint64 integer)
{
    static const QMap<char, int> bases{{'d', 10}, {'v', 10}, {'x', 16}, {'X', 16}, {'o', 8}, {'b', 2}};
    const auto code = static_cast<char32_t>(integer);
    if (directive.verb == 'c')
        return QString::fromUcs4(&code, 1).toUtf8();
    if (!bases.contains(directive.verb))
        return std::nullopt;
    const QByteArray digits = QByteArray::number(integer, bases.value(directive.verb)).mid(integer < 0 ? 1 : 0);
    return (integer < 0 ? "-" : "") + digits.rightJustified(directive.precision.value_or(0), '0');
}

std::optional<QByteArray> ofText(const Directive &directive, const QByteArray &whole)
{
    if (directive.verb == 'x' || directive.verb == 'X')
        return whole.left(directive.precision.value_or(whole.size())).toHex();
    QByteArray text;
    int count = 0;
    forEachCharacter(whole, [&](uint /*code*/, const QByteArray &bytes) {
        if (!directive.precision || count++ < *directive.precision)
            text += bytes;
    });
    if (directive.verb == 'q')
        return quoted(text);
    return directive.verb == 's' || directive.verb == 'v' ? std::optional(text) : std::nullopt;
}

std::optional<QByteArray> unpadded(const Directive &directive, const Value &value)
{
    const char verb = directive.verb;
    if (const auto *integer = value.as<qint64>())
        return ofInteger(directive, *integer);
    if (const auto *text = value.as<QByteArray>())
        return ofText(directive, *text);
    if (const auto *bytes = value.as<Value::Bytes>(); bytes && verb != 'v')
        return ofText(directive, bytes->bytes);
    if (const auto *number = value.as<double>(); number && (verb == 'f' || verb == 'e'))
        return QByteArray::number(*number, verb, directive.precision.value_or(6));
    const bool isPlain = verb == 'v' || (verb == 't' && value.as<bool>()) || (verb == 's' && value.as<Value::Record>());
    return isPlain && !directive.precision ? std::optional(asText(value)) : std::nullopt;
}

QByteArray applied(const Directive &directive, const Value &value)
{
    std::optional<QByteArray> text = unpadded(directive, value.present());
    if (!text)
        throw Fault::refusal(u"%%1 cannot print %2"_s.arg(QChar::fromLatin1(directive.verb), value.typeName()));
    if (directive.verb == 'X')
        text = text->toUpper();
    const bool isNumber = (value.as<qint64>() || value.as<double>()) && directive.verb != 'c';
    if (isNumber && directive.flags.contains('+') && directive.verb != 'v' && !text->startsWith('-'))
        text->prepend('+');
    const qsizetype lack = std::max<qsizetype>(directive.width - QString::fromUtf8(*text).toUcs4().size(), 0);
    if (directive.flags.contains('-'))
        return text->append(lack, ' ');
    const bool fillsWithZeros = directive.flags.contains('0') && !(value.as<qint64>() && directive.precision);
    const bool hasSign = isNumber && (text->startsWith('-') || text->startsWith('+'));
    return text->insert(fillsWithZeros && hasSign ? 1 : 0, lack, fillsWithZeros ? '0' : ' ');
}

} // namespace

QByteArray asText(const Value &value)
{
    if (const auto *text = value.as<QByteArray>())
        return *text;
    if (const auto *truth = value.as<bool>())
        return *truth ? "true" : "false";
    if (const auto *integer = value.as<qint64>())
        return QByteArray::number(*integer);
    if (const auto *number = value.as<double>())
        return shortest(*number, 1e-4, 1e6);
    if (const auto *record = value.as<Value::Record>()) {
        QByteArrayList texts;
        for (const auto &[name, text] : record->fields)
            texts.append(text);
        return '{' + texts.join(' ') + '}';
    }
    if (value.present().isNil())
        return "<nil>";

    QByteArrayList parts;
    if (const auto *members = value.as<Value::Map>()) {
        for (const auto &[key, member] : members->asKeyValueRange())
            parts.append(key + ':' + asText(member));
        return "map[" + parts.join(' ') + ']';
    }
    if (const auto *bytes = value.as<Value::Bytes>()) {
        for (const char byte : bytes->bytes)
            parts.append(QByteArray::number(uchar(byte)));
    } else {
        for (const Value &item : *value.as<Value::List>())
            parts.append(asText(item));
    }
    return '[' + parts.join(' ') + ']';
}

QByteArray quoted(const QByteArray &text)
{
    const QByteArray special = "\"\\\a\b\f\n\r\t\v";
    QByteArray out = "\"";
    forEachCharacter(text, [&](uint code, const QByteArray &bytes) {
        if (special.contains(bytes))
            out.append('\\').append("\"\\abfnrtv"[special.indexOf(bytes)]);
        else if (!bytes.isValidUtf8() || code < ' ' || code == 0x7f)
            out += "\\x" + bytes.toHex();
        else if (code == ' ' || (QChar::isPrint(code) && !QChar::isSpace(code)))
            out += bytes;
        else
            out += code > 0xffff ? std::format("\\U{:08x}", code) : std::format("\\u{:04x}", code);
    });
    return out + '"';
}

QByteArray formatted(const QByteArray &format, const Value::List &arguments)
{
    static const QRegularExpression form(uR"(%([-+0]*)(\d{0,6})(?:\.(\d{1,3}))?([a-zX%])?)"_s);
    QByteArray out;
    qsizetype done = 0;
    qsizetype used = 0;
    for (const QRegularExpressionMatch &match : form.globalMatch(QString::fromLatin1(format))) {
        out += format.sliced(done, match.capturedStart() - done);
        done = match.capturedEnd();
        if (!match.hasCaptured(4))
            throw Fault::refusal(u"the format has a verb or a flag that is not supported"_s);
        const Directive directive{match.captured(1).toLatin1(), match.captured(2).toInt(),
                                  match.hasCaptured(3) ? std::optional(match.captured(3).toInt()) : std::nullopt,
                                  match.captured(4).front().toLatin1()};
        if (directive.verb != '%' && used == arguments.size())
            throw Fault{u"the format has more verbs than there are arguments"_s};
        out += directive.verb == '%' ? "%" : applied(directive, arguments[used++]);
        checkSize(out.size());
    }
    if (used < arguments.size())
        throw Fault{u"there are more arguments than the format has verbs"_s};
    return out + format.sliced(done);
}

QByteArray asJson(const Value &value)
{
    QByteArrayList parts;
    if (const auto *text = value.as<QByteArray>())
        return jsonString(*text);
    if (const auto *bytes = value.as<Value::Bytes>())
        return jsonString(bytes->bytes.toBase64());
    if (const auto *number = value.as<double>())
        return shortest(*number, 1e-6, 1e21).replace("e-0", "e-");
    if (const auto *record = value.as<Value::Record>()) {
        for (const auto &[name, text] : record->fields)
            parts.append(jsonString(name.first(1).toLower() + name.sliced(1)) + ':' + jsonString(text));
        return '{' + parts.join(',') + '}';
    }
    if (const auto *items = value.as<Value::List>()) {
        for (const Value &item : *items)
            parts.append(asJson(item));
        return '[' + parts.join(',') + ']';
    }
    if (const auto *members = value.as<Value::Map>()) {
        for (const auto &[key, member] : members->asKeyValueRange())
            parts.append(jsonString(key) + ':' + asJson(member));
        return '{' + parts.join(',') + '}';
    }
    return value.present().isNil() ? "null" : asText(value);
}

Value fromJson(const QJsonValue &json, WholeNumbers numbers)
{
    if (json.isArray()) {
        Value::List items;
        for (const QJsonValue item : json.toArray())
            items.append(fromJson(item, numbers));
        return items;
    }
    if (json.isObject()) {
        Value::Map members;
        for (const QString &key : json.toObject().keys())
            members.insert(key.toUtf8(), fromJson(json[key], numbers));
        return members;
    }
    if (json.isString())
        return json.toString().toUtf8();
    if (json.isDouble() && numbers == WholeNumbers::AsIntegers && json.toInteger(0) == json.toInteger(1))
        return json.toInteger();
    if (json.isDouble())
        return json.toDouble();
    return json.isBool() ? Value(json.toBool()) : Value();
}

} // namespace Pilothouse::GoTemplate
