#pragma once

#include "controllers/kustomizations/kustomize/builtobject.h"
#include "controllers/kustomizations/postbuild/output.h"
#include "controllers/kustomizations/specs/options.h"

namespace Pilothouse::Flux {

/// All that Flux does after the build: variables, owner labels and commonMetadata. What is still encrypted is wiped.
Output postBuild(const QList<BuiltObject> &built, const Kustomization &kustomization,
                 const QList<Manifest> &variableSources, const Inputs &inputs, const BuildOptions &options);

} // namespace Pilothouse::Flux
