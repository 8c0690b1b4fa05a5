#pragma once

#include "controllers/kustomizations/specs/secrets.h"

namespace Pilothouse::Flux {

/// What Helm knows a release by, and what it is a release of.
struct InstalledRelease
{
    /// Otherwise Flux uninstalls the one before it installs the other.
    [[nodiscard]] bool canBeUpgradedTo(const InstalledRelease &other) const;

    QString releaseName;
    QString targetNamespace;
    QString storageNamespace;
    QString chart = {}; ///< Until the chart is found, these two are as the spec has them.
    QString version = {};
    QString appVersion = {};
    bool makesNamespace = false;
};

/// An entry of valuesFrom.
struct ValuesReference
{
    ObjectId id;
    QString key;
    QString targetPath;
    bool isOptional = false;
    bool isLiteral = false;
    QString field; ///< Where it stands in the HelmRelease.
};

/// A whole HelmRelease, as a render has emitted it.
struct HelmRelease : FluxObject
{
    explicit HelmRelease(const RenderedObject &object);

    Origin origin;
    QJsonObject spec;
    QList<FieldPath> secretValueFields; ///< In its inline values.
    QByteArray fingerprint;
    InstalledRelease installation;
    QList<ValuesReference> valuesFrom;
    bool runsHooks = true;
    bool runsTests = false;
    bool installsCrds = true;
    bool checksValues = true;
    std::optional<Error> slip; ///< Why the API server would refuse it.
    std::shared_ptr<const HelmRelease> withSecretVariables; ///< Null unless placeholders stand for known ones.
};

using HelmReleasePtr = std::shared_ptr<const HelmRelease>;

bool isHelmHook(const Manifest &object);

/// The Secret that another controller makes of \a manifest, such as an ExternalSecret.
std::optional<ObjectId> secretPromisedBy(const Manifest &manifest);

} // namespace Pilothouse::Flux
