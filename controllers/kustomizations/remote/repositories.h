#pragma once

#include "controllers/kustomizations/remote/remote.h"

// What source-controller makes of a GitRepository and of an OCIRepository. An error names the line to mend.

namespace Pilothouse::Flux {

inline const QString chartLayerType = u"application/vnd.cncf.helm.chart.content.v1.tar+gzip"_s;

/// Before any ignore rule is applied.
struct RemoteArtifact
{
    SourceTreePtr tree;
    QString revision; ///< A commit, or the digest of a manifest.
    QString name = {}; ///< The branch or tag that led there.
};

Result<RemoteArtifact> fetchGitRepository(const Manifest &repository, Remotes &remotes);
Result<RemoteArtifact> fetchOciRepository(const Manifest &repository, Remotes &remotes);

/// The commit of each ref, by its full name. An annotated tag gives the commit that it points to.
Result<QMap<QString, QString>> refsOf(const QString &url, Remotes &remotes);
/// The highest tag in \a range of a registry's chart, in which "_" stands for "+".
Result<QString> chooseChartTag(const Remote &tags, const QString &range, Remotes &remotes);

} // namespace Pilothouse::Flux
