#pragma once

#include "core/base/result.h"

namespace Pilothouse::Flux {

struct Location
{
    /// "apps/shop.yaml:12"; empty if there is no file.
    [[nodiscard]] QString text() const { return line > 0 ? file + u':' + QString::number(line) : file; }

    QString file; ///< From the top of the checkout, or absolute for a folder outside it.
    int line = 0;

    bool operator==(const Location &) const = default;
};

/// A fault or a warning, with the place to mend it. It never holds a secret value.
struct Problem
{
    [[nodiscard]] QString text() const
    {
        return location.file.isEmpty() ? message : location.text() + u": "_s + message;
    }

    QString message;
    Location location = {};

    bool operator==(const Problem &) const = default;
};

template<typename T>
using Checked = std::expected<T, Problem>;

[[nodiscard]] inline std::unexpected<Problem> problem(QString message, Location location = {})
{
    return std::unexpected(Problem{std::move(message), std::move(location)});
}

} // namespace Pilothouse::Flux
