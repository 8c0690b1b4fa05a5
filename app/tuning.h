#pragma once

#include "core/base/tunable.h"

namespace Pilothouse {

/// Each tunable's value: the flag's, else the stored one, else its fallback.
Result<TunableValues> tuned(const TunableValues &flags, const TunableValues &stored);

/// The values of a repeatable tunable.
QStringList valuesOf(const Tunable &tunable, const TunableValues &values);
QString joinedValues(const QString &first, const QString &second);

/// Holds the values of an approval that were stored for no cluster in particular, and so have no effect.
QString unconfirmedName(const QString &name);
QStringList unconfirmedValuesOf(const Tunable &tunable, const TunableValues &values);

} // namespace Pilothouse
