#pragma once

#include "controllers/kustomizations/apply/sources/clone.h"
#include "controllers/kustomizations/checkout/catalog.h"

namespace Pilothouse::Flux {

/// A checkout to apply from, at one moment. Files that are saved later do not change it.
struct WorkingCopy
{
    /// With \a pinned, it is that commit, and the HEAD of any other repository that a source is mapped to. Nothing that
    /// is uncommitted then gets in. It blocks, so call it on a worker.
    static Result<std::shared_ptr<const WorkingCopy>> of(const Checkout &checkout, const QString &pinned = {});

    /// Which commit it is, and what is uncommitted; likewise for each mapped source.
    [[nodiscard]] QString description() const;
    [[nodiscard]] bool hasUncommittedFiles() const;

    Clone clone;
    QString root = {};
    bool isRootGuessed = false;
    QMap<ObjectId, Clone> mapped = {}; ///< The folders that the user has named for sources.
    Catalog catalog = {};
    QSet<ObjectId> claimed = {}; ///< The sources that a render, which knows no cluster, finds in the checkout.
};

using WorkingCopyPtr = std::shared_ptr<const WorkingCopy>;

} // namespace Pilothouse::Flux
