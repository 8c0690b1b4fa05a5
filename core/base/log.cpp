#include "core/base/log.h"

namespace Pilothouse {

// Silent until the application has said where lines go.
Q_LOGGING_CATEGORY(requestLog, "pilothouse.request", QtWarningMsg)
Q_LOGGING_CATEGORY(watchLog, "pilothouse.watch", QtWarningMsg)
Q_LOGGING_CATEGORY(queueLog, "pilothouse.queue", QtWarningMsg)
Q_LOGGING_CATEGORY(runLog, "pilothouse.run", QtWarningMsg)
Q_LOGGING_CATEGORY(programLog, "pilothouse.program", QtWarningMsg)

} // namespace Pilothouse
