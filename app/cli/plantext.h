#pragma once

#include "core/graph/graph.h"
#include "core/runtime/writing/executor.h"

// How plans and their outcomes are printed.

namespace Pilothouse {

struct PlanView
{
    Node row;
    Result<Plan> plan;
    std::optional<RunReport> dryRun = {};
};

QJsonObject planJson(const PlanView &view);
void printPlan(const PlanView &view);

QJsonObject outcomeJson(const Node &outcome, const RunReport &report);
void printOutcome(const Node &outcome, const RunReport &report);

/// By --yes, or on the terminal.
Result<> confirmDeletions(const QStringList &doomed, bool hasSaidYes);

} // namespace Pilothouse
