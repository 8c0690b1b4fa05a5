#pragma once

#include "controllers/kustomizations/fleet/summary.h"

namespace Pilothouse::Flux {

// What only several clusters together show. These are pure.

/// One HelmRelease, wherever it is.
struct ReleaseSpread
{
    /// Those that fail somewhere come first, and then those with skew.
    static QList<ReleaseSpread> allIn(const QList<ClusterSummary> &clusters);

    [[nodiscard]] bool hasSkew() const { return versions.size() > 1; }

    ObjectId id;
    QMap<QString, ClusterSummary::Release> byContext = {};
    QStringList versions = {}; ///< Each once, the commonest first. An OCI digest after "+" does not count.
    int failingCount = 0;
};

/// One first cause, wherever it is.
struct CauseSpread
{
    /// Those in most clusters come first.
    static QList<CauseSpread> allIn(const QList<ClusterSummary> &clusters);

    Node cause; ///< As the first of those clusters has it.
    QStringList contexts = {};
};

QString withoutBuildMetadata(const QString &version);

} // namespace Pilothouse::Flux
