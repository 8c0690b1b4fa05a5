#pragma once

#include "core/objects/fieldaddress.h"

#include <QMap>

namespace Pilothouse {

/// The scalars of one object in block-style YAML, by the lines on which they start, from 1.
QMap<int, FieldAddress> fieldsByLine(const QString &yaml);

} // namespace Pilothouse
