#pragma once

#include "core/base/async.h"
#include "core/graph/graph.h"

namespace Pilothouse {

enum class ImageFormat { Svg, Png };

/// The whole graph as the window draws it, as the bytes of a file. Needs a QApplication, but no display.
Task<Result<QByteArray>> graphImage(Graph graph, ImageFormat format, StopToken stop);

} // namespace Pilothouse
