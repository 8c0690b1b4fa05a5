#pragma once

#include "app/features/feature.h"
#include "controllers/kustomizations/apply/chain.h"

namespace Pilothouse {

Feature kustomizationsFeature();

Flux::BuildOptions tunedBuildOptions(const TunableValues &values);
/// Call it once for a session, when local apply is first needed.
Flux::LocalApplier addLocalApplier(Session &session, const TunableValues &values);

/// "90s" or "2m", from one second to five minutes.
std::optional<Duration> parseTimeout(const QString &text);

} // namespace Pilothouse
