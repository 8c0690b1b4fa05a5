#include "controllers/kustomizations/source/glob.h"

#include <QStringList>
#include <QVarLengthArray>

namespace Pilothouse::Flux {

Glob::Glob(QStringView pattern)
{
    while (!pattern.isEmpty()) {
        const QChar first = pattern.front();
        if (first == u'*' || first == u'?') {
            pattern.slice(1);
            m_elements.append({{}, true, first == u'*'});
        } else if (first == u'[') {
            m_elements.append(takeClass(pattern.slice(1)));
        } else {
            const QChar literal = takeCharacter(pattern);
            m_elements.append({{{literal, literal}}});
        }
    }
}

QChar Glob::takeCharacter(QStringView &rest)
{
    if (rest.startsWith(u'\\'))
        rest.slice(1);
    if (rest.isEmpty()) {
        m_isMalformed = true;
        return {};
    }
    return std::exchange(rest, rest.sliced(1)).front();
}

Glob::Element Glob::takeClass(QStringView &rest)
{
    const auto skip = [&rest](QChar wanted) {
        const bool isThere = rest.startsWith(wanted);
        rest.slice(isThere ? 1 : 0);
        return isThere;
    };
    const auto takeBound = [&] {
        m_isMalformed = m_isMalformed || rest.startsWith(u'-') || rest.startsWith(u']');
        return takeCharacter(rest);
    };
    Element element{{}, skip(u'^')};
    do {
        const QChar low = takeBound();
        element.ranges.append({low, skip(u'-') ? takeBound() : low});
    } while (!m_isMalformed && !skip(u']'));
    return element;
}

bool Glob::Element::accepts(QChar character) const
{
    const auto holds = [character](const auto &range) { return range.first <= character && character <= range.second; };
    return std::ranges::any_of(ranges, holds) != isNegated;
}

bool Glob::matches(QStringView text) const
{
    // Every file of a repository meets every ignore pattern, and nearly all of those meetings can end here.
    if (!text.isEmpty() && !m_elements.isEmpty() && !m_elements.last().accepts(text.back()))
        return false;
    return matchingPrefixes(text).endsWith(text.size());
}

QList<qsizetype> Glob::matchingPrefixes(QStringView text) const
{
    // reached[i]: the text so far can be matched by the first i elements.
    const qsizetype count = m_elements.size();
    QVarLengthArray<bool> reached(count + 1, false);
    reached[0] = !m_isMalformed;
    QList<qsizetype> lengths;
    for (qsizetype length = 0; reached.contains(true); ++length) {
        for (qsizetype i = 0; i < count; ++i)
            reached[i + 1] = reached[i + 1] || (reached[i] && m_elements[i].isRun);
        if (reached[count])
            lengths.append(length);
        if (length == text.size())
            break;
        for (qsizetype i = count; i >= 0; --i) {
            const bool stays = i < count && reached[i] && m_elements[i].isRun;
            reached[i] = stays || (i > 0 && reached[i - 1] && m_elements[i - 1].accepts(text[length]));
        }
    }
    return lengths;
}

bool matchesPath(const QString &pattern, const QString &path)
{
    const QStringList names = path.split(u'/');
    QList<bool> reached(names.size() + 1);
    reached[0] = true;
    for (const QString &segment : pattern.split(u'/')) {
        if (segment == u"**") {
            std::fill(std::ranges::find(reached, true), reached.end(), true);
            continue;
        }
        const Glob glob(segment);
        for (qsizetype i = names.size(); i >= 0; --i)
            reached[i] = i > 0 && reached[i - 1] && glob.matches(names[i - 1]);
    }
    return reached.last();
}

} // namespace Pilothouse::Flux
