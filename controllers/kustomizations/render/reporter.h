#pragma once

#include "controllers/kustomizations/render/concealment.h"
#include "controllers/kustomizations/render/validation.h"

namespace Pilothouse::Flux {

/// Checks, masks and explains surveys. It remembers enough of the last to pass over only the outputs that are new.
/// It blocks, so give a worker a copy, which is cheap.
class Reporter
{
public:
    /// Of a survey that still lacks something.
    [[nodiscard]] Report glimpseOf(Survey survey, World &world) const;
    /// After a stop, neither the report nor this copy is of use.
    Report finalReportOf(Survey survey, World &world, Builder &builder, const StopToken &stop);

private:
    ValidationMemo m_validated;
    ConcealmentMemo m_concealed;
};

} // namespace Pilothouse::Flux
