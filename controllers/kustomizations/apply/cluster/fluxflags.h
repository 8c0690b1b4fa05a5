#pragma once

#include "controllers/kustomizations/specs/options.h"

namespace Pilothouse::Flux {

/// A kustomize-controller's command line, read as Go's pflag reads it.
struct ControllerArguments
{
    /// One for each time that the flag is given.
    [[nodiscard]] QStringList values(const QString &flag) const;
    /// The last one given; empty if there is none.
    [[nodiscard]] QString value(const QString &flag) const;
    [[nodiscard]] std::optional<bool> switchOf(const QString &flag) const;
    [[nodiscard]] std::optional<bool> gate(const QString &name) const;

    QStringList words;
};

/// How the cluster's kustomize-controller is started, as far as that bears on what it applies.
struct FluxFlags
{
    /// No value if \a arguments hide a flag from us, in a script or a variable. Where they are silent, \a profile
    /// stands.
    static std::optional<FluxFlags> of(const ControllerArguments &arguments, const Profile &profile);
    /// From the user's words: a version, and then the controller's flags.
    static std::optional<FluxFlags> stated(const QString &text, Profile profile);

    bool operator==(const FluxFlags &) const = default;

    Profile profile;
    QString defaultServiceAccount = {};
    QList<GroupKind> earlyKinds = {};
    QStringList overriddenManagers = {}; ///< Their fields are taken over, as kubectl's are.
    bool confinesReferences = false;
    bool addsReadyExpr = false; ///< To the usual tests of a dependency, and not in their place.
    bool failsFast = true;
    QString assumption = {}; ///< For the plan to show, unless all of this was read from the cluster.
};

} // namespace Pilothouse::Flux
