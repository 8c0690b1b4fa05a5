#pragma once

#include "controllers/kustomizations/apply/access.h"
#include "controllers/kustomizations/apply/blame.h"
#include "controllers/kustomizations/apply/rendering.h"
#include "controllers/kustomizations/apply/workingcopy.h"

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

/// Why a Kustomization gets no further.
struct Setback
{
    QString reason; ///< Of the Ready condition. Empty if the cause is on our side, and so is never recorded.
    Error error;
};

template<typename T>
using Attempt = std::expected<T, Setback>;

[[nodiscard]] inline std::unexpected<Setback> setback(const QString &reason, const Error &error,
                                                      Rights rights = Rights::Users)
{
    return std::unexpected(Setback{isOurTrouble(error, rights) ? QString() : reason, error});
}

[[nodiscard]] inline std::unexpected<Setback> setback(const QString &reason, const QString &message)
{
    return setback(reason, Error{Error::Kind::Failed, message});
}

} // namespace Pilothouse::Flux
