#pragma once

#include "controllers/kustomizations/charts/chart.h"
#include "controllers/kustomizations/checkout/sources.h"
#include "controllers/kustomizations/specs/helmrelease.h"

namespace Pilothouse::Flux {

/// What the chart of a HelmRelease comes to.
struct FoundChart
{
    /// The source that it is taken from, behind a HelmChart if the release names one.
    ObjectId sourceId;
    Source source;
    /// Awaited while it is being fetched. If the source has failed or is skipped, this only repeats that.
    Result<ChartPtr> chart = {};
};

/// Does source-controller's work for charts, once for each. For one thread at a time.
class ChartFinder
{
public:
    /// The sources whose definitions find() reads.
    static QList<ObjectId> sourcesOf(const HelmRelease &release, const SourceDefinitions &definitions);

    FoundChart find(const HelmRelease &release, const SourceDefinitions &definitions, Sources &sources);
    /// Call it whenever the sources are given what has been fetched.
    void forgetAwaited();

private:
    struct Request;

    FoundChart fromHelmRepository(const Request &request, const Manifest &repository, Remotes &remotes);
    Result<ChartPtr> fromFolder(const Request &request, const Source &source, Remotes &remotes);
    Result<ChartPtr> fromArtifact(const Request &request, const Source &source, Remotes &remotes);
    Result<ChartPtr> withValuesFiles(ChartRecipe recipe, const Request &request, const QString &folder,
                                     Remotes &remotes);
    Result<ChartPtr> assembled(const ChartRecipe &recipe, Remotes &remotes);

    QHash<QByteArray, Result<SourceTreePtr>> m_packages;
    QHash<QByteArray, Result<ChartPtr>> m_charts;
};

} // namespace Pilothouse::Flux
