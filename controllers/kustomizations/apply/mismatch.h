#pragma once

#include "controllers/kustomizations/build/kustomization.h"

namespace Pilothouse::Flux {

// Signs that a checkout is another cluster's, or is behind this one. These are pure.

/// How the checkout's Kustomization differs from the cluster's, in ways that should stop an apply.
QStringList mismatchesOf(const Kustomization &local, const QJsonObject &live);
/// Likewise for its source.
QStringList mismatchesOfSource(const QJsonObject &local, const QJsonObject &live);

} // namespace Pilothouse::Flux
