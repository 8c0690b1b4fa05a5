#pragma once

#include "controllers/kustomizations/source/manifest.h"

#include <QSet>

// What a chart finds in .Capabilities.APIVersions. Each is "GROUP/VERSION" or "GROUP/VERSION/KIND".
namespace Pilothouse::Flux {

/// Adds those that a cluster must serve if it has \a object: its own, and those that it defines.
void addApisShownBy(const Manifest &object, QSet<QString> &apis);

/// Those of the CRDs in \a text, which may be a template, and so is searched and not parsed.
QSet<QString> apisOfCrdsIn(const QString &text);

QSet<QString> apiGroupsMentionedIn(const QString &text);

/// What to tell a chart that mentions \a groups, sorted. The rest is left out, so that a new CRD renders few charts
/// again.
QStringList apisFor(const QSet<QString> &groups, const QSet<QString> &served);

/// Helm knows the versions of Kubernetes' own groups, and not their kinds.
const QStringList &builtInKindApis();

} // namespace Pilothouse::Flux
