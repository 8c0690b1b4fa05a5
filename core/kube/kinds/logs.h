#pragma once

#include "core/kube/transport/client.h"
#include "core/secrets/masking.h"

namespace Pilothouse {

struct LogRequest
{
    ObjectId pod;
    QString container;
    bool isPrevious = false; ///< Of its last run before this one.
};

/// Its last 500 lines, within a mebibyte.
Task<Result<QString>> fetchLog(Client *client, LogRequest log, Secrecy secrecy, StopToken stop);

} // namespace Pilothouse
