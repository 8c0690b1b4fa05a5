#pragma once

#include "core/base/async.h"
#include "core/kube/transport/writepermit.h"
#include "core/runtime/plans/plan.h"

namespace Pilothouse {

/// Somewhere that steps are written to, behind the gate. A controller that writes elsewhere than the cluster adds one.
class Destination
{
public:
    /// For the journal.
    struct Address
    {
        QString context;
        QString server;
        QString identity;
    };

    Destination() = default;
    virtual ~Destination() = default;
    Q_DISABLE_COPY_MOVE(Destination)

    [[nodiscard]] virtual Address address() const = 0;
    /// Must call WritePermit::check() just before sending, and store nothing if the permit is for a dry run.
    virtual Task<Result<WriteReply>> write(Step step, WritePermit permit, StopToken stop) = 0;
};

} // namespace Pilothouse
