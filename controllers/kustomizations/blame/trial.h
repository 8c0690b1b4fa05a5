#pragma once

#include "controllers/kustomizations/blame/origin.h"
#include "controllers/kustomizations/blame/subject.h"
#include "controllers/kustomizations/blame/token.h"

namespace Pilothouse::Flux {

/// What a render with one token edited has shown.
struct TrialVerdict
{
    /// No value unless the edit has come out in the field at \a path. Pure.
    static std::optional<TrialVerdict> of(const Token &token, Survey edited, const BlameSubject &subject,
                                          const FieldPath &path);

    FieldOrigin origin;
    FieldPath helmValue = {}; ///< The value through which it has come, if it has.
};

} // namespace Pilothouse::Flux
