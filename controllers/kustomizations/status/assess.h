#pragma once

#include "controllers/kustomizations/objects/wording.h"
#include "controllers/kustomizations/status/snapshot.h"
#include "core/runtime/running/controller.h"

namespace Pilothouse::Flux {

/// The label of the fact that holds a Kustomization's spec.path.
inline const QString pathLabel = u"Path"_s;

/// What can be said of one object from its own status and its direct references.
/// One that is waiting comes out Pending, with the links that hold it up marked; analyse() follows those further.
Decision assess(const FluxObject &object, const Snapshot &snapshot);

/// "an old revision (main@1a2b3c4; its source has main@5d6e7f8)".
QString oldRevisionPhrase(const FluxObject &object, const Snapshot &snapshot);

/// The labels of the facts that the table shows.
QStringList columns();

} // namespace Pilothouse::Flux
