#pragma once

#include "controllers/kustomizations/diff/objectdiff.h"
#include "controllers/kustomizations/postbuild/output.h"
#include "controllers/kustomizations/specs/helmrelease.h"

namespace Pilothouse::Flux {

/// What differs between two renders of a release, and tells a reviewer nothing more.
struct Noise
{
    /// Takes out of \a diff the labels that repeat a version of the chart, checksums, and what is drawn at random.
    /// It gives their number.
    qsizetype foldIn(ObjectDiff &diff) const;

    InstalledRelease before;
    InstalledRelease after;
    RandomFields randomBefore = {};
    RandomFields randomAfter = {};
};

} // namespace Pilothouse::Flux
