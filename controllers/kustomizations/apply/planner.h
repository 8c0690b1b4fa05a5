#pragma once

#include "controllers/kustomizations/apply/fluxfinder.h"
#include "controllers/kustomizations/apply/liverenderer.h"
#include "controllers/kustomizations/apply/stages.h"
#include "core/graph/graph.h"

namespace Pilothouse::Flux {

/// What applying one Kustomization from here would do.
struct Preview
{
    [[nodiscard]] Node verdict() const;
    /// The plan's steps, without those that only keep its status and finalizer.
    [[nodiscard]] QList<Step> changes() const;

    ObjectId id;
    Plan plan = {}; ///< There may be one to look at even with a setback.
    std::optional<Setback> setback = {};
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
    Task<Attempt<Recipe>> recipeFor(ObjectId id, Round *round, StopToken stop);
    Task<Preview> preview(ObjectId id, Round *round, StopToken stop);

private:
    Task<Attempt<void>> planApply(Recipe recipe, Preview *preview, Round *round, StopToken stop);
    Task<Attempt<void>> planFinalizer(QJsonObject live, Preview *preview, Round *round, StopToken stop);
    Task<Attempt<Revision>> revisionFor(Recipe recipe, Preview *preview, const Round *round, StopToken stop);
    Task<Attempt<void>> compare(Recipe recipe, Rendering rendering, Gathered *gathered, const Round *round,
                                StopToken stop);
    /// Readies \a status to add to the history, if the cluster's CRD keeps one.
    Task<Attempt<void>> prepareHistory(Recipe recipe, SourceTreePtr tree, StatusWriter *status, Round *round,
                                       StopToken stop);
    Task<Attempt<void>> planOwnCreation(Recipe recipe, Gathered *gathered, StopToken stop);

    Access m_home;
    WriteGate &m_gate;
    FluxFinder m_flux;
    Accesses m_accesses;
    Artifacts m_artifacts;
    LiveRenderer m_renderer;
};

} // namespace Pilothouse::Flux
