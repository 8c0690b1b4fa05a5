#pragma once

#include "controllers/kustomizations/kustomize/inputs.h"

namespace Pilothouse::Flux {

/// Errs towards yes: the Gateway API's kinds count too.
bool isBuiltIn(const GroupKind &type);

/// The first merge patch makes kustomize load the OpenAPI schema of Kubernetes, which takes ten times as long as the
/// rest of a small build. The schema only supplies merge keys for built-in kinds.
/// True if the build has such a patch, and none of them can meet a built-in kind: then an empty schema does as well.
bool canSkipSchema(const Inputs &inputs);

} // namespace Pilothouse::Flux
