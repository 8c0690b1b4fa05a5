#pragma once

#include "controllers/kustomizations/apply/localsources.h"
#include "controllers/kustomizations/build/builder.h"

namespace Pilothouse::Flux {

/// Which Kustomization is applied under an id, and from where.
struct Recipe
{
    [[nodiscard]] bool isSuspended() const { return kustomization->suspended || live[u"spec"][u"suspend"].toBool(); }

    KustomizationPtr kustomization;
    QJsonObject live; ///< Empty if the cluster does not have it yet.
    std::optional<Revision> local = {}; ///< No value for the cluster's artifact.
    std::optional<ObjectId> parent = {};
    QMap<ObjectId, QStringList> mismatches = {}; ///< Its own, and its ancestors'.
    SecretValues inheritedSecrets = {}; ///< A parent may substitute one into its child's spec.
    QString branch = {}; ///< The one that the checkout stands for, if it is local.
    std::optional<Error> whyNotLocal = {}; ///< Set if the checkout has it, but not its source's files.
    QStringList remarks = {};
};

/// Renders single Kustomizations with the cluster's variables and real secret values, which stay in memory.
class LiveRenderer
{
public:
    LiveRenderer(Cluster &cluster, Artifacts &artifacts, BuildOptions options);

    /// The checkout's, as its parent renders it, if the round has a checkout and that has it. Otherwise the cluster's.
    Task<Attempt<Recipe>> recipeFor(ObjectId id, Round *round, StopToken stop, int depth = 0);
    Task<Attempt<Rendering>> render(Recipe recipe, SourceTreePtr tree, Round *round, StopToken stop);
    /// For status.history. Call it after render().
    Task<Attempt<QString>> digestOf(Recipe recipe, SourceTreePtr tree, Round *round, StopToken stop);

private:
    /// Leaves the recipe without a Kustomization if the checkout has none.
    Task<Attempt<Recipe>> defineInCheckout(ObjectId id, Recipe recipe, Round *round, StopToken stop, int depth);
    Task<Attempt<Recipe>> asEntryEmitsIt(Recipe root, Prediction entry, Round *round, StopToken stop);
    Task<Attempt<Recipe>> findSource(Recipe recipe, Round *round, StopToken stop);
    Task<Setback> setbackOf(Problem failure, Job job, StopToken stop);
    Task<Attempt<QList<Manifest>>> variablesOf(KustomizationPtr kustomization, Round *round, StopToken stop);

    Access m_home;
    LocalSources m_sources;
    BuildOptions m_options;
    std::shared_ptr<Builder> m_builder;
};

} // namespace Pilothouse::Flux
