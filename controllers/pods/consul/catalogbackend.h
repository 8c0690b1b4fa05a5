#pragma once

#include "controllers/pods/consul/backend.h"

namespace Pilothouse::Consul::V1 {

class CatalogBackend : public Backend
{
public:
    /// False if the server refuses the V1 catalog, as one with the V2 catalog does.
    static Task<Result<bool>> isServed(Client &client, StopToken stop);

    CatalogBackend(Client &client, Settings settings);

    Task<Result<Registrations>> read(StopToken stop) override;
    Task<Result<Current>> readOne(ObjectId id, StopToken stop) override;
    Task<Result<>> write(Step step, Current current, WritePermit permit, StopToken stop) override;
    [[nodiscard]] Held heldAs(const ObjectId &id, const QJsonObject &body) const override;

private:
    /// By node and by the check's id.
    using Checks = QHash<std::pair<QString, QString>, QJsonObject>;

    static Checks checksIn(const QJsonDocument &list);

    [[nodiscard]] Request requestFor(const QStringList &path) const;
    /// Of the synthetic nodes.
    Task<Result<QJsonDocument>> list(QStringList path, StopToken stop);
    /// The leader's answer, which may hold more than what has \a value in its \a field.
    Task<Result<QJsonDocument>> lookUp(QStringList path, QString field, QString value, StopToken stop);
    [[nodiscard]] Registrations registrationsOn(const QJsonDocument &node, const Checks &checks) const;

    Client &m_client;
    Settings m_settings;
};

} // namespace Pilothouse::Consul::V1
