#pragma once

#include "controllers/kustomizations/objects/inventory.h"
#include "core/runtime/plans/plan.h"

namespace Pilothouse::Flux {

/// The reasons of Flux's Ready condition.
namespace Reason {
inline const QString accessDenied = u"AccessDenied"_s;
inline const QString artifactFailed = u"ArtifactFailed"_s;
inline const QString buildFailed = u"BuildFailed"_s;
inline const QString dependencyNotReady = u"DependencyNotReady"_s;
inline const QString healthCheckFailed = u"HealthCheckFailed"_s;
inline const QString invalidExpression = u"InvalidCELExpression"_s;
inline const QString progressing = u"Progressing"_s;
inline const QString pruneFailed = u"PruneFailed"_s;
inline const QString reconciliationFailed = u"ReconciliationFailed"_s;
} // namespace Reason

inline const QString healthyCondition = u"Healthy"_s;
inline const QString fluxFinalizer = u"finalizers.fluxcd.io"_s;

/// Whether \a step only keeps a Kustomization's status or finalizer.
bool isBookkeeping(const Step &step);

/// The writes to a Kustomization's status and finalizer that Flux would make in one pass.
struct StatusWriter
{
    /// Whether it already says all that succeeded() would.
    [[nodiscard]] bool saysSucceeded(const Inventory &inventory) const;

    /// None if it has Flux's finalizer. It goes before any other write of these.
    [[nodiscard]] QList<Step> finalizer() const;
    [[nodiscard]] Step begun(const Inventory &inventory) const;
    /// \a health is the message of the Healthy condition, which is left out if that is empty.
    [[nodiscard]] Step succeeded(const Inventory &inventory, const QString &health) const;
    /// None if it says so already.
    [[nodiscard]] QList<Step> failed(const QString &reason, const QString &message,
                                     const std::optional<Inventory> &inventory = {}) const;

    ObjectId id;
    QJsonObject live = {}; ///< Empty if the plan creates it.
    qint64 generation = 1; ///< As it will be: a Kustomization may apply itself.
    QString revision = {};
    QString originRevision = {};
    QString digest = {}; ///< Of its build. While it is empty, status.history is left alone.
    QDateTime began = {};
    bool hasBegun = false; ///< The plan holds begun().
};

} // namespace Pilothouse::Flux
