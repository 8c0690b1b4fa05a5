#pragma once

#include "controllers/kustomizations/apply/sources/sourcespec.h"
#include "controllers/kustomizations/apply/sources/workingcopy.h"

namespace Pilothouse::Flux {

/// The definitions of one source. Any of them may be empty.
struct SourceFacts
{
    ObjectId id;
    QJsonObject live;
    QJsonObject written; ///< In the checkout's file, which its parent may yet patch.
    QJsonObject effective; ///< The one that Flux would go by.
    QString parentBranch = {}; ///< The branch that the checkout already stands for.
};

/// Whether a checkout may stand in for a GitRepository, OCIRepository or Bucket.
struct Standing
{
    /// Pure.
    static Standing of(const SourceFacts &facts, const WorkingCopy &copy);

    std::optional<Error> refusal = {}; ///< Why its files are elsewhere.
    QStringList mismatches = {}; ///< Doubts that the user may override.
    const Clone *clone = nullptr; ///< In the working copy.
    QString root = {}; ///< The folder of the clone that is the top of the source.
    QString revision = {}; ///< What Flux would call it. Empty unless it is a commit as it stands.
};

} // namespace Pilothouse::Flux
