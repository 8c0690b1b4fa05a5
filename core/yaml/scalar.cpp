#include "core/yaml/scalar.h"

#include "core/base/result.h"

#include <QRegularExpression>

#include <optional>

namespace Pilothouse::Yaml {
namespace {

std::optional<QJsonValue> keyword(const QString &plain)
{
    static const QStringList nulls = u" ~ null Null NULL"_s.split(u' ');
    static const QStringList truths = u"y Y yes Yes YES true True TRUE on On ON"_s.split(u' ');
    static const QStringList falsehoods = u"n N no No NO false False FALSE off Off OFF"_s.split(u' ');
    if (nulls.contains(plain))
        return QJsonValue(QJsonValue::Null);
    if (truths.contains(plain))
        return QJsonValue(true);
    if (falsehoods.contains(plain))
        return QJsonValue(false);
    return std::nullopt;
}

std::optional<QJsonValue> number(QString plain)
{
    static const QRegularExpression integer(uR"(\A[-+]?(0[xX][0-9a-fA-F]+|0[bB][01]+|0[oO]?[0-7]+|0|[1-9][0-9]*)\z)"_s);
    static const QRegularExpression decimal(uR"(\A[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?\z)"_s);

    if (!u"+-.0123456789"_s.contains(plain.front()))
        return std::nullopt;
    plain.remove(u'_');
    bool fits = false;
    if (integer.match(plain).hasMatch()) {
        const qint64 value = QString(plain).remove(QChar(u'o'), Qt::CaseInsensitive).toLongLong(&fits, 0);
        if (fits)
            return QJsonValue(value);
    }
    if (decimal.match(plain).hasMatch()) {
        const double value = plain.toDouble(&fits);
        if (fits)
            return QJsonValue(value);
    }
    return std::nullopt;
}

} // namespace

QJsonValue typedScalar(const QString &plain)
{
    return keyword(plain).or_else([&plain] { return number(plain); }).value_or(QJsonValue(plain));
}

} // namespace Pilothouse::Yaml
