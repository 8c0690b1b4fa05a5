#include "controllers/kustomizations/releases/assignments.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

// Helm's own limits.
constexpr qsizetype maxListIndex = 65'536;
constexpr qsizetype maxPathLength = 30;

QJsonValue typedAsHelm(const QString &text)
{
    static const QRegularExpression whole(uR"(\A(0|[1-9]\d*|[-+]\d+)\z)"_s);
    const QString word = text.toLower();
    if (word == u"true" || word == u"false")
        return word == u"true";
    if (word == u"null")
        return QJsonValue::Null;
    bool fits = false;
    const qint64 number = text.toLongLong(&fits);
    return fits && text.contains(whole) ? QJsonValue(number) : text;
}

class AssignmentReader
{
public:
    AssignmentReader(QString text, bool keepsText)
        : m_text(std::move(text))
        , m_keepsText(keepsText)
    {
    }

    [[nodiscard]] bool isAtEnd() const { return m_position == m_text.size(); }

    Result<ValuePath> path()
    {
        ValuePath path;
        for (QChar end = u'.'; end != u'=';) {
            const bool isIndex = end == u'[';
            const QString word = readUntil(isIndex ? u"]" : u"=[,.", end);
            bool isNumber = false;
            if (const qsizetype index = word.toLongLong(&isNumber);
                isIndex && isNumber && index >= 0 && index <= maxListIndex)
                path.append(index);
            else if (isIndex || word.isEmpty())
                return failure(Error::Kind::Failed, u"a key or a position is malformed"_s);
            else
                path.append(word);
            if (isIndex && !readUntil(u"=[.", end).isEmpty())
                return failure(Error::Kind::Failed, u"a dot is missing after a position"_s);
            if (end.isNull() || end == u',')
                return failure(Error::Kind::Failed, u"a comma in the value starts a key that has no value"_s);
            if (path.size() > maxPathLength)
                return failure(Error::Kind::Failed, u"it is nested more than %1 deep"_s.arg(maxPathLength));
        }
        return path;
    }

    Result<QJsonValue> value()
    {
        QChar end;
        if (!skip(u'{'))
            return scalar(readUntil(u",", end));
        QJsonArray items;
        while (end != u'}') {
            items.append(scalar(readUntil(u",}", end)));
            if (end.isNull())
                return failure(Error::Kind::Failed, u"the value starts a list with {, and does not end it"_s);
        }
        skip(u',');
        return items;
    }

private:
    /// \a end becomes the one of \a stops that was met, or null.
    QString readUntil(QStringView stops, QChar &end)
    {
        QString word;
        end = QChar();
        while (!isAtEnd() && end.isNull()) {
            const QChar next = m_text.at(m_position++);
            if (stops.contains(next))
                end = next;
            else if (next != u'\\')
                word += next;
            else if (!isAtEnd())
                word += m_text.at(m_position++);
        }
        return word;
    }

    bool skip(QChar expected)
    {
        const bool isThere = !isAtEnd() && m_text.at(m_position) == expected;
        m_position += isThere ? 1 : 0;
        return isThere;
    }

    [[nodiscard]] QJsonValue scalar(const QString &text) const { return m_keepsText ? text : typedAsHelm(text); }

    QString m_text;
    bool m_keepsText;
    qsizetype m_position = 0;
};

} // namespace

QString fieldText(const ValuePath &path)
{
    QString text;
    for (const auto &step : path) {
        if (const auto *key = std::get_if<QString>(&step))
            text += text.isEmpty() ? *key : u'.' + *key;
        else
            text += u"[%1]"_s.arg(std::get<qsizetype>(step));
    }
    return text;
}

QJsonValue valueAt(QJsonValue root, const ValuePath &path)
{
    for (const auto &step : path)
        root = std::visit([&root](const auto &keyOrIndex) -> QJsonValue { return root[keyOrIndex]; }, step);
    return root;
}

QJsonValue withValueAt(const QJsonValue &root, const ValuePath &path, const QJsonValue &value)
{
    if (path.isEmpty())
        return value;
    const QJsonValue inner = withValueAt(valueAt(root, path.first(1)), path.sliced(1), value);
    if (const auto *key = std::get_if<QString>(&path.first())) {
        QJsonObject members = root.toObject();
        members.insert(*key, inner);
        return members;
    }
    const qsizetype index = std::get<qsizetype>(path.first());
    QJsonArray items = root.toArray();
    while (items.size() <= index)
        items.append(QJsonValue::Null);
    items.replace(index, inner);
    return items;
}

Result<QList<Assignment>> parseAssignments(const QString &targetPath, QString value, bool isLiteral)
{
    static const QRegularExpression special(uR"(([\\,\[\]{}]))"_s);
    static const QRegularExpression outerQuotes(uR"(\A['"]+|['"]+\z)"_s);
    const bool isQuoted = (value.startsWith(u'"') || value.startsWith(u'\'')) && value.endsWith(value.front());
    if (isLiteral)
        value.replace(special, uR"(\\1)"_s);
    else if (isQuoted)
        value.remove(outerQuotes);

    AssignmentReader reader(targetPath + u'=' + value, isLiteral || isQuoted);
    QList<Assignment> assignments;
    while (!reader.isAtEnd()) {
        const Result<ValuePath> path = reader.path();
        const Result<QJsonValue> assigned = path.and_then([&reader](const ValuePath &) { return reader.value(); });
        if (!assigned)
            return failure(assigned.error());
        assignments.append({*path, *assigned});
    }
    return assignments;
}

} // namespace Pilothouse::Flux
