#pragma once

#include "core/graph/graph.h"
#include "core/objects/object.h"

#include <QHash>

namespace Pilothouse::Flux {

inline const GroupKind kustomizationKind{u"kustomize.toolkit.fluxcd.io"_s, u"Kustomization"_s};
inline const GroupKind helmReleaseKind{u"helm.toolkit.fluxcd.io"_s, u"HelmRelease"_s};
inline const QString sourceGroup = u"source.toolkit.fluxcd.io"_s;
inline const GroupKind gitRepositoryKind{sourceGroup, u"GitRepository"_s};
inline const GroupKind ociRepositoryKind{sourceGroup, u"OCIRepository"_s};
inline const GroupKind externalArtifactKind{sourceGroup, u"ExternalArtifact"_s};
inline const GroupKind helmRepositoryKind{sourceGroup, u"HelmRepository"_s};
inline const GroupKind helmChartKind{sourceGroup, u"HelmChart"_s};
inline const QString requestAnnotation = u"reconcile.fluxcd.io/requestedAt"_s;

/// Kustomizations first, then HelmReleases and every kind of source.
QList<GroupKind> fluxKinds();

/// The name of the Flux controller that reconciles that kind.
QString controllerOf(const GroupKind &type);
/// The labels that helm-controller gives all that a HelmRelease installs.
QString selectorOfRelease(const ObjectId &release);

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

/// A Kustomization, a HelmRelease or a source. Flux gives all three the same conventions.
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

    bool suspended = false;
    std::optional<ObjectId> source;
    std::optional<ObjectId> parent; ///< The Kustomization that applied it.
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
};

using FluxObjects = QHash<ObjectId, std::shared_ptr<const FluxObject>>;

/// "main@sha1:" and a commit becomes "main@" and its first seven digits.
QString shortRevision(const QString &revision);

} // namespace Pilothouse::Flux
