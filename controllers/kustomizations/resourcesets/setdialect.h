#pragma once

#include "core/gotemplate/template.h"

#include <QJsonObject>

namespace Pilothouse::Flux {

/// Go's templates as the Flux Operator sets them up, for one input.
GoTemplate::Dialect dialectOfSets(const QJsonObject &input);

} // namespace Pilothouse::Flux
