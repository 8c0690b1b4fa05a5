#include "core/runtime/plans/approval.h"

namespace Pilothouse {

Approval Approval::ofExactly(std::optional<Plan> shown)
{
    Approval approval;
    approval.m_deletable = shown.value_or(Plan()).deletions();
    approval.m_shown = std::move(shown);
    return approval;
}

Approval Approval::ofAtMost(const Plan &shown, StepPredicate incidental)
{
    Approval approval;
    approval.m_isIncidental = std::move(incidental);
    auto &ceiling = approval.m_ceiling.emplace();
    for (const Step &step : shown.steps()) {
        if (!approval.m_isIncidental(step))
            ceiling.insert({step.target, step.verb}, step);
    }
    return approval;
}

Approval Approval::ofEachStep(const Plan &shown)
{
    Approval approval;
    approval.m_onlySteps = shown.steps();
    return approval;
}

bool Approval::covers(const Plan &plan) const
{
    if (m_onlySteps) {
        const auto wasShown = [steps = *m_onlySteps](const Step &step) {
            return std::ranges::any_of(
                steps, [&step](const Step &shown) { return Plan::of(shown).doesTheSameAs(Plan::of(step)); });
        };
        return std::ranges::all_of(plan.steps(), wasShown);
    }
    if (m_ceiling)
        return std::ranges::all_of(plan.steps(), [this](const Step &step) { return isWithinCeiling(step); });
    const auto isDeletable = [this](const ObjectId &id) { return m_deletable.contains(id); };
    return (!m_shown || m_shown->doesTheSameAs(plan)) && std::ranges::all_of(plan.deletions(), isDeletable);
}

bool Approval::isWithinCeiling(const Step &step) const
{
    if (m_isIncidental(step))
        return true;
    const std::pair key{step.target, step.verb};
    if (!m_ceiling || !m_ceiling->contains(key))
        return false;
    const Step shown = m_ceiling->value(key);
    if (shown.destination != step.destination || shown.impersonate != step.impersonate)
        return false;
    if (step.verb != Verb::Apply)
        return shown.precondition.uid == step.precondition.uid;
    // What was shown as a whole new object may be one that the server could not judge until now.
    return shown.body == step.body && (shown.before.isEmpty() || shown.changes() == step.changes());
}

void Approval::advance(const QList<StepOutcome> &outcomes)
{
    for (const StepOutcome &outcome : outcomes) {
        if (!outcome.reply)
            continue;
        m_shown.reset();
        if (outcome.step.verb == Verb::Create)
            m_deletable.append(outcome.step.target);
    }
}

Error planChanged()
{
    return {Error::Kind::Refused, u"The plan has changed since it was shown, and the new one was not applied."_s,
            u"Review it, then try again."_s};
}

} // namespace Pilothouse
