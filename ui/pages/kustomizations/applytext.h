#pragma once

#include "controllers/kustomizations/apply/chain.h"
#include "ui/widgets/documentview.h"

namespace Pilothouse {

/// Each Kustomization of \a chain: its plan, field by field, and then how that went.
QList<Paragraph> describeChain(const Flux::Chain &chain);

} // namespace Pilothouse
