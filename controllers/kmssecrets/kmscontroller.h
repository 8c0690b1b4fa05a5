#pragma once

#include "controllers/kmssecrets/planning/claims.h"
#include "controllers/kmssecrets/planning/decide.h"

namespace Pilothouse::Kms {

/// Keeps Secrets and ConfigMaps in step with a KMS, as the KMSSecret operator does.
///
/// KMS is asked once in each resource's interval, and for a click. The passes between those, after a write or as a
/// rollout moves, decide from the values that were last fetched.
class KmsController : public Controller
{
    Q_OBJECT

public:
    static ControllerInfo describe();

    KmsController(Cluster &cluster, Clock &clock, Settings settings);

    [[nodiscard]] ControllerInfo info() const override { return describe(); }
    void start() override;
    [[nodiscard]] FeedStatus status() const override;
    [[nodiscard]] Presence counterpart() const override;

    Task<PassResult> pass(ObjectId id, StopToken stop) override;
    Task<Secrecy> secrecyOf(QJsonObject object, StopToken stop) override;
    [[nodiscard]] std::optional<Decision> observe(const ObjectId &id) override;
    void invalidateCache(const ObjectId &id) override { m_syncs.remove(id); }
    [[nodiscard]] Decision placeholder(const ObjectId &id) const override;
    [[nodiscard]] Conclusion conclude(const Decision &decision, const RunReport &report) override;

    [[nodiscard]] const Settings &settings() const { return m_settings; }
    void setSettings(const Settings &settings);
    /// No value if the resource has gone, or has no valid host.
    [[nodiscard]] std::optional<QUrl> hostOf(const ObjectId &id) const;

private:
    struct OperatorConfig : Object
    {
        OperatorConfig(const GroupKind &type, const QJsonObject &json);
        QString host;
    };

    /// What was last fetched for a resource, and what the cluster has refused since.
    struct Sync
    {
        Fetch fetch;
        QDateTime fetchedAt;
        std::optional<Stop> refusedWrite = {};
        std::optional<Error> refusedIdentity = {};
        int targetWrites = 0;
    };

    void followResources(const QList<ObjectId> &ids);
    void followWorkloads(const QList<ObjectId> &ids);
    void startCensus();
    void startAfresh();
    [[nodiscard]] QString clusterHost() const;
    [[nodiscard]] bool isFresh(const KmsSecret &resource) const;
    [[nodiscard]] Result<QList<WorkloadPtr>> consumersOf(const KmsSecret &resource) const;
    [[nodiscard]] Sighting sightingOf(const KmsSecret &resource) const;
    Task<Result<Gathered>> gather(KmsSecret resource, StopToken stop);
    Task<Result<Gathered>> withTargets(Gathered gathered, StopToken stop);

    Cluster &m_cluster;
    Clock &m_clock;
    Settings m_settings;
    Fetcher m_fetcher;
    Store<KmsSecret> m_resources;
    Store<OperatorConfig> m_config;
    QList<Store<Workload>> m_workloads;
    std::unique_ptr<CounterpartWatch> m_operator; ///< By its Lease.
    QHash<ObjectId, Presence> m_operatorWorkloads;
    std::unique_ptr<Census> m_census; ///< Not before there is a resource.
    QHash<ObjectId, std::pair<QString, qint64>> m_specs; ///< The UID and generation that each sync and token is for.
    QHash<ObjectId, Sync> m_syncs;
    Claims m_claims{m_resources, m_settings};
};

} // namespace Pilothouse::Kms
