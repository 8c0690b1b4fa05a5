#pragma once

#include "controllers/kustomizations/apply/sources/standing.h"
#include "controllers/kustomizations/specs/artifactgenerator.h"

namespace Pilothouse::Flux {

// Signs that a checkout is another cluster's, or is behind this one. These are pure.

/// How the checkout's Kustomization differs from the cluster's, in ways that should stop an apply.
QStringList mismatchesOf(const Kustomization &local, const QJsonObject &live);
/// Likewise for its source.
QStringList mismatchesOfSource(const SourceFacts &source);
/// Likewise for the checkout's ArtifactGenerator, where \a effective is what Flux would make.
QStringList mismatchesOfGenerator(const Manifest &local, const GeneratedArtifact &effective);

} // namespace Pilothouse::Flux
