#pragma once

#include "controllers/kustomizations/apply/cluster/access.h"
#include "controllers/kustomizations/apply/cluster/installation.h"

namespace Pilothouse::Flux {

/// Finds the cluster's kustomize-controller, in any namespace and under any name. Its flags say as whom Flux writes,
/// so what cannot be read is never guessed: the user states it, or the apply is refused.
class FluxFinder
{
public:
    /// \a unstated is for a cluster that has no Flux, and \a stated is the text of --assume-flux.
    FluxFinder(Cluster &cluster, const Profile &unstated, const QString &stated);

    /// Looks for its Deployments afresh.
    Task<Result<>> search(StopToken stop);
    /// Those of the controller that would apply \a kustomization, once \a foreseen has been written.
    Task<Result<FluxFlags>> flagsFor(ObjectId kustomization, QHash<ObjectId, QJsonObject> foreseen, StopToken stop);

private:
    using Installations = QList<Installation>;

    Task<Result<QList<ObjectId>>> searchEverywhere(StopToken stop);
    Task<Result<QList<ObjectId>>> searchWhereAllowed(StopToken stop);
    Task<Result<Installations>> read(StopToken stop);
    Task<Result<bool>> watches(Installation installation, ObjectId kustomization, StopToken stop);
    [[nodiscard]] Result<FluxFlags> flagsOf(const Installation &installation) const;
    [[nodiscard]] Result<FluxFlags> commonFlagsOf(const Installations &installations) const;
    [[nodiscard]] Result<FluxFlags> statedSince(const QString &doubt) const;

    Access m_home;
    Profile m_unstated;
    std::optional<FluxFlags> m_stated;
    QList<ObjectId> m_deployments;
    bool m_seesEverywhere = false;
    QList<ObjectId> m_knownByImage;
    std::optional<Instant> m_lastReadOfAll;
};

} // namespace Pilothouse::Flux
