#pragma once

#include "core/health/finding.h"
#include "core/kube/transport/client.h"
#include "core/secrets/masking.h"

namespace Pilothouse {

Request logRequest(const LogSource &log);

/// Its last lines, within a mebibyte.
Task<Result<QString>> fetchLog(Client *client, LogSource log, int lineCount, Secrecy secrecy, StopToken stop);

} // namespace Pilothouse
