#pragma once

#include "controllers/kustomizations/apply/planning/planner.h"
#include "core/graph/relation.h"
#include "core/runtime/running/controller.h"

namespace Pilothouse::Flux {

/// Automatic mode for Kustomizations: does kustomize-controller's work while that is away. It applies the cluster's
/// artifacts or one pinned commit, and so never a file that was merely saved. It never goes from one to the other.
class ApplyController : public Controller
{
    Q_OBJECT

public:
    static ControllerInfo describe();

    ApplyController(Cluster &cluster, WriteGate &gate, const Planner::Options &options);

    [[nodiscard]] Planner &planner() { return m_planner; }
    /// Call it before start().
    void setChoices(const Choices &choices) { m_choices = choices; }

    [[nodiscard]] ControllerInfo info() const override { return describe(); }
    void start() override;
    [[nodiscard]] FeedStatus status() const override;
    [[nodiscard]] Presence counterpart() const override;

    Task<PassResult> pass(ObjectId id, StopToken stop) override;
    [[nodiscard]] std::optional<Decision> observe(const ObjectId &id) override;
    [[nodiscard]] Conclusion conclude(const Decision &decision, const RunReport &report) override;

private:
    /// What conclude() needs of a pass.
    struct Latest
    {
        StatusWriter status;
        ApplySpec spec{};
    };

    void follow(const QList<ObjectId> &ids);
    void watchVariables();
    [[nodiscard]] bool isStuckInCluster(const ObjectId &dependency) const;
    [[nodiscard]] std::shared_ptr<const FluxObject> find(const ObjectId &id) const;

    Cluster &m_cluster;
    Planner m_planner;
    Choices m_choices;
    QHash<GroupKind, Store<FluxObject>> m_stores;
    QList<Store<Object>> m_variables;
    std::unique_ptr<CounterpartWatch> m_flux;
    Relation m_needs;
    /// What each object last meant for its own pass, and for those of others. Any other change causes none.
    QHash<ObjectId, std::pair<QString, QString>> m_triggers;
    QHash<ObjectId, Latest> m_latest;
};

} // namespace Pilothouse::Flux
