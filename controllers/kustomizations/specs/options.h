#pragma once

#include "controllers/kustomizations/source/sourcefile.h"
#include "controllers/kustomizations/specs/kustomization.h"
#include "core/base/clock.h"

#include <QVersionNumber>

namespace Pilothouse::Flux {

/// Which Flux to behave like.
struct Profile
{
    [[nodiscard]] bool isAtLeast29() const { return version >= QVersionNumber(2, 9); }
    /// "2.9" alone stands for its latest patch release.
    [[nodiscard]] bool mergesImages() const
    {
        return version == QVersionNumber(2, 9) || version >= QVersionNumber(2, 9, 4);
    }

    QVersionNumber version{2, 8};
    std::optional<bool> strict = {}; ///< StrictPostBuildSubstitutions, if it is not left at that version's default.

    bool isStated = false; ///< The user has named the version.

    bool operator==(const Profile &) const = default;
};

struct FetchOptions
{
    QString cacheFolder = {}; ///< Empty to keep nothing on disk.
    TextMap mirrors = {}; ///< What replaces each prefix of an address.
    bool isOffline = false;
    qint64 maxMebibytes = 256; ///< Of one download, and of what it unpacks to.

    bool operator==(const FetchOptions &) const = default;
};

struct BuildOptions
{
    // The programs. Empty for one that was not found.
    QString kustomize;
    QString helm = {};
    QString sops = {};

    QString cacheFolder = {}; ///< Empty to keep nothing on disk.
    Duration timeout = 30s;
    Profile profile = {};
    FetchOptions fetching = {};
    TextMap supplied = {}; ///< Variables that stand in for a cluster's.
    TextMap sharedVariables = {}; ///< Likewise from the repository, so no secret. Only for a source that is absent.
    SourceFilePtr clusterObjects = {}; ///< ConfigMaps, Secrets, sources and CRDs that stand in for a cluster's.
    QString kubeVersion = {}; ///< What charts are told. Empty for helm's own.
    QStringList apiVersions = {}; ///< Likewise, beyond those that the repository shows.
    bool rendersCharts = true;
    bool checksSchemas = true;
    bool allowsRemoteBases = false; ///< In a local apply. A render always fetches them.
    bool showsSecrets = false;

    bool operator==(const BuildOptions &) const = default;
};

/// Null for an empty \a path.
Result<SourceFilePtr> readClusterObjects(const QString &path);
/// \a file, if it holds nothing but Kubernetes objects.
Result<SourceFilePtr> checkedAsObjects(const SourceFilePtr &file);

bool isFluxVersion(const QString &text);
bool isKubeVersion(const QString &text);
/// With commas between them.
bool areApiVersions(const QString &text);

} // namespace Pilothouse::Flux
