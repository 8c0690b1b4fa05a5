#pragma once

#include "controllers/pods/consul/catalog.h"
#include "controllers/pods/injector.h"
#include "controllers/pods/planning/decide.h"
#include "controllers/pods/provenance.h"
#include "core/runtime/writing/destination.h"

namespace Pilothouse::Consul {

/// Mirrors pods in Consul, as consul-k8s does. Its rows are the pods; what Consul holds for pods that have gone; and,
/// under the name POD@NODE, what it holds on nodes that are not this cluster's.
class PodController : public Controller
{
    Q_OBJECT

public:
    static ControllerInfo describe();

    PodController(Cluster &cluster, Clock &clock, Connection connection, Settings settings);

    /// For the write gate, under the name consulDestination.
    [[nodiscard]] std::unique_ptr<Pilothouse::Destination> makeDestination();

    [[nodiscard]] ControllerInfo info() const override { return describe(); }
    void start() override;
    [[nodiscard]] FeedStatus status() const override;
    [[nodiscard]] Presence counterpart() const override;
    [[nodiscard]] Result<> mayReconcile() const override;

    Task<PassResult> pass(ObjectId id, StopToken stop) override;
    void invalidateCache(const ObjectId &id) override { m_invalidated.insert(id); }
    [[nodiscard]] Decision placeholder(const ObjectId &id) const override;
    [[nodiscard]] Conclusion conclude(const Decision &decision, const RunReport &report) override;

    void reconfigure(const Connection &connection, const Settings &settings);
    [[nodiscard]] const Connection &connection() const { return m_connection; }
    /// Null if no Consul is configured.
    [[nodiscard]] std::shared_ptr<Catalog> catalog() const { return m_catalog; }
    /// The Deployment from which the settings that the user has not given were read; with no name if there is none.
    [[nodiscard]] ObjectId injector() const { return m_injector; }
    [[nodiscard]] const Guesswork &guesswork() const { return m_guesswork; }
    /// With the wanted entries in full, whether or not there is a Consul.
    [[nodiscard]] Gathered explain(const ObjectId &id) const;

private:
    void followInjector();
    void openCatalog();
    void followCatalog(const QList<ObjectId> &owners);
    void reconsiderAll();
    [[nodiscard]] bool hasReadConsul() const { return m_catalog && !m_catalog->isLoading() && m_catalog->outcome(); }
    [[nodiscard]] ObjectId rowOf(const ObjectId &entry, const Held &held) const;
    [[nodiscard]] Gathered gather(const ObjectId &id, const PodPtr &pod, bool wantsEntries) const;
    void gatherHeld(Gathered &gathered) const;
    [[nodiscard]] std::optional<Decision> decideOn(const ObjectId &id, const PodPtr &pod);
    Task<PassResult> decideWithRights(ObjectId id, StopToken stop);
    [[nodiscard]] std::optional<Decision> decideOnConsul() const;

    Cluster &m_cluster;
    Clock &m_clock;
    Connection m_connection;
    Settings m_given;
    Settings m_settings; ///< Those, completed by the injector's.
    ObjectId m_injector;
    Guesswork m_guesswork;
    std::unique_ptr<PodWatch> m_pods;
    std::unique_ptr<Provenance> m_provenance;
    std::unique_ptr<InjectorWatch> m_counterpart;
    std::shared_ptr<Catalog> m_catalog;
    Relation m_wanted; ///< From a row to the entries that it wants, and that are held for someone else.
    Relation m_orphans; ///< From a row with no pod to the pod that its entries name.
    QSet<ObjectId> m_invalidated;
};

} // namespace Pilothouse::Consul
