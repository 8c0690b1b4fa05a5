#pragma once

#include "controllers/kustomizations/remote/remote.h"

namespace Pilothouse::Flux {

/// Of bases that name further bases.
constexpr int maxRemoteBaseDepth = 10;

/// What a build file names by address. It is fetched into the source's tree, where kustomize reads it like any other.
struct RemoteBase
{
    /// Reads kustomize's forms of address.
    static RemoteBase parse(const QString &reference, const Location &location);

    /// Where the whole repository, or the file, stands in a tree that has it.
    [[nodiscard]] QString mountPoint() const;

    QString url;
    QString ref = {};
    QString path = {}; ///< In the repository.
    bool isFile = false;
    Location location = {};
};

/// A tree that has each of \a bases at its mount point, and nothing else.
Result<SourceTreePtr> fetchRemoteBases(const QList<RemoteBase> &bases, Remotes &remotes);

} // namespace Pilothouse::Flux
