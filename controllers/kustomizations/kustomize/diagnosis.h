#pragma once

#include "controllers/kustomizations/kustomize/inputs.h"

namespace Pilothouse::Flux {

/// Kustomize wraps its cause in a sentence for each folder on the way, names no line, and quotes whole objects.
/// This finds the file and line, and says it without any value of a Secret.
Error diagnose(const QString &standardError, const Inputs &inputs);

/// Every secret value that the build starts from, unless SOPS has encrypted it.
QStringList plainSecretsIn(const Inputs &inputs);

} // namespace Pilothouse::Flux
