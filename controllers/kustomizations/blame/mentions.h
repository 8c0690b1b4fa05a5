#pragma once

#include "controllers/kustomizations/blame/origin.h"
#include "controllers/kustomizations/blame/subject.h"

namespace Pilothouse::Flux {

// The lines that name a field, found by reading. A patch counts only if it is sure to be meant for the object.

/// The patches that set the field at \a path of what kustomize has built, the last first; and then its base.
QList<FieldOrigin> mentionsOfField(const RenderedObject &object, const FieldPath &path, const BlameSubject &subject);
/// All that set one value of the subject's release, the strongest first, down to the chart's default.
QList<FieldOrigin> mentionsOfValue(const BlameSubject &subject, const FieldPath &path);

} // namespace Pilothouse::Flux
