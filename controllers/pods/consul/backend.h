#pragma once

#include "controllers/pods/consul/consulclient.h"
#include "controllers/pods/mesh/entry.h"
#include "core/runtime/plans/plan.h"

namespace Pilothouse::Consul {

/// One entry, as it was read a moment ago.
struct Current
{
    std::optional<Held> held = {}; ///< No value if Consul has none.
    QString version = {}; ///< For a compare-and-swap.
};

/// One of Consul's two APIs for holding pods.
class Backend
{
public:
    Backend() = default;
    virtual ~Backend() = default;
    Q_DISABLE_COPY_MOVE(Backend)

    /// Everything, in a number of requests that does not grow with the pods.
    virtual Task<Result<Registrations>> read(StopToken stop) = 0;
    virtual Task<Result<Current>> readOne(ObjectId id, StopToken stop) = 0;
    /// Fails with a conflict if the entry is no longer \a current, as far as the API can tell.
    virtual Task<Result<>> write(Step step, Current current, WritePermit permit, StopToken stop) = 0;
    /// What read() would make of an entry that is stored as \a body.
    [[nodiscard]] virtual Held heldAs(const ObjectId &id, const QJsonObject &body) const = 0;
};

} // namespace Pilothouse::Consul
