#pragma once

#include "controllers/kustomizations/survey/report.h"
#include "core/base/async.h"

namespace Pilothouse {
class Cluster;
}

namespace Pilothouse::Flux {

/// The CRDs of the open cluster, for the kinds of which a checkout has no schema. Each is asked for once.
class ClusterCrds : public QObject
{
    Q_OBJECT

public:
    /// \a parent must go before \a cluster does.
    ClusterCrds(Cluster &cluster, QObject *parent);

    [[nodiscard]] const QList<Manifest> &known() const { return m_known; }
    /// One that cannot be read is left out, so that its objects stay unchecked.
    void askFor(const Report &report);

signals:
    void grown();

private:
    Task<> fetch(QSet<GroupKind> types, StopToken stop);

    Cluster &m_cluster;
    QSet<GroupKind> m_asked;
    QList<Manifest> m_known;
    Scope m_scope;
};

} // namespace Pilothouse::Flux
