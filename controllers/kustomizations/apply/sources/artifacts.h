#pragma once

#include "controllers/kustomizations/source/sourcetree.h"
#include "core/kube/watch/cluster.h"

#include <QCache>

namespace Pilothouse::Flux {

/// The files that a Kustomization is built from, and what its status will call them.
struct Revision
{
    SourceTreePtr tree;
    QString name;
    QString originName = {}; ///< What an OCI artifact was made from.
};

/// Fetches what source-controller serves, through the API server. The last few stay in memory.
class Artifacts
{
public:
    Artifacts(Cluster &cluster, qint64 maxMebibytes);

    Task<Result<Revision>> of(ObjectId source, StopToken stop);

private:
    Task<Result<Revision>> fetch(ObjectId source, StopToken stop);

    Cluster &m_cluster;
    qint64 m_maxMebibytes;
    QCache<QString, SourceTreePtr> m_byDigest{8};
};

} // namespace Pilothouse::Flux
