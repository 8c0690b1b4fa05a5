#pragma once

#include "controllers/kustomizations/builder/builder.h"

namespace Pilothouse::Flux {

/// The Kustomization that Flux has for an entry, where no file does: the Flux Operator makes its own.
/// \a folder is the entry in its source, and \a place what people are shown for it.
KustomizationPtr impliedKustomization(const QString &name, const QString &folder, const Location &place,
                                      const QSet<QString> &builtByOthers);

/// Whether the build files may make anything else of their objects than the files and their namespaces say.
bool transforms(const Inputs &inputs);

/// Renders an implied Kustomization. It blocks, so call it on a worker.
Output buildEntry(const Job &job, Builder &builder, const StopToken &stop);

} // namespace Pilothouse::Flux
