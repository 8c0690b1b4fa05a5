#include "core/gotemplate/functions.h"

#include "core/gotemplate/format.h"
#include "core/yaml/reader.h"
#include "core/yaml/writer.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>

namespace Pilothouse::GoTemplate {
namespace {

using List = Value::List;
using Text = const QByteArray &;

/// Letter by letter, as Go does it: "ß" does not become "SS".
QByteArray recased(Text text, char32_t (*recase)(char32_t))
{
    std::u32string characters = QString::fromUtf8(text).toStdU32String();
    std::ranges::transform(characters, characters.begin(), recase);
    return QString::fromStdU32String(characters).toUtf8();
}

QByteArray trimmed(Text text)
{
    return text.isValidUtf8() ? QString::fromUtf8(text).trimmed().toUtf8() : text.trimmed();
}

/// An empty separator parts characters.
QByteArrayList partsOf(Text separator, Text text)
{
    QByteArrayList parts;
    if (separator.isEmpty()) {
        for (const char32_t code : QString::fromUtf8(text).toUcs4())
            parts.append(QString::fromUcs4(&code, 1).toUtf8());
        return parts;
    }
    qsizetype start = 0;
    for (qsizetype end = 0; (end = text.indexOf(separator, start)) >= 0; start = end + separator.size())
        parts.append(text.sliced(start, end - start));
    return parts << text.sliced(start);
}

QByteArray joinedBy(Text separator, const QByteArrayList &parts)
{
    checkSize((parts.size() - 1) * separator.size());
    return parts.join(separator);
}

QByteArray replaced(Text before, Text after, Text text)
{
    const QByteArrayList parts = partsOf(before, text);
    return joinedBy(after, before.isEmpty() ? QByteArrayList{""} + parts + QByteArrayList{""} : parts);
}

List splitList(Text separator, Text text)
{
    const QByteArrayList parts = partsOf(separator, text);
    return {parts.cbegin(), parts.cend()};
}

/// Sprig passes nil over.
QByteArrayList textsOf(const List &values)
{
    QByteArrayList texts;
    qsizetype size = 0;
    for (const Value &value : values) {
        if (!value.present().isNil())
            texts.append(asText(value));
        checkSize(size += value.size());
    }
    return texts;
}

Function quoting(QByteArray (*quote)(Text))
{
    return {[quote](const List &arguments) {
        QByteArrayList texts = textsOf(arguments);
        std::ranges::transform(texts, texts.begin(), quote);
        return texts.join(' ');
    }};
}

QByteArray indented(qint64 width, Text text)
{
    if (width < 0)
        throw Fault{u"the width is negative"_s};
    checkSize(width);
    const QByteArray margin(width, ' ');
    return margin + replaced("\n", '\n' + margin, text);
}

Value defaulted(const List &arguments)
{
    requireCount(arguments, 1);
    return arguments.value(1).isTrue() ? arguments[1] : arguments[0];
}

Value dictionary(const List &arguments)
{
    Value::Map members;
    for (qsizetype i = 0; i < arguments.size(); i += 2)
        members.insert(asText(arguments[i]), arguments.value(i + 1, QByteArray()));
    return members;
}

/// In a list, because Qt reads no bare scalar.
QJsonValue parsedJson(Text text)
{
    const QJsonArray wrapped = QJsonDocument::fromJson('[' + text + ']').array();
    if (wrapped.size() != 1)
        throw Fault{u"its argument is not JSON"_s};
    return wrapped.first();
}

Value fromYaml(Text text)
{
    const auto documents = Yaml::read(text);
    if (!documents || (!documents->isEmpty() && !documents->first().value.isObject()))
        throw Fault{u"its argument is not a YAML map"_s};
    return documents->isEmpty() ? Value(Value::Map()) : fromJson(documents->first().value);
}

} // namespace

Functions sprigFunctions()
{
    return {
        {"b64enc", typed([](Text text) { return text.toBase64(); })},
        {"b64dec", typed(decodedBase64)},
        {"sha256sum",
         typed([](Text text) { return QCryptographicHash::hash(text, QCryptographicHash::Sha256).toHex(); })},
        {"upper", typed([](Text text) { return recased(text, QChar::toUpper); })},
        {"lower", typed([](Text text) { return recased(text, QChar::toLower); })},
        {"trim", typed(trimmed)},
        {"trimPrefix",
         typed([](Text start, Text text) { return text.startsWith(start) ? text.sliced(start.size()) : text; })},
        {"trimSuffix", typed([](Text end, Text text) { return text.endsWith(end) ? text.chopped(end.size()) : text; })},
        {"replace", typed(replaced)},
        {"contains", typed([](Text part, Text text) { return text.contains(part); })},
        {"hasPrefix", typed([](Text start, Text text) { return text.startsWith(start); })},
        {"hasSuffix", typed([](Text end, Text text) { return text.endsWith(end); })},
        {"quote", quoting(quoted)},
        {"squote", quoting([](Text text) -> QByteArray { return '\'' + text + '\''; })},
        {"default", {defaulted}},
        {"indent", typed(indented)},
        {"nindent", typed([](qint64 width, Text text) { return indented(width, text).prepend('\n'); })},
        {"splitList", typed(splitList)},
        {"join", typed([](Text separator, const Value &list) {
             return joinedBy(separator, textsOf(list.as<List>() ? itemsOf(list) : List{list}));
         })},
        {"list", {[](const List &arguments) { return arguments; }}},
        {"dict", {dictionary}},
        {"toString", typed([](const Value &value) {
             return value.as<Value::Bytes>() ? value.as<Value::Bytes>()->bytes : asText(value);
         })},
        {"toJson", typed(asJson)},
        {"fromJson", typed([](Text text) { return fromJson(parsedJson(text)); })},
        {"toYaml",
         typed([](const Value &value) { return Yaml::write(parsedJson(asJson(value))).chopped(1).toUtf8(); })},
        {"fromYaml", typed(fromYaml)},
    };
}

} // namespace Pilothouse::GoTemplate
