#pragma once

#include "controllers/kustomizations/objects/fluxobject.h"
#include "controllers/kustomizations/source/manifest.h"
#include "core/kube/watch/cluster.h"
#include "core/secrets/masking.h"

namespace Pilothouse::Flux {

/// Finds out which secret values Flux may have put into an object of the cluster, or quoted in a message, so that they
/// can be masked. It reads Secrets by name, and only for what is about to be shown. One that we may not read adds none.
class LiveSecrets
{
public:
    explicit LiveSecrets(Cluster &cluster);

    /// For any object. It follows owners and Flux's labels up to each Kustomization and release behind it.
    Task<Secrecy> secrecyOf(QJsonObject object, FluxObjects known, StopToken stop);
    /// For each of \a objects that has failed in a way whose message may quote one.
    Task<QHash<ObjectId, SecretValues>> quotedBy(FluxObjects objects, StopToken stop);

private:
    /// With the values that it had earlier, which may still stand in objects.
    Task<SecretValues> read(ObjectId secret, StopToken stop);
    /// Those of \a variables whose values are in a Secret that one of \a users has applied.
    Task<QStringList> fillingSecrets(QJsonObject variables, QList<FluxObject> users, StopToken stop);
    /// What one Kustomization or release adds. \a isShown if it is itself the object in view.
    Task<Secrecy> secrecyFrom(Manifest manifest, bool isShown, StopToken stop);

    Cluster &m_cluster;
    QHash<ObjectId, SecretValues> m_values;
    QHash<ObjectId, QString> m_seenFailures; ///< A new message is the time to read again.
};

} // namespace Pilothouse::Flux
