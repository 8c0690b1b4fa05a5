#pragma once

#include "controllers/kustomizations/diff/renderdiff.h"
#include "controllers/kustomizations/programs/githistory.h"
#include "controllers/kustomizations/regression/turn.h"
#include "controllers/kustomizations/render/renderer.h"

namespace Pilothouse::Flux {

/// What a checkout's history has between the two revisions of a turn.
struct Regression
{
    static constexpr int mostCommits = 100;

    static Task<Result<Regression>> of(std::shared_ptr<Renderer> renderer, Checkout checkout, Turn turn,
                                       StopToken stop);

    QList<CommitSummary> commits; ///< The latest first.
    /// With only the culprits' objects, unless none of those has changed.
    KustomizationDiff diff = {};
    QString remark = {}; ///< What was left out, or why there is nothing.
};

} // namespace Pilothouse::Flux
