#pragma once

#include "controllers/kustomizations/source/sourcetree.h"

// What a repository says, anywhere in it, of how Flux is set up on it. These read all its YAML, so call them on a
// worker.

namespace Pilothouse::Flux {

/// The documents of each file that may hold a Kustomization or a Flux Operator's sync.
QList<Manifest> fluxManifestsIn(const SourceTree &tree, const StopToken &stop);

/// The folders that a bootstrap Kustomization or a Flux Operator's sync.path names.
QStringList declaredEntries(const QList<Manifest> &manifests, const SourceTree &tree);

/// The sources that a Flux Operator makes, which are in no file.
QList<ObjectId> operatorSources(const QList<Manifest> &manifests);

bool isInDotFolder(const QString &file);

} // namespace Pilothouse::Flux
