#pragma once

#include "controllers/kustomizations/diff/renderdiff.h"

namespace Pilothouse::Flux {

using Quote = std::function<QString(const QString &)>;

QString nameWithKind(const ObjectId &id);
/// "It holds up 3 more: …", or nothing.
QString heldUpBy(const Failure &failure, const Quote &quote = std::identity());
/// "Deployment shop/web (changed)".
QString headingOf(const ObjectDiff &object);
/// "HelmRelease shop/web is failed: …".
QString noteOn(const Node &maker);
/// "Deployment shop/web, StatefulSet shop/db and 3 more".
QString objectsIn(const ImpactLine &line, const Quote &quote = std::identity());

QString diffAsText(const RenderDiff &diff, const QString &base);

/// For a comment on a pull request, and short enough for one. Whatever comes from the repository is inside code.
QString diffAsMarkdown(const RenderDiff &diff, const QString &base);

} // namespace Pilothouse::Flux
