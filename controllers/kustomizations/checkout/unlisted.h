#pragma once

#include "controllers/kustomizations/checkout/catalog.h"

namespace Pilothouse::Flux {

/// The manifests below a build file that nothing in the checkout lists, by the Kustomization that would build them.
/// One that a comment names has been switched off on purpose. It blocks, so call it on a worker.
QHash<ObjectId, QList<Warning>> findUnlisted(const Checkout &checkout, const Catalog &catalog);

} // namespace Pilothouse::Flux
