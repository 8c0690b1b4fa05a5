#pragma once

#include "core/runtime/writing/destination.h"

namespace Pilothouse {
class Cluster;
}

namespace Pilothouse::Consul {

class PodController;

/// Whichever Consul the controller is reading.
class ConsulDestination : public Pilothouse::Destination
{
public:
    /// Nothing is written after the controller has gone, since its reconciler ends every run first.
    ConsulDestination(const PodController &controller, const Cluster &cluster);

    [[nodiscard]] Address address() const override;
    Task<Result<WriteReply>> write(Step step, WritePermit permit, StopToken stop) override;

private:
    const PodController &m_controller;
    const Cluster &m_cluster;
};

} // namespace Pilothouse::Consul
