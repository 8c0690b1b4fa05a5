#pragma once

#include "core/base/result.h"

#include <array>
#include <optional>

// Versions and ranges as Masterminds' library has them, which Flux and Helm use.

namespace Pilothouse::Flux {

struct Version
{
    /// It needs all three numbers, as Flux does of a candidate, and may start with "v".
    static std::optional<Version> parse(const QString &text);

    /// Build metadata does not count.
    std::strong_ordering operator<=>(const Version &other) const;
    bool operator==(const Version &other) const { return std::is_eq(*this <=> other); }

    std::array<quint64, 3> numbers = {};
    QStringList prerelease = {};
};

class VersionRange
{
public:
    /// Such as "1.x", "^1.2", ">=1.0.0 <2.0.0" or "1.2 - 1.4 || 2".
    static Result<VersionRange> parse(const QString &text);

    [[nodiscard]] bool contains(const Version &version) const;
    /// The text of the highest of \a candidates that it contains.
    [[nodiscard]] std::optional<QString> highestOf(const QStringList &candidates) const;

private:
    struct Bound
    {
        [[nodiscard]] bool admits(const Version &candidate) const;

        QString operation;
        Version version;
        int given = 0; ///< How many numbers it has before a wildcard, or its end.
    };

    QList<QList<Bound>> m_alternatives;
};

/// The highest of \a candidates in \a range. If there is none, a NotFound that names \a subject and the newest.
Result<QString> chooseVersion(const QString &range, const QStringList &candidates, const QString &subject);

} // namespace Pilothouse::Flux
