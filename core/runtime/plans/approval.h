#pragma once

#include "core/runtime/plans/plan.h"

namespace Pilothouse {

/// What a person has agreed that a run may do. Every plan is made afresh before it runs, and is then held to this.
class Approval
{
public:
    using StepPredicate = std::function<bool(const Step &)>;

    /// The first plan must do just what \a shown does, and later ones delete nothing more. With nothing shown, any
    /// plan passes that deletes nothing.
    static Approval ofExactly(std::optional<Plan> shown);
    /// Each plan may do less than \a shown, since earlier runs may have made a step needless. It may also have any
    /// steps that are \a incidental.
    static Approval ofAtMost(const Plan &shown, StepPredicate incidental);

    /// Each plan may have only steps that \a shown has, each doing just the same.
    static Approval ofEachStep(const Plan &shown);

    [[nodiscard]] bool covers(const Plan &plan) const;
    /// Once the plan that was shown has begun, later passes go on from it. They may delete what the run has created.
    void advance(const QList<StepOutcome> &outcomes);
    /// The plan that was shown has failed, and the next one records that.
    void abandonShownPlan() { m_shown.reset(); }

private:
    Approval() = default;

    [[nodiscard]] bool isWithinCeiling(const Step &step) const;

    std::optional<Plan> m_shown;
    QList<ObjectId> m_deletable;
    std::optional<QMap<std::pair<ObjectId, Verb>, Step>> m_ceiling;
    StepPredicate m_isIncidental;
    std::optional<QList<Step>> m_onlySteps;
};

/// Why a plan that is not covered is not run.
Error planChanged();

} // namespace Pilothouse
