#include "core/gotemplate/value.h"

#include <array>

namespace Pilothouse::GoTemplate {

void checkSize(qsizetype size)
{
    if (size > maxSize)
        throw Fault::refusal(u"a value would be larger than 4 MiB"_s);
}

Value::Value(Missing missing)
    : m_data(std::move(missing))
{
}

Value::Value(bool truth)
    : m_data(truth)
{
}

Value::Value(qint64 integer)
    : m_data(integer)
{
}

Value::Value(double number)
    : m_data(number)
{
}

Value::Value(QByteArray text)
    : m_data(text)
    , m_size(1 + text.size())
{
    checkSize(text.size());
}

Value::Value(Bytes bytes)
    : m_data(bytes)
    , m_size(1 + bytes.bytes.size())
{
}

Value::Value(Record record)
    : m_data(record)
{
    for (const auto &[name, text] : std::as_const(record.fields))
        m_size += text.size();
}

Value::Value(List items)
{
    for (const Value &item : std::as_const(items))
        include(item);
    m_data = std::make_shared<const List>(std::move(items));
}

Value::Value(Map members)
{
    for (const auto &[key, member] : std::as_const(members).asKeyValueRange()) {
        m_size += key.size();
        include(member);
    }
    m_data = std::make_shared<const Map>(std::move(members));
}

void Value::include(const Value &part)
{
    m_size += part.present().m_size;
    m_depth = std::max(m_depth, part.m_depth + 1);
    checkSize(m_size);
    if (m_depth > maxDepth)
        throw Fault::refusal(u"a value would be nested more than %1 deep"_s.arg(maxDepth));
}

bool Value::isTrue() const
{
    if (const auto *truth = as<bool>())
        return *truth;
    if (const auto *integer = as<qint64>())
        return *integer != 0;
    if (const auto *number = as<double>())
        return *number != 0;
    // Only what is empty has the least size.
    return as<Record>() || m_size > 1;
}

QString Value::typeName() const
{
    constexpr std::array names{"nil",      "a missing key", "a boolean", "an integer", "a number",
                               "a string", "bytes",         "a struct",  "a list",     "a map"};
    return QString::fromLatin1(names.at(m_data.index()));
}

const Value &Value::present() const
{
    if (const auto *missing = as<Missing>())
        throw Fault{missing->key.isEmpty() ? u"there is no such key"_s
                                           : u"there is no key %1"_s.arg(QString::fromUtf8(missing->key))};
    return *this;
}

} // namespace Pilothouse::GoTemplate
