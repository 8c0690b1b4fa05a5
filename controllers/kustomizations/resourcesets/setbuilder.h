#pragma once

#include "controllers/kustomizations/postbuild/output.h"
#include "core/base/async.h"

namespace Pilothouse::Flux {

/// All that the output of one ResourceSet depends on.
struct SetJob
{
    [[nodiscard]] QByteArray key() const;

    RenderedObject set;
    QList<Manifest> providers; ///< Sorted by name.
};

/// What the Flux Operator makes of it. It blocks, so call it on a worker.
Output expandSet(const SetJob &job, bool showsSecrets, const StopToken &stop);

} // namespace Pilothouse::Flux
