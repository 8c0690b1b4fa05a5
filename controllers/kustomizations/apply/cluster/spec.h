#pragma once

#include "controllers/kustomizations/specs/options.h"

namespace Pilothouse::Flux {

inline const QString fluxManager = u"kustomize-controller"_s;

/// Whether the label or the annotation kustomize.toolkit.fluxcd.io/KEY has that value, in any case.
bool isMarked(const QJsonObject &object, const QString &key, const QString &value);

} // namespace Pilothouse::Flux
