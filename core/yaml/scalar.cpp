#include "core/yaml/scalar.h"

#include "core/base/result.h"

#include <QRegularExpression>

#include <array>
#include <charconv>
#include <cmath>
#include <optional>

namespace Pilothouse::Yaml {
namespace {

std::optional<QJsonValue> keyword(const QString &plain)
{
    static const QStringList nulls = u" ~ null Null NULL"_s.split(u' ');
    static const QStringList truths = u"y Y yes Yes YES true True TRUE on On ON"_s.split(u' ');
    static const QStringList falsehoods = u"n N no No NO false False FALSE off Off OFF"_s.split(u' ');
    // This is asked of every key and value.
    if (plain.size() > 5 || (!plain.isEmpty() && !QStringView(u"~nNyYtToOfF").contains(plain.front())))
        return std::nullopt;
    if (nulls.contains(plain))
        return QJsonValue(QJsonValue::Null);
    if (truths.contains(plain))
        return QJsonValue(true);
    if (falsehoods.contains(plain))
        return QJsonValue(false);
    return std::nullopt;
}

/// In a form that Qt's conversions take, or empty if it is no integer.
QString integerIn(QString plain)
{
    static const QRegularExpression integer(uR"(\A[-+]?(0[xX][0-9a-fA-F]+|0[bB][01]+|0[oO]?[0-7]+|0|[1-9][0-9]*)\z)"_s);
    plain.remove(u'_');
    return integer.match(plain).hasMatch() ? plain.remove(QChar(u'o'), Qt::CaseInsensitive) : QString();
}

std::optional<QJsonValue> number(QString plain)
{
    static const QRegularExpression decimal(uR"(\A[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?\z)"_s);

    if (!u"+-.0123456789"_s.contains(plain.front()))
        return std::nullopt;
    plain.remove(u'_');
    bool fits = false;
    if (const qint64 value = integerIn(plain).toLongLong(&fits, 0); fits)
        return QJsonValue(value);
    if (decimal.match(plain).hasMatch()) {
        const double value = plain.toDouble();
        if (std::isfinite(value))
            return QJsonValue(value);
    }
    return std::nullopt;
}

std::optional<QJsonValue> keywordOrNumber(const QString &plain)
{
    return keyword(plain).or_else([&plain] { return number(plain); });
}

} // namespace

QJsonValue typedScalar(const QString &plain)
{
    const std::optional<QJsonValue> typed = keywordOrNumber(plain);
    return typed ? *typed : plain;
}

bool staysText(const QString &plain)
{
    return !keywordOrNumber(plain);
}

QString numberAsText(const QString &plain)
{
    bool fits = false;
    if (const qint64 value = integerIn(plain).toLongLong(&fits, 0); fits)
        return QString::number(value);
    if (const quint64 value = integerIn(plain).toULongLong(&fits, 0); fits)
        return QString::number(value);

    const auto value = static_cast<float>(typedScalar(plain).toDouble());
    if (std::isinf(value))
        return value > 0 ? u"+Inf"_s : u"-Inf"_s;
    if (value == 0)
        return plain.startsWith(u'-') ? u"-0"_s : u"0"_s;
    const bool isFixed = std::abs(value) >= 1e-4F && std::abs(value) < 1e6F;
    std::array<char, 32> text{};
    const auto format = isFixed ? std::chars_format::fixed : std::chars_format::scientific;
    const char *end = std::to_chars(text.data(), text.data() + text.size(), value, format).ptr;
    return QString::fromLatin1(text.data(), end - text.data());
}

} // namespace Pilothouse::Yaml
