#pragma once

#include "controllers/kustomizations/apply/artifacts.h"
#include "controllers/kustomizations/render/catalog.h"

namespace Pilothouse::Flux {

/// A checkout to apply from, at one moment, and what Git says of it. Files that are saved later do not change it.
struct WorkingCopy
{
    /// With \a pinned, it is that commit, whatever the working tree holds. It blocks, so call it on a worker.
    static Result<std::shared_ptr<const WorkingCopy>> of(const Checkout &checkout, const QString &pinned = {});

    /// "Branch main, commit 1a2b3c4, with 2 uncommitted files: a and b."
    [[nodiscard]] QString description() const;

    QString branch;
    QString commit; ///< Empty outside a repository.
    QStringList uncommitted;
    QStringList emptySubmodules;
    Catalog catalog;
    /// By source. Only a commit as it stands gets a Git revision; the rest are "local@sha256:…".
    QHash<ObjectId, Revision> revisions;
};

using WorkingCopyPtr = std::shared_ptr<const WorkingCopy>;

} // namespace Pilothouse::Flux
