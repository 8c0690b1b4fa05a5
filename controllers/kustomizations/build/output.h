#pragma once

#include "controllers/kustomizations/build/secrets.h"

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
    Use use = Use::Unused;
    QList<ObjectId> users = {};
    QStringList typeChanges = {}; ///< Such as "spec.replicas of Deployment shop becomes a number".
};

/// What a render of one Kustomization comes to.
struct Output
{
    std::optional<Problem> failure = {};
    std::optional<ObjectId> lackedConfigMap = {}; ///< Set if that is the failure, since another render may yet emit it.
    QList<RenderedObject> objects = {};
    QList<KustomizationPtr> children = {};
    QList<Variable> variables = {};
    QList<Problem> warnings = {};
    QByteArray inputsDigest = {};
};

using OutputPtr = std::shared_ptr<const Output>;

} // namespace Pilothouse::Flux
