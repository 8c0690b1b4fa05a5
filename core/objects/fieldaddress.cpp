#include "core/objects/fieldaddress.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace Pilothouse {

namespace {

QJsonValue memberOrItem(const QJsonValue &value, const QString &key)
{
    bool isNumber = false;
    const qsizetype position = key.toLongLong(&isNumber);
    return value.isArray() && isNumber ? value[position] : value[key];
}

QStringList itemNamesIn(const QJsonValue &list)
{
    QStringList names;
    for (const QJsonValue item : list.toArray())
        names.append(item[u"name"].toString());
    return names;
}

} // namespace

Result<FieldAddress> FieldAddress::parse(const QString &text)
{
    // A key or a name may hold a bracket itself, so one ends it only where another step can follow.
    static const QRegularExpression step(
        uR"re((?:\A\.?|\.)([^.\[\]"\s]+)|\[(\d{1,9})\]|\.?\[(?:"(.*?)"|name=(.+?))\](?=\z|\.|\[))re"_s,
        QRegularExpression::DotMatchesEverythingOption);
    FieldAddress address;
    for (qsizetype at = 0; at < text.size() || at == 0;) {
        const QRegularExpressionMatch match =
            step.match(text, at, QRegularExpression::NormalMatch, QRegularExpression::AnchorAtOffsetMatchOption);
        if (!match.hasMatch())
            return failure(Error::Kind::BadInput, u"\"%1\" is not a field."_s.arg(text),
                           u"Write it as diff does: spec.template.spec.containers[name=app].image"_s);
        using enum Step::Kind;
        constexpr std::array kinds{Key, Position, Key, Name};
        const int group = match.lastCapturedIndex();
        address.m_steps.append({kinds.at(group - 1), match.captured(group)});
        at = match.capturedEnd();
    }
    return address;
}

FieldAddress FieldAddress::of(const QJsonValue &object, const FieldPath &path)
{
    FieldAddress address;
    QJsonValue value = object;
    for (const QString &key : path) {
        QStringList names = itemNamesIn(value);
        if (!value.isArray())
            address.m_steps.append({Step::Kind::Key, key});
        else if (names.contains(QString()) || names.removeDuplicates() > 0)
            address.m_steps.append({Step::Kind::Position, key});
        else
            address.m_steps.append({Step::Kind::Name, names.value(key.toInt())});
        value = memberOrItem(value, key);
    }
    return address;
}

QString FieldAddress::text() const
{
    QString whole;
    for (const Step &step : m_steps) {
        if (step.kind != Step::Kind::Key)
            whole += (step.kind == Step::Kind::Name ? u"[name=%1]"_s : u"[%1]"_s).arg(step.text);
        else if (const QString key = pathText({step.text}); whole.isEmpty() || key.startsWith(u'['))
            whole += key;
        else
            whole += u'.' + key;
    }
    return whole;
}

std::optional<FieldPath> FieldAddress::findIn(const QJsonValue &object) const
{
    FieldPath path;
    QJsonValue value = object;
    for (const Step &step : m_steps) {
        path.append(step.kind == Step::Kind::Name ? QString::number(itemNamesIn(value).indexOf(step.text)) : step.text);
        value = memberOrItem(value, path.last());
        if (value.isUndefined())
            return std::nullopt;
    }
    return path;
}

QJsonValue valueAtPath(QJsonValue object, const FieldPath &path)
{
    for (const QString &key : path)
        object = memberOrItem(object, key);
    return object;
}

QString lineKeyOf(QJsonValue object, const FieldPath &path)
{
    QString text;
    for (const QString &key : path) {
        if (object.isArray())
            text += u"[%1]"_s.arg(key);
        else
            text += text.isEmpty() ? key : u'.' + key;
        object = memberOrItem(object, key);
    }
    return text;
}

} // namespace Pilothouse
