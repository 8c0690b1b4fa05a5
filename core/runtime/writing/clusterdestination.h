#pragma once

#include "core/runtime/writing/destination.h"

namespace Pilothouse {

class Cluster;

/// Turns steps into API requests, and lays the replies over the stores.
class ClusterDestination : public Destination
{
public:
    explicit ClusterDestination(Cluster &cluster);

    [[nodiscard]] Address address() const override;
    Task<Result<WriteReply>> write(Step step, WritePermit permit, StopToken stop) override;

private:
    Cluster &m_cluster;
};

} // namespace Pilothouse
