#pragma once

#include "controllers/kustomizations/survey/survey.h"

namespace Pilothouse::Flux {

/// What a changed-only render leaves out. It takes what differs from the base, its descendants, and all that those
/// need. The two probing surveys have each spec as its parent emits it, and each variable as it is rendered, so nothing
/// has to be guessed from the names of files.
QSet<ObjectId> findUnchanged(const Survey &base, const Survey &checkout, const Catalog &catalog);
/// Those, and all whose output they need, directly or not.
QSet<ObjectId> withAllTheyNeed(QList<ObjectId> kustomizations, const Survey &survey, const Catalog &catalog);

} // namespace Pilothouse::Flux
