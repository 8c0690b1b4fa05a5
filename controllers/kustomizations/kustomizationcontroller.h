#pragma once

#include "controllers/kustomizations/livesecrets.h"
#include "controllers/kustomizations/status/analyse.h"
#include "controllers/kustomizations/suspects.h"
#include "controllers/kustomizations/variablewatch.h"

namespace Pilothouse {
class Reconciler;
class Session;
} // namespace Pilothouse

namespace Pilothouse::Flux {

/// Follows Flux's objects in the cluster, works out what holds each one up, and lets the user prod Flux.
///
/// One object's state depends on all that it waits for, so the whole graph is analysed at once on a worker, and a pass
/// only looks its row up.
class KustomizationController : public Controller
{
    Q_OBJECT

public:
    static ControllerInfo describe();
    /// With its failures followed down. It is not started.
    static Reconciler &addTo(Session &session);

    explicit KustomizationController(Cluster &cluster);

    [[nodiscard]] ControllerInfo info() const override { return describe(); }
    void start() override;
    [[nodiscard]] FeedStatus status() const override;
    [[nodiscard]] Presence counterpart() const override;

    Task<PassResult> pass(ObjectId id, StopToken stop) override;
    [[nodiscard]] QList<Action> actions(const ObjectId &id) const override;
    [[nodiscard]] QList<Moment> moments() const override;
    /// Those from which its rows were decided.
    [[nodiscard]] const FluxObjects &objects() const { return m_analysed; }
    /// The objects whose trouble would explain why the row has failed.
    Task<QList<Suspect>> suspectsOf(ObjectId id, const Incidents::Watched *watched, StopToken stop);
    Task<Secrecy> secrecyOf(QJsonObject object, StopToken stop) override;

signals:
    void invalidated();

private:
    void lookForControllerOf(const GroupKind &type);
    void invalidate();
    Task<> keepAnalysing(StopToken stop);
    void publish(const Snapshot &snapshot, Decisions decisions);
    [[nodiscard]] FeedStatus statusOfStores() const;
    [[nodiscard]] Presence presenceFor(const GroupKind &type) const;
    [[nodiscard]] Snapshot takeSnapshot();

    Cluster &m_cluster;
    QHash<GroupKind, Store<FluxObject>> m_stores;
    VariableWatch m_variables;
    LiveSecrets m_secrets;
    Suspects m_suspects;
    std::map<QString, CounterpartWatch> m_flux; ///< By the name of the controller.
    bool m_isOutdated = true;
    bool m_hasCaughtUp = false; ///< The decisions come from stores that were live.
    FluxObjects m_analysed;
    Decisions m_decisions;
    Scope m_scope;
};

} // namespace Pilothouse::Flux
