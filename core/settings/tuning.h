#pragma once

#include "core/settings/tunable.h"

namespace Pilothouse {

/// Each tunable's value: the flag's, else the stored one, else its fallback.
Result<TunableValues> tuned(const QList<Tunable> &tunables, const TunableValues &flags, const TunableValues &stored);

/// Where a tunable was given. Beside its value, tuned() keeps what each of these said, for a feature that must tell a
/// choice from a fallback, or must not mix what came from two places.
enum class Origin { Flag, Settings };
QString keyOf(const QString &name, Origin origin);

/// The values of a repeatable tunable.
QStringList valuesOf(const Tunable &tunable, const TunableValues &values);
QString joinedValues(const QString &first, const QString &second);

/// Holds the values of an approval that were stored for no cluster in particular, and so have no effect.
QString unconfirmedName(const QString &name);
QStringList unconfirmedValuesOf(const Tunable &tunable, const TunableValues &values);

} // namespace Pilothouse
