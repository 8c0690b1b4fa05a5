#include "core/secrets/secretvalues.h"

#include "core/base/result.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QUrl>

namespace Pilothouse {
namespace {

constexpr qsizetype shortestWord = 4;

bool isUnmistakable(const QString &form)
{
    const bool isMixed = std::ranges::any_of(form, qOverload<>(&QChar::isDigit))
                         && std::ranges::any_of(form, qOverload<>(&QChar::isLetter));
    return form.size() >= (isMixed ? 8 : 16);
}

size_t keyOf(QStringView start)
{
    size_t key = 0;
    for (const QChar character : start)
        key = (key << 16) | character.toCaseFolded().unicode();
    return key;
}

/// As it stands between quotes, in JSON and in Go.
QString asQuoted(const QString &text)
{
    const QByteArray list = QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact);
    return QString::fromUtf8(list.sliced(2, list.size() - 4));
}

QString fromBase64(const QString &text)
{
    const auto decoded = QByteArray::fromBase64Encoding(text.toLatin1(), QByteArray::AbortOnBase64DecodingErrors);
    return decoded && (*decoded).isValidUtf8() ? QString::fromUtf8(*decoded) : QString();
}

QStringList textsIn(const QJsonValue &value)
{
    QStringList texts{value.toString()};
    for (const QJsonValue member : value.toObject())
        texts += textsIn(member);
    for (const QJsonValue item : value.toArray())
        texts += textsIn(item);
    return texts;
}

bool standsAlone(QStringView text, qsizetype start, qsizetype length)
{
    const QChar before = start > 0 ? text[start - 1] : QChar();
    const QChar after = start + length < text.size() ? text[start + length] : QChar();
    if (length >= shortestWord)
        return !before.isLetterOrNumber() && !after.isLetterOrNumber();
    return length == text.size() || (before == after && QStringView(u"\"'`").contains(before));
}

} // namespace

SecretValues::SecretValues(std::initializer_list<QString> values)
{
    add(QStringList(values));
}

void SecretValues::add(const QString &value)
{
    for (const QString &meant : {value, fromBase64(value)}) {
        // Flux deletes the line feeds of a variable.
        const QString joined = QString(meant).remove(u'\n');
        addForm(meant.trimmed());
        addForm(joined.trimmed());
        addForm(asQuoted(meant));
        addForm(QString::fromLatin1(QUrl::toPercentEncoding(meant)));
        addForm(QString::fromLatin1(meant.toUtf8().toBase64()));
        addParts(meant);
    }
}

void SecretValues::add(const QStringList &values)
{
    for (const QString &value : values)
        add(value);
}

/// A value may be a whole file, of which a program quotes one line or one setting.
void SecretValues::addParts(const QString &value)
{
    for (const QString &text : textsIn(QJsonDocument::fromJson(value.toUtf8()).object()))
        addForm(text);
    static const QRegularExpression setting(uR"(^[ \t-]*(?:[\w.-]+ ?(?:: |= ?))?["']?(\S.*?)["',]*\r?$)"_s,
                                            QRegularExpression::MultilineOption);
    for (const QRegularExpressionMatch &line : setting.globalMatch(value)) {
        if (const QString part = line.captured(1); isUnmistakable(part) && !part.endsWith(u':'))
            addForm(part);
    }
}

void SecretValues::addForm(const QString &form)
{
    const bool saysNothing = form.isEmpty() || form == u"true" || form == u"false" || form == u"null";
    if (saysNothing || m_forms.contains(form))
        return;
    m_forms.insert(form);
    m_byStart.insert(keyOf(QStringView(form).left(form.size() < shortestWord ? 1 : shortestWord)), form);
}

void SecretValues::unite(const SecretValues &other)
{
    if (isEmpty()) {
        *this = other;
        return;
    }
    for (const QString &form : other.m_forms)
        addForm(form);
}

SecretValues SecretValues::unmistakable() const
{
    SecretValues chosen;
    for (const QString &form : m_forms) {
        if (isUnmistakable(form))
            chosen.addForm(form);
    }
    return chosen;
}

qsizetype SecretValues::lengthAt(QStringView text, qsizetype start) const
{
    const QStringView rest = text.sliced(start);
    qsizetype longest = 0;
    for (const qsizetype keyLength : {shortestWord, qsizetype(1)}) {
        const auto [first, last] = m_byStart.equal_range(keyOf(rest.left(keyLength)));
        for (const QString &form : std::ranges::subrange(first, last)) {
            if (form.size() > longest && rest.startsWith(form, Qt::CaseInsensitive)
                && (isUnmistakable(form) || standsAlone(text, start, form.size())))
                longest = form.size();
        }
    }
    return longest;
}

QString SecretValues::maskedIn(const QString &text) const
{
    if (isEmpty())
        return text;
    QString shown;
    for (qsizetype start = 0; start < text.size();) {
        const qsizetype length = lengthAt(text, start);
        shown += length > 0 ? QStringView(maskText) : QStringView(text).sliced(start, 1);
        start += std::max<qsizetype>(length, 1);
    }
    return shown;
}

} // namespace Pilothouse
