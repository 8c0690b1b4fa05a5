#pragma once

#include "controllers/kustomizations/kustomize/buildfile.h"
#include "controllers/kustomizations/specs/options.h"

namespace Pilothouse::Flux {

/// Lists the resources of a folder that has no build file, as paths in the tree.
using Scanner = std::function<QStringList(const SourceTree &tree, const QString &folder)>;

/// Flux's own: each YAML file, and each folder that has a build file, depth first and in byte order.
QStringList scanAsFlux(const SourceTree &tree, const QString &folder);

/// The folder's build file, or one that lists what \a scan finds there.
Result<BuildFile> findOrGenerate(const SourceTree &tree, const QString &folder, const Scanner &scan);

/// The build file that Flux hands to kustomize: the folder's, with the Kustomization's spec merged into it.
Result<BuildFile> buildFileFor(const Kustomization &kustomization, const SourceTree &tree, const Profile &profile,
                               const Scanner &scan = scanAsFlux);

/// Whether kustomize would fetch \a reference from a server.
bool isRemote(const QString &reference);

} // namespace Pilothouse::Flux
