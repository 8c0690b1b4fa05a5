#pragma once

#include <QList>
#include <QString>

namespace Pilothouse::Flux {

/// A pattern as Go reads it: `*`, `?`, `[a-z]`, `[^x]` and backslash escapes. A slash is an ordinary character, and a
/// malformed pattern matches nothing. Matching takes the length of the text times that of the pattern, at worst.
class Glob
{
public:
    explicit Glob(QStringView pattern);

    [[nodiscard]] bool matches(QStringView text) const;
    /// The length of each start of \a text that matches, shortest first.
    [[nodiscard]] QList<qsizetype> matchingPrefixes(QStringView text) const;

private:
    /// One character from the ranges, or with isRun any number of any.
    struct Element
    {
        [[nodiscard]] bool accepts(QChar character) const;

        QList<std::pair<QChar, QChar>> ranges;
        bool isNegated = false;
        bool isRun = false;
    };

    QChar takeCharacter(QStringView &rest);
    Element takeClass(QStringView &rest);

    QList<Element> m_elements;
    bool m_isMalformed = false;
};

/// Whether the segments of \a pattern match all those of \a path. A segment "**" stands for any number of them.
bool matchesPath(const QString &pattern, const QString &path);

} // namespace Pilothouse::Flux
