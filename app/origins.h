#pragma once

#include "core/base/tunable.h"

namespace Pilothouse {

/// Where a tunable was given. Beside its value, tuned() keeps what each of these said, for a feature that must tell a
/// choice from a fallback, or must not mix what came from two places.
enum class Origin { Flag, Settings };

/// No tunable's name has a colon.
inline QString keyOf(const QString &name, Origin origin)
{
    return name + (origin == Origin::Flag ? u":flag"_s : u":settings"_s);
}

inline void noteOrigin(TunableValues &values, const TunableValues &given, Origin origin)
{
    for (const auto &[name, value] : given.asKeyValueRange())
        values.insert(keyOf(name, origin), value);
}

} // namespace Pilothouse
