#pragma once

#include "controllers/pods/consulclient.h"
#include "controllers/pods/entry.h"
#include "core/runtime/plan.h"

namespace Pilothouse::Consul {

/// One of Consul's two APIs for holding pods.
class Backend
{
public:
    Backend() = default;
    virtual ~Backend() = default;
    Q_DISABLE_COPY_MOVE(Backend)

    /// Everything, in a number of requests that does not grow with the pods.
    virtual Task<Result<Holdings>> read(StopToken stop) = 0;
    virtual Task<Result<>> write(Step step, WritePermit permit, StopToken stop) = 0;
    /// What read() would make of an entry that is stored as \a body.
    [[nodiscard]] virtual Held heldAs(const ObjectId &id, const QJsonObject &body) const = 0;
};

} // namespace Pilothouse::Consul
