#pragma once

#include "controllers/kustomizations/source/sourcefile.h"
#include "controllers/kustomizations/specs/kustomization.h"

namespace Pilothouse::Flux {

// No error of these quotes a value.

/// Each is "NAME=VALUE".
Result<TextMap> parseSuppliedVariables(const QStringList &assignments);
/// Lines of NAME=VALUE, a map in YAML or JSON, or ConfigMaps and Secrets as kubectl prints them.
Result<TextMap> variablesIn(const SourceFile &file);
Result<TextMap> variablesInMap(const QJsonValue &map);

bool isVariableName(const QString &name);

} // namespace Pilothouse::Flux
