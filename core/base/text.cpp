#include "core/base/text.h"

#include "core/base/result.h"

#include <QLocale>
#include <QRegularExpression>

#include <numeric>
#include <vector>

namespace Pilothouse {
namespace {

bool isUnsafe(QChar character)
{
    if (character == u'\n' || character == u'\t')
        return false;
    const char16_t code = character.unicode();
    const bool reordersText = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return reordersText || character.category() == QChar::Other_Control;
}

/// Two letters that have changed places are one slip.
qsizetype editDistance(QStringView left, QStringView right)
{
    std::vector<qsizetype> row(right.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<qsizetype> above = row;
    std::vector<qsizetype> twoAbove = row;
    for (qsizetype i = 1; i <= left.size(); ++i) {
        twoAbove.swap(above);
        above.swap(row);
        row[0] = i;
        for (qsizetype j = 1; j <= right.size(); ++j) {
            const qsizetype replacing = above[j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1);
            row[j] = std::min({replacing, above[j] + 1, row[j - 1] + 1});
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                row[j] = std::min(row[j], twoAbove[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

QString printable(QString text)
{
    text.replace(u"\r\n"_s, u"\n"_s);
    std::ranges::replace_if(text, isUnsafe, QChar(QChar::ReplacementCharacter));
    return text;
}

QString oneLine(const QString &text, qsizetype maxLength)
{
    const QString line = printable(text.simplified());
    return line.size() <= maxLength ? line : line.first(maxLength - 1) + u'…';
}

QString shellWord(QString word)
{
    static const QRegularExpression plain(uR"(\A[\w@%+=:,./-]+\z)"_s);
    return word.contains(plain) ? word : u"'%1'"_s.arg(word.replace(u'\'', uR"('\'')"_s));
}

QString counted(qsizetype count, const QString &noun)
{
    return QLocale(QLocale::English).toString(count) + u' ' + noun + (count == 1 ? QString() : u"s"_s);
}

QString listed(const QStringList &items, qsizetype most)
{
    if (items.size() <= 1)
        return items.value(0);
    if (items.size() > most)
        return u"%1 and %2 more"_s.arg(items.first(most - 1).join(u", "), QString::number(items.size() - most + 1));
    return u"%1 and %2"_s.arg(items.first(items.size() - 1).join(u", "), items.last());
}

QString shortDuration(Duration duration)
{
    using namespace std::chrono;
    if (duration < 90s)
        return u"%1 s"_s.arg(duration_cast<seconds>(std::max(duration, 0ms)).count());
    if (duration < 90min)
        return u"%1 min"_s.arg(duration_cast<minutes>(duration).count());
    if (duration < 48h)
        return u"%1 h"_s.arg(duration_cast<hours>(duration).count());
    return u"%1 d"_s.arg(duration_cast<days>(duration).count());
}

QString nearestName(const QString &name, const QStringList &candidates)
{
    QString nearest;
    qsizetype limit = std::max<qsizetype>(1, (name.size() + 1) / 3);
    for (const QString &candidate : candidates) {
        if (std::abs(candidate.size() - name.size()) > limit)
            continue;
        const qsizetype distance = editDistance(name, candidate);
        // Of two that are as near, one with the same letters has only had them swapped.
        const auto rank = [&name](const QString &other) {
            return std::pair(!std::ranges::is_permutation(name, other), other);
        };
        const bool winsTie = distance == limit && (nearest.isEmpty() || rank(candidate) < rank(nearest));
        if (distance < limit || winsTie) {
            nearest = candidate;
            limit = distance;
        }
    }
    return nearest;
}

} // namespace Pilothouse
