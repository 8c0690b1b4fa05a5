#include "controllers/kustomizations/remote/semver.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

constexpr qsizetype longestRange = 512;
const QString suffixes = uR"((?:-([0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*))?(?:\+[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*)?)"_s;

/// Numbers come before words.
std::strong_ordering orderOfIdentifiers(const QString &left, const QString &right)
{
    const auto rank = [](const QString &identifier) {
        bool isNumber = false;
        const quint64 number = identifier.toULongLong(&isNumber);
        return std::tuple(!isNumber, number, isNumber ? std::string() : identifier.toStdString());
    };
    return rank(left) <=> rank(right);
}

} // namespace

std::optional<Version> Version::parse(const QString &text)
{
    static const QRegularExpression form(
        uR"(\Av?(0|[1-9]\d{0,18})\.(0|[1-9]\d{0,18})\.(0|[1-9]\d{0,18})%1\z)"_s.arg(suffixes));
    const QRegularExpressionMatch match = form.match(text);
    if (!match.hasMatch())
        return std::nullopt;
    return Version{{match.captured(1).toULongLong(), match.captured(2).toULongLong(), match.captured(3).toULongLong()},
                   match.captured(4).split(u'.', Qt::SkipEmptyParts)};
}

std::strong_ordering Version::operator<=>(const Version &other) const
{
    if (numbers != other.numbers)
        return numbers <=> other.numbers;
    if (prerelease.isEmpty() || other.prerelease.isEmpty())
        return prerelease.isEmpty() <=> other.prerelease.isEmpty();
    return std::lexicographical_compare_three_way(prerelease.cbegin(), prerelease.cend(), other.prerelease.cbegin(),
                                                  other.prerelease.cend(), orderOfIdentifiers);
}

Result<VersionRange> VersionRange::parse(const QString &text)
{
    static const QRegularExpression hyphenated(uR"(([^\s,|]+)\s+-\s+([^\s,|]+))"_s);
    static const QRegularExpression bound(
        uR"(\G\s*(!=|>=|=>|<=|=<|~>|[=<>~^]?)\s*v?(\d{1,19}|[xX*])(?:\.(\d{1,19}|[xX*]))?(?:\.(\d{1,19}|[xX*]))?%1(?:\s*,|\s+|\z))"_s
            .arg(suffixes));
    const auto malformed = [&text] {
        return failure(Error::Kind::BadInput, u"\"%1\" is not a version or a range."_s.arg(oneLine(text, 80)));
    };
    if (text.size() > longestRange)
        return malformed();

    VersionRange range;
    for (const QString &written : text.split(u"||"_s)) {
        const QString alternative = written.trimmed().replace(hyphenated, uR"(>=\1 <=\2)"_s);
        QList<Bound> &bounds = range.m_alternatives.emplaceBack();
        qsizetype end = 0;
        for (const QRegularExpressionMatch &match : bound.globalMatch(alternative)) {
            Bound next{match.captured(1), {{}, match.captured(5).split(u'.', Qt::SkipEmptyParts)}};
            for (bool isNumber = true; isNumber && next.given < 3; next.given += isNumber ? 1 : 0)
                next.version.numbers.at(next.given) = match.captured(2 + next.given).toULongLong(&isNumber);
            bounds.append(next);
            end = match.capturedEnd();
        }
        if (bounds.isEmpty() || end < alternative.size())
            return malformed();
    }
    return range;
}

bool VersionRange::Bound::admits(const Version &candidate) const
{
    const auto orderOfFirst = [&](int count) {
        return std::lexicographical_compare_three_way(candidate.numbers.begin(), candidate.numbers.begin() + count,
                                                      version.numbers.begin(), version.numbers.begin() + count);
    };
    const auto sharesFirst = [&](int count) { return candidate >= version && std::is_eq(orderOfFirst(count)); };
    const bool isExact = given == 3;
    const bool isEqual = isExact ? candidate == version : sharesFirst(given);

    if (operation == u"!=")
        return !isEqual;
    if (operation == u"<")
        return candidate < version;
    if (operation == u">=" || operation == u"=>")
        return candidate >= version;
    if (operation == u">")
        return isExact || given == 0 ? candidate > version : std::is_gt(orderOfFirst(given));
    if (operation == u"<=" || operation == u"=<")
        return isExact ? candidate <= version : std::is_lteq(orderOfFirst(given));
    if (operation.startsWith(u'~'))
        return sharesFirst(isExact && version.numbers == Version().numbers ? 0 : std::min(given, 2));
    if (operation == u"^") {
        const auto firstNotZero = std::ranges::find_if(version.numbers, [](quint64 number) { return number > 0; });
        return sharesFirst(std::min<int>(given, firstNotZero - version.numbers.begin() + 1));
    }
    return isEqual;
}

bool VersionRange::contains(const Version &version) const
{
    const auto namesPrerelease = [](const Bound &bound) { return !bound.version.prerelease.isEmpty(); };
    const auto admits = [&version](const Bound &bound) { return bound.admits(version); };
    return std::ranges::any_of(m_alternatives, [&](const QList<Bound> &bounds) {
        return (version.prerelease.isEmpty() || std::ranges::any_of(bounds, namesPrerelease))
               && std::ranges::all_of(bounds, admits);
    });
}

std::optional<QString> VersionRange::highestOf(const QStringList &candidates) const
{
    std::optional<QString> chosen;
    Version highest;
    for (const QString &candidate : candidates) {
        const std::optional<Version> version = Version::parse(candidate);
        if (version && contains(*version) && (!chosen || *version > highest)) {
            chosen = candidate;
            highest = *version;
        }
    }
    return chosen;
}

Result<QString> chooseVersion(const QString &range, const QStringList &candidates, const QString &subject)
{
    const Result<VersionRange> parsed = VersionRange::parse(range);
    if (!parsed)
        return failure(parsed.error());
    if (const std::optional<QString> chosen = parsed->highestOf(candidates))
        return *chosen;
    const std::optional<QString> newest = VersionRange::parse(u"*"_s).value_or(VersionRange()).highestOf(candidates);
    const QString hint = newest ? u" The newest is %1."_s.arg(*newest) : QString();
    return failure(Error::Kind::NotFound, u"%1 has no version that matches %2.%3"_s.arg(subject, range, hint));
}

} // namespace Pilothouse::Flux
