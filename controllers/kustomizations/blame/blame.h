#pragma once

#include "controllers/kustomizations/blame/origin.h"
#include "controllers/kustomizations/render/renderer.h"
#include "core/objects/fieldaddress.h"

namespace Pilothouse::Flux {

/// Which lines of a checkout set one field of what it renders to.
///
/// Kustomize and Helm do not say, and to imitate them would be to guess. So a line that holds a part of the value is
/// edited, in memory, and the object rendered again. It decides the field only if that very edit comes out there.
struct Blame
{
    /// Each costs a render of the object.
    static constexpr int mostTrials = 24;

    /// For a map or a list, it is about the first value in it.
    static Task<Result<Blame>> of(std::shared_ptr<Renderer> renderer, Checkout checkout, ObjectId object,
                                  FieldAddress field, StopToken stop);

    ObjectId object;
    QJsonValue value = {}; ///< As it may be shown.
    /// Those that decide it come first, and then those that they override or fill in. Empty if it is not known.
    QList<FieldOrigin> origins = {};
    QString doubt = {}; ///< Why it is not known.
};

} // namespace Pilothouse::Flux
