#pragma once

#include "controllers/kustomizations/apply/rendering/localsources.h"
#include "controllers/kustomizations/builder/builder.h"
#include "controllers/kustomizations/fetch/fetcher.h"

namespace Pilothouse::Flux {

/// Which Kustomization is applied under an id, and from where.
struct ResolvedKustomization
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
    Task<Result<ResolvedKustomization>> resolve(ObjectId id, Round *round, StopToken stop, int depth = 0);
    Task<Result<Rendering>> render(ResolvedKustomization resolved, SourceTreePtr tree, Round *round, StopToken stop);
    /// For status.history. Call it after render().
    Task<Result<QString>> digestOf(ResolvedKustomization resolved, SourceTreePtr tree, Round *round, StopToken stop);

private:
    /// The result has no Kustomization if the checkout has none.
    Task<Result<ResolvedKustomization>> defineInCheckout(ObjectId id, ResolvedKustomization resolved, Round *round,
                                                         StopToken stop, int depth);
    Task<Result<ResolvedKustomization>> asEntryEmitsIt(ResolvedKustomization root, Prediction entry, Round *round,
                                                       StopToken stop);
    Task<Result<ResolvedKustomization>> findSource(ResolvedKustomization resolved, Round *round, StopToken stop);
    Task<Result<Job>> jobFor(ResolvedKustomization resolved, SourceTreePtr tree, Round *round, StopToken stop);
    Task<Result<Job>> withRemoteBases(Job job, StopToken stop);
    Task<Result<QList<Manifest>>> variablesOf(KustomizationPtr kustomization, Round *round, StopToken stop);

    Access m_home;
    LocalSources m_sources;
    BuildOptions m_options;
    std::shared_ptr<Builder> m_builder;
    SourceFetcher m_fetcher;
};

} // namespace Pilothouse::Flux
