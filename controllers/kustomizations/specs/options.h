#pragma once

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

    bool operator==(const Profile &) const = default;
};

struct BuildOptions
{
    QString kustomize; ///< The program.
    QString cacheFolder = {}; ///< Empty to keep nothing on disk.
    Duration timeout = 30s;
    Profile profile = {};
    TextMap supplied = {}; ///< Variables that stand in for a cluster's.
    bool showsSecrets = false;
    bool allowsRemoteBases = false;

    bool operator==(const BuildOptions &) const = default;
};

} // namespace Pilothouse::Flux
