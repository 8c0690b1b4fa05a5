#pragma once

#include "core/graph/state.h"

#include <QIcon>

class QPainter;

namespace Pilothouse {

/// Each state has a shape of its own, so that none is told by colour alone.
void paintStateGlyph(QPainter &painter, const QRectF &box, State state);

/// The same, as an icon that is sharp at any scale and follows the theme.
QIcon stateIcon(State state);

} // namespace Pilothouse
