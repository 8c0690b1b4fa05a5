#pragma once

#include "app/cli/terminal.h"
#include "app/invocation.h"

namespace Pilothouse {

/// Shows the window until it is closed, or saves its picture. Needs a QApplication.
/// It warns if \a environment is an error.
Task<Result<Exit>> openWindow(Invocation invocation, Result<> environment, StopToken interrupted);

} // namespace Pilothouse
