#pragma once

#include "controllers/kustomizations/apply/changes/dryrun.h"
#include "controllers/kustomizations/apply/changes/pruning.h"
#include "controllers/kustomizations/apply/planning/waits.h"
#include "controllers/kustomizations/apply/rendering/status.h"

namespace Pilothouse::Flux {

/// All that one Kustomization's pass has gathered.
struct Gathered
{
    [[nodiscard]] Inventory inventory() const;
    [[nodiscard]] bool changesObjects() const;
    /// Whether the objects and the status are as they should be.
    [[nodiscard]] bool isSettled() const;

    Access access;
    ApplySpec spec;
    QList<GroupKind> earlyKinds;
    StatusWriter status;
    Inventory before = {};
    QList<DryRunResult> objects = {};
    QList<Step> ownCreation = {}; ///< Of the Kustomization itself, if nothing else makes it.
    Pruning pruning = {};
    HealthChecks checks = {};
    bool isHealthy = false; ///< Asked only if no object changes.
};

/// Flux's, if its objects are read and written as its service account, or with the kubeconfig in its Secret.
Rights rightsOf(const Access &access, const ApplySpec &spec);

/// Pure. The plan is empty if the objects, the status and the finalizer are as they should be.
Plan planFor(Gathered gathered);

} // namespace Pilothouse::Flux
