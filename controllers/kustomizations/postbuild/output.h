#pragma once

#include "controllers/kustomizations/remote/remotebase.h"
#include "controllers/kustomizations/source/footprint.h"
#include "controllers/kustomizations/specs/secrets.h"
#include "core/secrets/secretvalues.h"

namespace Pilothouse::Flux {

/// One variable of one Kustomization: where its value came from, and what it did.
struct Variable
{
    enum class Use {
        Unset, ///< It expanded to nothing.
        NotSubstituted, ///< It stands in the output as it was written.
        Defaulted,
        Substituted,
        Unused,
    };

    /// The word used in JSON.
    [[nodiscard]] QString useName() const;

    QString name;
    std::optional<QString> value = {};
    QString source = {}; ///< Such as "ConfigMap cluster-vars".
    Location location = {};
    bool isFromSecret = false;
    Use use = Use::Unused;
    QList<ObjectId> users = {};
    QStringList typeChanges = {}; ///< Such as "spec.replicas of Deployment shop becomes a number".
};

/// The fields that a chart draws at random, each with a digest of the part of its text that stays the same.
using RandomFields = QHash<ObjectId, QHash<FieldPath, QByteArray>>;

/// What a render of one Kustomization, HelmRelease or ResourceSet comes to.
struct Output
{
    std::optional<Error> failure = {};
    std::optional<ObjectId> lackedConfigMap = {}; ///< Set if that is the failure, since another render may yet emit it.
    QList<RemoteBase> lackedBases = {}; ///< Likewise, since they can be fetched.
    QList<RenderedObject> objects = {};
    QList<KustomizationPtr> children = {};
    QList<Variable> variables = {};
    QList<Warning> warnings = {};
    QList<Suspicion> suspicions = {};
    QStringList matchedTargets = {}; ///< The subjects that other builds need not be suspected of.
    QByteArray inputsDigest = {};
    FootprintPtr footprint = {}; ///< Of a build in its source. Null if the same files may come to something else.
    bool hasUncheckedValues = false; ///< The chart has a schema for them, of which a part could not be fetched.
    bool isMakeshift = false; ///< A run of helm for it was cut short, so another try may come to something else.
    /// Set for a chart that may draw values at random. It renders it once more, and so blocks.
    std::function<RandomFields(const StopToken &)> findRandomFields = {};

    // None of these is ever shown or stored.
    QStringList plainSecrets = {}; ///< The values of the Secrets that went into the build.
    QStringList copiedSecrets = {}; ///< Those that kustomize has copied out of a Secret, or into one.
    SecretValues knownSecrets = {}; ///< Once it is concealed: those to look for in the other side of a diff.
    bool isFitForDisk = false; ///< Nothing is known against caching what kustomize or helm printed.
};

using OutputPtr = std::shared_ptr<const Output>;

} // namespace Pilothouse::Flux
