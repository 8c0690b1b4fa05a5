#include "core/gotemplate/format.h"
#include "core/gotemplate/functions.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace Pilothouse::GoTemplate {
namespace {

/// Sprig makes 0 of whatever is no number.
qint64 asInteger(const Value &value)
{
    if (const auto *number = value.as<double>())
        return qIsFinite(*number) && std::abs(*number) < 0x1p63 ? static_cast<qint64>(*number) : 0;
    return value.as<bool>() ? value.isTrue() : asText(value).toLongLong(nullptr, 0);
}

/// As in Go, it wraps around.
Function folding(quint64 (*combine)(quint64, quint64))
{
    return {[combine](const Value::List &arguments) {
        requireCount(arguments, 1);
        quint64 result = asInteger(arguments.first());
        for (const Value &next : arguments.sliced(1))
            result = combine(result, asInteger(next));
        return static_cast<qint64>(result);
    }};
}

qint64 divisorIn(const Value &value)
{
    if (asInteger(value) <= 0)
        throw Fault::refusal(u"the divisor is not positive"_s);
    return asInteger(value);
}

Value::List countingTo(qint64 count)
{
    checkSize(count);
    Value::List numbers;
    for (qint64 i = 0; i < count; ++i)
        numbers.append(i);
    return numbers;
}

QRegularExpression patternOf(const QByteArray &text)
{
    QRegularExpression pattern(QString::fromUtf8(text));
    if (!pattern.isValid())
        throw Fault{u"the pattern is not a regular expression"_s};
    return pattern;
}

QByteArray replacedByPattern(const QByteArray &pattern, const QByteArray &text, const QByteArray &replacement)
{
    static const QRegularExpression group(uR"(\$\{?(\d)\}?)"_s);
    checkSize(text.size() * replacement.size());
    return QString::fromUtf8(text)
        .replace(patternOf(pattern), QString::fromUtf8(replacement).replace(group, uR"(\\1)"_s))
        .toUtf8();
}

Value firstTrue(const Value::List &arguments)
{
    const auto found = std::ranges::find_if(arguments, &Value::isTrue);
    return found == arguments.end() ? Value() : *found;
}

/// The keys, a default, and the map.
Value dug(const Value::List &arguments)
{
    requireCount(arguments, 3);
    Value found = arguments.last();
    for (const Value &key : arguments.first(arguments.size() - 2)) {
        const Value::Map members = argumentAs<Value::Map>(found);
        if (!members.contains(argumentAs<QByteArray>(key)))
            return arguments[arguments.size() - 2];
        found = members.value(argumentAs<QByteArray>(key));
    }
    return found;
}

Value::Map mergedUnder(Value::Map kept, const Value::Map &added)
{
    for (const auto &[key, value] : added.asKeyValueRange()) {
        const Value own = kept.value(key);
        if (own.as<Value::Map>() && value.as<Value::Map>())
            kept.insert(key, mergedUnder(*own.as<Value::Map>(), *value.as<Value::Map>()));
        else if (!own.isTrue())
            kept.insert(key, value);
    }
    return kept;
}

/// Sprig's pick keeps the keys that are named, and its omit keeps the others.
Function filteringKeys(bool keepsNamed)
{
    return {[keepsNamed](const Value::List &arguments) {
        requireCount(arguments, 1);
        QByteArrayList named;
        for (const Value &key : arguments.sliced(1))
            named.append(argumentAs<QByteArray>(key));
        Value::Map map = argumentAs<Value::Map>(arguments.first());
        map.removeIf([&](const Value::Map::iterator member) { return named.contains(member.key()) != keepsNamed; });
        return map;
    }};
}

Value::List withoutRepeats(Value::List items)
{
    QSet<QByteArray> seen;
    items.removeIf([&seen](const Value &item) {
        const qsizetype count = seen.size();
        seen.insert(asJson(item));
        return seen.size() == count;
    });
    return items;
}

Value::List withoutThose(const Value::List &arguments)
{
    requireCount(arguments, 1);
    QSet<QByteArray> unwanted;
    for (const Value &item : arguments.sliced(1))
        unwanted.insert(asJson(item));
    Value::List items = itemsOf(arguments.first());
    items.removeIf([&unwanted](const Value &item) { return unwanted.contains(asJson(item)); });
    return items;
}

Value::List sortedAsText(const Value::List &items)
{
    QByteArrayList texts;
    std::ranges::transform(items, std::back_inserter(texts), [](const Value &item) { return asText(item); });
    std::ranges::sort(texts);
    return {texts.cbegin(), texts.cend()};
}

QByteArray kindOf(const Value &value)
{
    if (value.as<Value::Map>() || value.as<Value::List>())
        return value.as<Value::Map>() ? "map" : "slice";
    if (value.as<qint64>() || value.as<double>())
        return value.as<double>() ? "float64" : "int64";
    if (value.as<bool>())
        return "bool";
    return value.isNil() ? "invalid" : "string";
}

QByteArray titled(const QByteArray &text)
{
    static const QRegularExpression initial(uR"(\b\w)"_s, QRegularExpression::UseUnicodePropertiesOption);
    QString result = QString::fromUtf8(text);
    for (const QRegularExpressionMatch &match : initial.globalMatch(QString(result)))
        result[match.capturedStart()] = result[match.capturedStart()].toTitleCase();
    return result.toUtf8();
}

/// A map from "_0", "_1" and so on.
Value::Map splitIntoMap(const QByteArray &separator, const QByteArray &text)
{
    Value::Map parts;
    for (const QString &part : QString::fromUtf8(text).split(QString::fromUtf8(separator)))
        parts.insert('_' + QByteArray::number(parts.size()), part.toUtf8());
    return parts;
}

QByteArray repeated(qint64 count, const QByteArray &text)
{
    checkSize(count);
    checkSize(count * text.size());
    return text.repeated(count);
}

Functions numberFunctions()
{
    using V = const Value &;
    return {
        {"int", typed(asInteger)},
        {"int64", typed(asInteger)},
        {"atoi", typed([](const QByteArray &text) { return text.toLongLong(); })},
        {"float64", typed([](V value) { return asText(value).toDouble(); })},
        {"add", folding([](quint64 left, quint64 right) { return left + right; })},
        {"sub", folding([](quint64 left, quint64 right) { return left - right; })},
        {"mul", folding([](quint64 left, quint64 right) { return left * right; })},
        {"max", folding([](quint64 left, quint64 right) -> quint64 { return std::max<qint64>(left, right); })},
        {"min", folding([](quint64 left, quint64 right) -> quint64 { return std::min<qint64>(left, right); })},
        {"add1", typed([](V value) { return static_cast<qint64>(static_cast<quint64>(asInteger(value)) + 1); })},
        {"div", typed([](V left, V right) { return asInteger(left) / divisorIn(right); })},
        {"mod", typed([](V left, V right) { return asInteger(left) % divisorIn(right); })},
        {"until", typed(countingTo)},
    };
}

Functions collectionFunctions()
{
    using V = const Value &;
    using Map = const Value::Map &;
    using Items = const Value::List &;
    const auto lookingUp = [](Function function) {
        return Function{.call = std::move(function.call), .isLookUp = true};
    };
    const auto isSame = [](V left, V right) { return asJson(left) == asJson(right); };
    return {
        {"get", lookingUp(typed([](Map map, const QByteArray &key) { return map.value(key, QByteArray()); }))},
        {"hasKey", lookingUp(typed([](Map map, const QByteArray &key) { return map.contains(key); }))},
        {"dig", lookingUp({dug})},
        {"keys", typed([](Map map) { return Value::List(map.keyBegin(), map.keyEnd()); })},
        {"values", typed([](Map map) { return map.values(); })},
        {"merge", typed([](Map kept, Map added) { return mergedUnder(kept, added); })},
        {"first", typed([](Items items) { return items.value(0); })},
        {"last", typed([](Items items) { return items.value(items.size() - 1); })},
        {"rest", typed([](Items items) { return items.mid(1); })},
        {"append", typed([](Items items, V item) { return items + Value::List{item}; })},
        {"concat", typed([](Items left, Items right) { return left + right; })},
        {"prepend", typed([](Items items, V item) { return Value::List{item} + items; })},
        {"pick", filteringKeys(true)},
        {"omit", filteringKeys(false)},
        {"uniq", typed([](Items items) { return withoutRepeats(items); })},
        {"without", {withoutThose}},
        {"sortAlpha", typed(sortedAsText)},
        {"kindOf", typed(kindOf)},
        {"kindIs", typed([](const QByteArray &kind, V value) { return kindOf(value) == kind; })},
        {"has",
         typed([isSame](V item, Items items) { return std::ranges::any_of(items, std::bind_front(isSame, item)); })},
        {"empty", typed([](V value) { return !value.isTrue(); })},
        {"coalesce", {firstTrue}},
        {"ternary", typed([](V yes, V no, bool condition) { return condition ? yes : no; })},
    };
}

} // namespace

Functions sprigDataFunctions()
{
    using Text = const QByteArray &;
    Functions functions{
        {"trunc", typed([](qint64 length, Text text) {
             return length < 0 ? text.right(-std::max(length, -maxSize)) : text.left(length);
         })},
        {"substr",
         typed([](qint64 start, qint64 end, Text text) { return text.left(end < 0 ? text.size() : end).mid(start); })},
        {"sha1sum", typed([](Text text) { return QCryptographicHash::hash(text, QCryptographicHash::Sha1).toHex(); })},
        {"regexMatch",
         typed([](Text pattern, Text text) { return QString::fromUtf8(text).contains(patternOf(pattern)); })},
        {"regexFind", typed([](Text pattern, Text text) {
             return patternOf(pattern).match(QString::fromUtf8(text)).captured().toUtf8();
         })},
        {"regexReplaceAll", typed(replacedByPattern)},
        {"title", typed(titled)},
        {"split", typed(splitIntoMap)},
        {"repeat", typed(repeated)},
    };
    functions.insert(numberFunctions());
    functions.insert(collectionFunctions());
    return functions;
}

} // namespace Pilothouse::GoTemplate
