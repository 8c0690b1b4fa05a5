#pragma once

#include "controllers/kustomizations/apply/rendering/round.h"
#include "controllers/kustomizations/apply/sources/artifacts.h"
#include "controllers/kustomizations/apply/sources/standing.h"

namespace Pilothouse::Flux {

/// What one source comes to in a checkout.
struct LocalSource
{
    Result<Revision> revision; ///< Or why its files are elsewhere.
    QString branch = {}; ///< The one that it follows.
    QStringList mismatches = {};
    QStringList remarks = {};
};

/// Makes of a checkout the artifact that Flux would make of it, going by the cluster's definition of each source.
class LocalSources
{
public:
    LocalSources(Cluster &cluster, Artifacts &artifacts);

    /// The round must have a checkout. \a parentBranch is the branch that it already stands for, if there is one.
    Task<Result<LocalSource>> resolve(ObjectId id, QString parentBranch, const Round *round, StopToken stop,
                                      int depth = 0);

private:
    /// All that an artifact is made from.
    struct Ingredients
    {
        QList<SourceTreePtr> trees;
        QJsonValue spec;
        QString root = {};
        QString revision = {}; ///< Empty to name it by its contents.

        bool operator==(const Ingredients &) const = default;
    };

    Task<Result<LocalSource>> fetched(SourceFacts facts, const Round *round, StopToken stop, int depth);
    Task<Result<LocalSource>> generated(SourceFacts facts, const Round *round, StopToken stop, int depth);
    /// Runs \a work on a worker, unless the last artifact of that source had the same ingredients.
    Task<Result<Revision>> make(ObjectId id, Ingredients ingredients, std::function<Result<SourceTree>()> work,
                                StopToken stop);

    Access m_home;
    Artifacts &m_artifacts;
    QHash<ObjectId, std::pair<Ingredients, Revision>> m_made;
};

} // namespace Pilothouse::Flux
