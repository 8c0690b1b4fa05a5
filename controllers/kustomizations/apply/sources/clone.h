#pragma once

#include "controllers/kustomizations/source/sourcetree.h"

namespace Pilothouse::Flux {

/// A folder's files at one moment, and what Git says of them. The folder need not be in a repository.
struct Clone
{
    /// With \a pinned, it is that commit and those that it records for its submodules, whatever \a working holds.
    /// It blocks, so call it on a worker.
    static Result<Clone> of(const QString &folder, const SourceTree &working, const QString &pinned = {});

    /// "Branch main, commit 1a2b3c4, with 2 uncommitted files: a and b."
    [[nodiscard]] QString description() const;
    [[nodiscard]] bool isInSubmodule(const QString &path) const;

    SourceTreePtr tree; ///< With its submodules, and without what Git ignores.
    bool isTop = false; ///< Of its repository.
    QStringList remotes = {}; ///< As repositoryIdentity() gives them.
    QString branch = {};
    QString commit = {}; ///< Empty outside a repository.
    QStringList refs = {}; ///< Those that name the commit, in full: "refs/tags/v1".
    QStringList uncommitted = {};
    QStringList submodules = {};
    QStringList emptySubmodules = {}; ///< Not checked out, or without the commit that is wanted.
};

} // namespace Pilothouse::Flux
