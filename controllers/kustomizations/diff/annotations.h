#pragma once

#include "controllers/kustomizations/diff/renderdiff.h"

namespace Pilothouse::Flux {

// Workflow commands, one to a line, from which GitHub Actions makes annotations on a pull request's lines.

QStringList annotationsFor(const QList<Failure> &failures, const QList<Warning> &warnings);
/// Its failures, its new warnings, and the changes that will be refused or lose something.
QStringList annotationsFor(const RenderDiff &diff);

} // namespace Pilothouse::Flux
