#pragma once

#include "app/cli/terminal.h"
#include "app/invocation.h"

namespace Pilothouse {

/// Shows the window until it is closed, or saves its picture. Needs a QApplication.
Task<Result<Exit>> openWindow(Invocation invocation, StopToken interrupted);

/// The portable build brings its own typeface. Elsewhere this does nothing.
void loadBundledFonts();

} // namespace Pilothouse
