#include "core/gotemplate/functions.h"

#include "core/gotemplate/format.h"

#include <format>

namespace Pilothouse::GoTemplate {
namespace {

using List = Value::List;

Fault incomparable(const Value &left, const Value &right)
{
    return {u"%1 cannot be compared with %2"_s.arg(left.typeName(), right.typeName())};
}

std::partial_ordering orderOf(const Value &left, const Value &right)
{
    if (left.as<qint64>() && right.as<qint64>())
        return *left.as<qint64>() <=> *right.as<qint64>();
    if (left.as<double>() && right.as<double>())
        return *left.as<double>() <=> *right.as<double>();
    if (left.as<QByteArray>() && right.as<QByteArray>())
        return left.as<QByteArray>()->compare(*right.as<QByteArray>()) <=> 0;
    throw incomparable(left, right);
}

bool areEqual(const Value &left, const Value &right)
{
    if (left.isNil() || right.isNil())
        return left.isNil() && right.isNil();
    if ((left.as<bool>() && right.as<bool>()) || (left.as<Value::Record>() && right.as<Value::Record>()))
        return asText(left) == asText(right);
    return std::is_eq(orderOf(left, right));
}

Value equalsAny(const List &arguments)
{
    requireCount(arguments, 2);
    return std::any_of(arguments.begin() + 1, arguments.end(),
                       [&](const Value &other) { return areEqual(arguments.first(), other); });
}

/// The interpreter has already returned at the first argument that settles `and` or `or`.
Value lastOf(const List &arguments)
{
    requireCount(arguments, 1);
    return arguments.last();
}

qint64 lengthOf(const Value &value)
{
    if (const auto *text = value.as<QByteArray>())
        return text->size();
    if (const auto *bytes = value.as<Value::Bytes>())
        return bytes->bytes.size();
    return value.as<Value::Map>() ? value.as<Value::Map>()->size() : itemsOf(value).size();
}

qint64 positionIn(const Value &position, qint64 last)
{
    const qint64 index = argumentAs<qint64>(position);
    if (index < 0 || index > last)
        throw Fault{u"the index is out of range"_s};
    return index;
}

Value index(const List &arguments)
{
    requireCount(arguments, 1);
    Value value = arguments.first();
    for (const Value &key : arguments.sliced(1)) {
        // The key is not named if it is missing, since it may have been made from a secret.
        if (const auto *members = value.as<Value::Map>())
            value = Value(members->value(argumentAs<QByteArray>(key), Value::Missing()));
        else if (const auto *text = value.as<QByteArray>())
            value = qint64(uchar(text->at(positionIn(key, text->size() - 1))));
        else
            value = Value(itemsOf(value).at(positionIn(key, lengthOf(value) - 1)));
    }
    return value;
}

Value slice(const List &arguments)
{
    requireCount(arguments, 1, 3);
    const Value &whole = arguments.first();
    const qint64 end = arguments.size() > 2 ? positionIn(arguments[2], lengthOf(whole)) : lengthOf(whole);
    const qint64 start = arguments.size() > 1 ? positionIn(arguments[1], end) : 0;
    if (const auto *text = whole.as<QByteArray>())
        return text->sliced(start, end - start);
    return itemsOf(whole).sliced(start, end - start);
}

/// Sprint puts a space between two arguments only if neither is a string; Sprintln always does.
QByteArray joined(const List &arguments, bool alwaysSpaces = false)
{
    QByteArray text;
    for (qsizetype i = 0; i < arguments.size(); ++i) {
        if (i > 0 && (alwaysSpaces || (!arguments[i - 1].as<QByteArray>() && !arguments[i].as<QByteArray>())))
            text += ' ';
        text += asText(arguments[i]);
        checkSize(text.size());
    }
    return text;
}

Value printFormatted(const List &arguments)
{
    requireCount(arguments, 1);
    return formatted(argumentAs<QByteArray>(arguments.first()), arguments.sliced(1));
}

Value forHtml(const List &arguments)
{
    static const QMap<char, QByteArray> entities{{'&', "&amp;"}, {'<', "&lt;"},   {'>', "&gt;"},
                                                 {'"', "&#34;"}, {'\'', "&#39;"}, {'\0', "\xef\xbf\xbd"}};
    QByteArray text;
    for (const char byte : joined(arguments))
        text += entities.value(byte, QByteArray(1, byte));
    return text;
}

Value forJavaScript(const List &arguments)
{
    QByteArray text;
    for (const char32_t code : QString::fromUtf8(joined(arguments)).toUcs4()) {
        const QString character = QString::fromUcs4(&code, 1);
        const bool isPrintable = code < 0x80 ? code >= ' ' : QChar::isPrint(code) && !QChar::isSpace(code);
        if (!isPrintable || u"<>&="_s.contains(character))
            text += std::format("\\u{:04X}", uint(code));
        else
            text += (u"\\'\""_s.contains(character) ? "\\" : "") + character.toUtf8();
    }
    return text;
}

} // namespace

Functions builtInFunctions()
{
    using V = const Value &;
    return {
        {"and", {lastOf}},
        {"or", {lastOf}},
        {"not", typed([](V value) { return !value.isTrue(); })},
        {"eq", {equalsAny}},
        {"ne", typed([](V left, V right) { return !areEqual(left, right); })},
        {"lt", typed([](V left, V right) { return std::is_lt(orderOf(left, right)); })},
        {"le", typed([](V left, V right) { return std::is_lteq(orderOf(left, right)); })},
        {"gt", typed([](V left, V right) { return std::is_gt(orderOf(left, right)); })},
        {"ge", typed([](V left, V right) { return std::is_gteq(orderOf(left, right)); })},
        {"len", typed(lengthOf)},
        {"index", {.call = index, .isLookUp = true}},
        {"slice", {slice}},
        {"print", {[](const List &arguments) { return joined(arguments); }}},
        {"println", {[](const List &arguments) { return joined(arguments, true).append('\n'); }}},
        {"printf", {printFormatted}},
        {"urlquery", {[](const List &arguments) { return joined(arguments).toPercentEncoding().replace("%20", "+"); }}},
        {"html", {forHtml}},
        {"js", {forJavaScript}},
        {"call", {[](const List &) -> Value { throw Fault{u"no value here is a function"_s}; }}},
    };
}

} // namespace Pilothouse::GoTemplate
