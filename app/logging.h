#pragma once

#include <QString>

namespace Pilothouse {

/// Sends Pilothouse's logging categories, masked, to \a file if it names one. \a isVerbose adds the debug lines, and
/// copies all to standard error. Qt's own warnings go to both, as they would without this.
void startLogging(const QString &file, bool isVerbose);

} // namespace Pilothouse
