#pragma once

#include "core/graph/graph.h"
#include "core/objects/kinds.h"
#include "core/objects/object.h"

#include "core/objects/moment.h"
#include <QHash>

namespace Pilothouse::Flux {

inline const GroupKind kustomizationKind = fluxKustomizationKind;
inline const GroupKind helmReleaseKind = fluxReleaseKind;
inline const QString sourceGroup = u"source.toolkit.fluxcd.io"_s;
inline const GroupKind gitRepositoryKind{sourceGroup, u"GitRepository"_s};
inline const GroupKind ociRepositoryKind{sourceGroup, u"OCIRepository"_s};
inline const GroupKind externalArtifactKind{sourceGroup, u"ExternalArtifact"_s};
inline const GroupKind helmRepositoryKind{sourceGroup, u"HelmRepository"_s};
inline const GroupKind helmChartKind{sourceGroup, u"HelmChart"_s};
inline const QString imageGroup = u"image.toolkit.fluxcd.io"_s;
// The Flux Operator's.
inline const GroupKind resourceSetKind{u"fluxcd.controlplane.io"_s, u"ResourceSet"_s};
inline const GroupKind inputProviderKind{resourceSetKind.group, u"ResourceSetInputProvider"_s};
/// It stands in for spec.suspend in the Flux Operator's kinds.
inline const QString operatorReconcileAnnotation = resourceSetKind.group + u"/reconcile"_s;
inline const QString requestAnnotation = u"reconcile.fluxcd.io/requestedAt"_s;

QList<GroupKind> sourceKinds();
QList<GroupKind> imageKinds();
/// Kustomizations first, then HelmReleases and all the rest.
QList<GroupKind> fluxKinds();

/// The name of the Flux controller that reconciles that kind.
QString controllerOf(const GroupKind &type);
struct Dependency
{
    ObjectId id;
    QString readyExpr = {};
};

/// A ConfigMap or Secret in postBuild.substituteFrom.
struct VariableSource
{
    ObjectId id;
    bool optional = false;
};

/// An object of any of Flux's kinds, which all have the same conventions.
struct FluxObject : Object
{
    FluxObject(const GroupKind &type, const QJsonObject &json);

    [[nodiscard]] bool isSource() const { return id.type.group == sourceGroup; }
    [[nodiscard]] Condition ready() const;
    /// Flux's own test for a dependency: Ready, and for the spec as it is now.
    [[nodiscard]] bool isReadyNow() const;
    /// Why the last pass that ended has failed, if it has and Flux is not past it. Flux's own Ready condition hides
    /// that while it tries again, and after a rollback.
    [[nodiscard]] std::optional<Condition> lastFailure() const;
    /// Asking it to reconcile does not revive such a HelmRelease.
    [[nodiscard]] bool hasUsedUpRetries() const;
    /// It is being deleted, and waits for someone other than Flux.
    [[nodiscard]] bool isHeldByFinalizer() const { return deleting && !othersFinalizers.isEmpty(); }

    bool suspended = false;
    std::optional<ObjectId> source;
    std::optional<ObjectId> helmChart; ///< The one that Flux has made for a HelmRelease.
    QStringList othersFinalizers;
    std::optional<ObjectId> parent; ///< The Kustomization or ResourceSet that applied it.
    QList<Dependency> dependsOn;
    QList<VariableSource> substituteFrom;
    QList<ObjectId> secretInputs; ///< The Secrets that give it variables or values.
    QString location; ///< A path, a chart or a URL.
    QString interval;
    bool isStatic = false; ///< An OCI HelmRepository: Flux never reconciles it, and it has no status.

    QList<Condition> conditions;
    qint64 observedGeneration = 0;
    QString revision; ///< The artifact's for a source; otherwise the last one applied.
    QString attemptedRevision;
    QString lastOutcome; ///< The reason with which the last pass at attemptedRevision ended, by its history.
    QString requestedAt;
    QString handledRequest;
    bool isRemote = false; ///< It applies to another cluster.
    QList<Product> inventory; ///< Empty if it is remote.
    QList<Moment> moments;
};

using FluxObjects = QHash<ObjectId, std::shared_ptr<const FluxObject>>;

/// "main@sha1:" and a commit becomes "main@" and its first seven digits.
QString shortRevision(const QString &revision);

} // namespace Pilothouse::Flux
