#pragma once

#include "controllers/pods/consul/backend.h"

namespace Pilothouse::Consul::V2 {

/// The resource service, in its HTTP form.
class ResourceBackend : public Backend
{
public:
    /// Whether it lists Workloads. Every Consul from 1.17 to 1.19 does, whichever catalog it uses.
    static Task<Result<bool>> isServed(Client &client, StopToken stop);

    ResourceBackend(Client &client, Settings settings, Server server);

    Task<Result<Registrations>> read(StopToken stop) override;
    Task<Result<Current>> readOne(ObjectId id, StopToken stop) override;
    Task<Result<>> write(Step step, Current current, WritePermit permit, StopToken stop) override;
    [[nodiscard]] Held heldAs(const ObjectId &id, const QJsonObject &body) const override;

private:
    [[nodiscard]] Request requestFor(const QByteArray &method, const ObjectId &id, const QJsonObject &body = {}) const;
    [[nodiscard]] QJsonObject asWeWouldSend(const ObjectId &id, const QJsonValue &stored) const;

    Client &m_client;
    Settings m_settings;
    Server m_server;
};

} // namespace Pilothouse::Consul::V2
