#pragma once

#include "controllers/kustomizations/charts/chart.h"
#include "controllers/kustomizations/releases/values.h"

namespace Pilothouse::Flux {

/// What helm has printed as it failed.
struct HelmFailure
{
    QString said;
    std::optional<QString> saidInDisguise = {}; ///< With the secret values replaced, if there are any to hide.
};

/// Helm names a line of its copy of the chart, or none. This finds the line in the repository that is to blame, and
/// says what is wrong without any secret value.
Error diagnoseHelm(const HelmFailure &failure, const HelmRelease &release, const Chart &chart, const Values &values);

/// Whether the chart's schema has refused nothing but what stands in for secret values.
bool refusesOnlyPlaceholders(const QString &said, const Chart &chart, const Values &values);

} // namespace Pilothouse::Flux
