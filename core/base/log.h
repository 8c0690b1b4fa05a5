#pragma once

#include <QLoggingCategory>

// A line holds no body, header or message that has not been masked. Debug lines are written only under -v.

namespace Pilothouse {

Q_DECLARE_LOGGING_CATEGORY(requestLog)
Q_DECLARE_LOGGING_CATEGORY(watchLog)
Q_DECLARE_LOGGING_CATEGORY(queueLog)
Q_DECLARE_LOGGING_CATEGORY(runLog)
Q_DECLARE_LOGGING_CATEGORY(programLog)

} // namespace Pilothouse
