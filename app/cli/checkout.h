#pragma once

#include "app/cli/jobs.h"
#include "controllers/kustomizations/programs/githistory.h"
#include "controllers/kustomizations/render/renderer.h"

namespace Pilothouse {

inline const Flag repoFlag{u"repo"_s, u"ENTRY"_s, u"Use this checkout: a cluster's folder, or the repository's"_s};
inline const Flag rootFlag{u"root"_s, u"FOLDER"_s, u"The folder that spec.path starts from"_s};
inline const Flag sourceFlag{u"source"_s, u"ID=FOLDER"_s, u"The folder of another source, KIND/NS/NAME; repeatable"_s};
inline const Flag varFlag{u"var"_s, u"NAME=VALUE"_s, u"A variable that exists only in the cluster; repeatable"_s};
inline const Flag varFileFlag{u"var-file"_s, u"FILE"_s,
                              u"Likewise, as NAME=VALUE lines, a YAML map or a ConfigMap; repeatable"_s};
inline const Flag baseFlag{u"base"_s, u"REF"_s, u"The Git ref to compare the checkout with"_s};
inline const Flag remoteBasesFlag{u"allow-remote-bases"_s, {}, u"--local: fetch what build files name by address"_s};
inline const Flag noCacheFlag{u"no-cache"_s, {}, u"Neither read nor write the caches of builds and sources"_s};
inline const Flag offlineFlag{u"offline"_s, {}, u"Fetch nothing: take sources and charts from the cache"_s};
inline const Flag noChartsFlag{u"no-charts"_s, {}, u"Stop at each HelmRelease, without rendering its chart"_s};
inline const Flag withChartsFlag{
    u"with-charts"_s, {}, u"render -o yaml, graph: add what charts and ResourceSets make"_s};
inline const Flag noSchemasFlag{u"no-schemas"_s, {}, u"Do not check objects against their schemas"_s};
inline const Flag clusterObjectsFlag{u"cluster-objects"_s, u"FILE"_s,
                                     u"ConfigMaps, Secrets, sources and CRDs that exist only in the cluster"_s};

/// Which checkout a command renders, and how.
struct CheckoutOptions
{
    static QList<Flag> flags()
    {
        return {rootFlag,        sourceFlag,  varFlag,     varFileFlag,  clusterObjectsFlag,
                remoteBasesFlag, noCacheFlag, offlineFlag, noChartsFlag, noSchemasFlag};
    }
    /// With the entry as the only operand.
    static Result<CheckoutOptions> fromOperand(const Arguments &arguments);
    /// With the entry from --repo, which may be left out.
    static Result<CheckoutOptions> fromRepoFlag(const Arguments &arguments);

    [[nodiscard]] bool isGiven() const { return !target.entry.isEmpty(); }
    [[nodiscard]] Flux::BuildOptions buildOptions(const TunableValues &options) const;

    Flux::Target target;
    Flux::TextMap variables;
    bool usesCache = true;
    bool allowsRemoteBases = false;
    bool isOffline = false;
    bool rendersCharts = true;
    bool checksSchemas = true;
    Flux::SourceFilePtr clusterObjects = {};
};

/// The checkout that the command line names. The top of a repository stands for its only cluster.
Task<Result<Flux::Checkout>> openCheckout(Flux::Target target, StopToken stop);

QJsonObject withLocation(QJsonObject json, const Location &location);
QJsonArray warningsJson(const QList<Flux::Warning> &warnings);
QJsonObject commitJson(const Flux::CommitSummary &commit);
/// On one line.
QString commitText(const Flux::CommitSummary &commit);

/// On a terminal, a line that says how far the fetches of \a renderer have got.
void showFetches(Flux::Renderer &renderer);

/// Opens and renders it. One that has no Kustomization is an error, so that a wrong path fails a pipeline.
Task<Result<Flux::Report>> renderCheckout(Flux::Target target, Flux::BuildOptions options, QString changedSince,
                                          StopToken stop);

} // namespace Pilothouse
