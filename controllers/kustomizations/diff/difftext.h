#pragma once

#include "controllers/kustomizations/diff/renderdiff.h"

namespace Pilothouse::Flux {

/// "Deployment shop/web (changed)".
QString headingOf(const ObjectDiff &object);

QString diffAsText(const RenderDiff &diff, const QString &base);

/// For a comment on a pull request, and short enough for one. Whatever comes from the repository is inside code.
QString diffAsMarkdown(const RenderDiff &diff, const QString &base);

} // namespace Pilothouse::Flux
