#include "core/containers/logline.h"

#include "core/base/text.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace Pilothouse {
namespace {

QString fieldText(const QJsonValue &value)
{
    static const QRegularExpression bareWord(uR"(\A[^\s"=]+\z)"_s);
    if (value.toString().contains(bareWord))
        return value.toString();
    return QString::fromUtf8(QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact)).sliced(1).chopped(1);
}

QString takeFirstText(QJsonObject &fields, std::initializer_list<QStringView> keys)
{
    for (const QStringView key : keys) {
        if (fields.value(key).isString())
            return fields.take(key).toString();
    }
    return {};
}

QString madeReadable(QJsonObject fields)
{
    QStringList parts{takeFirstText(fields, {u"level", u"severity", u"lvl"}).toUpper(),
                      takeFirstText(fields, {u"msg", u"message"})};
    parts.removeAll(QString());
    // Kubelet's time is shown in its place.
    for (const QStringView key : {u"ts"_s, u"time"_s, u"timestamp"_s, u"@timestamp"_s})
        fields.remove(key);
    for (auto field = fields.constBegin(); field != fields.constEnd(); ++field)
        parts.append(field.key() + u'=' + fieldText(*field));
    return parts.join(u' ');
}

LogLine::Level levelOf(QStringView text)
{
    static const QRegularExpression word(
        uR"(\b(?:(ERROR|FATAL|PANIC|CRITICAL|level=error)|WARN|WARNING|level=warn(?:ing)?)\b|\A(?:(panic:|[EF]\d{4} )|W\d{4} ))"_s);
    const QRegularExpressionMatch match = word.matchView(text.left(80));
    if (!match.hasMatch())
        return LogLine::Level::Normal;
    return match.lastCapturedIndex() > 0 ? LogLine::Level::Error : LogLine::Level::Warning;
}

} // namespace

LogLine LogLine::parse(const QByteArray &raw, const Secrecy &secrecy)
{
    static const QRegularExpression colours(uR"(\x1b\[[\d;]*[mK]|\r\z)"_s);
    const qsizetype space = raw.indexOf(' ');
    const QDateTime time =
        QDateTime::fromString(QString::fromLatin1(raw.left(std::min<qsizetype>(space, 40))), Qt::ISODateWithMs);
    const QByteArray body = time.isValid() ? raw.sliced(space + 1) : raw;
    const QJsonDocument json = body.startsWith('{') ? QJsonDocument::fromJson(body) : QJsonDocument();
    const QString whole =
        json.isObject() ? madeReadable(secrecy.forDisplay({}, json.object())) : QString::fromUtf8(body).remove(colours);
    // It is masked before it is cut, or half a secret would be left.
    const QString text = printable(secrecy.forDisplay(whole)).replace(u'\n', u" ↵ "_s);
    return {time, text.size() > maxLength ? text.first(maxLength) + u'…' : text, levelOf(text)};
}

bool LogBuffer::add(const QList<LogLine> &lines)
{
    const bool isLate = !lines.isEmpty() && !m_lines.isEmpty() && lines.first().time + 1s < m_lines.last().time;
    m_lines += lines;
    for (const LogLine &line : lines)
        m_characters += line.text.size();
    if (isLate)
        std::ranges::stable_sort(m_lines, {}, &LogLine::time);
    while (m_lines.size() > maxLines || m_characters > maxCharacters)
        m_characters -= m_lines.takeFirst().text.size();
    return !isLate;
}

} // namespace Pilothouse
