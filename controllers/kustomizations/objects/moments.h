#pragma once

#include "controllers/kustomizations/objects/fluxobject.h"

namespace Pilothouse::Flux {

/// What the \a status of \a object remembers: a source's revision, a Kustomization's applies, or Helm's revisions.
QList<Moment> momentsIn(const QJsonValue &status, const FluxObject &object);

/// With its revision, in short.
QString textOf(const Moment &moment);

} // namespace Pilothouse::Flux
