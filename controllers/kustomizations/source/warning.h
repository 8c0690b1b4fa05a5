#pragma once

#include "core/base/result.h"

namespace Pilothouse::Flux {

/// Something to mend that stops nothing. It never holds a secret value.
struct Warning
{
    [[nodiscard]] QString text() const { return location.before(message); }

    QString message;
    Location location = {};

    bool operator==(const Warning &) const = default;
};

} // namespace Pilothouse::Flux
