#pragma once

#include "controllers/kustomizations/apply/cluster/access.h"
#include "controllers/kustomizations/apply/rendering/rendering.h"
#include "controllers/kustomizations/apply/sources/blame.h"
#include "controllers/kustomizations/apply/sources/workingcopy.h"

namespace Pilothouse::Flux {

/// What the user has decided.
struct Choices
{
    WorkingCopyPtr copy = {}; ///< Null to apply the cluster's artifacts.
    bool withDependencies = false;
    QStringList overridden = {}; ///< Names of Kustomizations that may differ from the cluster's.
    Accesses::Contexts contexts = {};
    QSet<ObjectId> waived = {}; ///< Whose health checks are passed over if they cannot be evaluated.
    QSet<ObjectId> handedOver = {}; ///< Not pruned, since a later member of the chain wants them.
    bool waivesAll = false;
    bool allowsRemoteBases = false;
};

/// What the Kustomizations of one preview, or of one run, share.
struct Round
{
    Choices choices;
    FluxFlags flags;
    /// In a preview: what the earlier ones would write, by destination.
    QHash<QString, QHash<ObjectId, QJsonObject>> foreseen = {};
    QSet<ObjectId> takenAsReady = {}; ///< In a preview: the earlier ones that can be applied.
    QSet<ObjectId> heldBack = {}; ///< The earlier ones that cannot be, or were not.
    QSet<ObjectId> later = {};
    /// With a checkout: the dependencies, which come from their artifacts if it does not have them. No other does.
    QSet<ObjectId> mayUseArtifact = {};
    QHash<ObjectId, Rendering> parents = {};
};

/// Why a Kustomization cannot be applied. \a reason is Flux's for it, and is dropped if the trouble is only ours.
[[nodiscard]] inline std::unexpected<Error> cannotApply(const QString &reason, Error error,
                                                        Rights rights = Rights::Users)
{
    error.conditionReason = isOurTrouble(error, rights) ? QString() : reason;
    return failure(error);
}

[[nodiscard]] inline std::unexpected<Error> cannotApply(const QString &reason, const QString &message)
{
    return cannotApply(reason, Error{Error::Kind::Failed, message});
}

} // namespace Pilothouse::Flux
