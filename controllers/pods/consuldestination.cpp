#include "controllers/pods/consuldestination.h"

#include "controllers/pods/podcontroller.h"

namespace Pilothouse::Consul {

ConsulDestination::ConsulDestination(const PodController &controller, const Cluster &cluster)
    : m_controller(controller)
    , m_cluster(cluster)
{
}

Pilothouse::Destination::Address ConsulDestination::address() const
{
    return {m_cluster.config().name, m_controller.connection().url(), m_cluster.identity()};
}

Task<Result<WriteReply>> ConsulDestination::write(Step step, WritePermit permit, StopToken stop)
{
    const std::shared_ptr<Catalog> catalog = m_controller.catalog();
    if (!catalog)
        co_return failure(Error::Kind::Refused, u"No Consul is configured."_s);
    const Result<> written = co_await catalog->write(step, permit, stop);
    co_return written.transform([&step] { return WriteReply{step.after}; });
}

} // namespace Pilothouse::Consul
