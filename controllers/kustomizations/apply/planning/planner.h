#pragma once

#include "controllers/kustomizations/apply/cluster/fluxfinder.h"
#include "controllers/kustomizations/apply/planning/stages.h"
#include "controllers/kustomizations/apply/rendering/liverenderer.h"
#include "core/graph/graph.h"

namespace Pilothouse::Flux {

/// What applying one Kustomization from here would do.
struct Preview
{
    [[nodiscard]] Node verdict() const;
    /// The plan's steps, without those that only keep its status and finalizer.
    [[nodiscard]] QList<Step> changes() const;

    ObjectId id;
    Plan plan = {}; ///< There may be one to look at even with an error.
    std::optional<Error> error = {};
    QStringList namesToOverride = {}; ///< Of the Kustomizations that differ from the cluster's.
    StatusWriter status = {};
    ApplySpec spec{};
    bool isFromCheckout = false;
    std::optional<Error> whyNotFromCheckout = {}; ///< Set if it is to be applied, and the round's checkout cannot do.
    bool isFluxsOwn = false; ///< Flux would apply the same, or nothing.
    QString destination = clusterDestination;
    QHash<ObjectId, QJsonObject> written = {};
};

/// Gathers, with fresh reads and dry runs, and plans. It stores nothing.
class Planner
{
public:
    struct Options
    {
        BuildOptions build;
        qint64 maxArtifactMebibytes = 256;
        QString assumedFlux = {};
    };

    Planner(Cluster &cluster, WriteGate &gate, const Options &options);

    Task<Result<Round>> beginRound(Choices choices, StopToken stop);
    Task<Result<ResolvedKustomization>> resolve(ObjectId id, Round *round, StopToken stop);
    Task<Preview> preview(ObjectId id, Round *round, StopToken stop);

private:
    Task<Result<>> planApply(ResolvedKustomization resolved, Preview *preview, Round *round, StopToken stop);
    Task<Result<>> planFinalizer(QJsonObject live, Preview *preview, Round *round, StopToken stop);
    Task<Result<Revision>> revisionFor(ResolvedKustomization resolved, Preview *preview, const Round *round,
                                       StopToken stop);
    Task<Result<>> compare(ResolvedKustomization resolved, Rendering rendering, Gathered *gathered, const Round *round,
                           StopToken stop);
    /// Readies \a status to add to the history, if the cluster's CRD keeps one.
    Task<Result<>> prepareHistory(ResolvedKustomization resolved, SourceTreePtr tree, StatusWriter *status,
                                  Round *round, StopToken stop);
    Task<Result<>> planOwnCreation(ResolvedKustomization resolved, Gathered *gathered, StopToken stop);

    Access m_home;
    WriteGate &m_gate;
    FluxFinder m_flux;
    Accesses m_accesses;
    Artifacts m_artifacts;
    LiveRenderer m_renderer;
};

} // namespace Pilothouse::Flux
