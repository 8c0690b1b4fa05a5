#pragma once

#include "controllers/pods/backend.h"

namespace Pilothouse::Consul::V1 {

class CatalogBackend : public Backend
{
public:
    CatalogBackend(Client &client, Settings settings);

    Task<Result<Holdings>> read(StopToken stop) override;
    Task<Result<>> write(Step step, WritePermit permit, StopToken stop) override;
    [[nodiscard]] Held heldAs(const ObjectId &id, const QJsonObject &body) const override;

private:
    /// By node and by the check's id.
    using Checks = QHash<std::pair<QString, QString>, QJsonObject>;

    Task<Result<QJsonDocument>> list(QStringList path, StopToken stop);
    Task<Result<QJsonDocument>> servicesOn(QString node, StopToken stop);
    Task<Result<>> dropNode(QString node, WritePermit permit, StopToken stop);
    [[nodiscard]] Holdings holdingsOn(const QJsonDocument &node, const Checks &checks) const;

    Client &m_client;
    Settings m_settings;
};

} // namespace Pilothouse::Consul::V1
