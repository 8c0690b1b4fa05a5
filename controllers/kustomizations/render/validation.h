#pragma once

#include "controllers/kustomizations/render/passmemo.h"
#include "controllers/kustomizations/schemas/schemas.h"
#include "controllers/kustomizations/survey/survey.h"

namespace Pilothouse::Flux {

/// Of one object. No value if its schema is not known.
using SchemaFindings = std::optional<QList<SchemaFault>>;
/// It holds for the checkout's schemas and the cluster's. After a stop it is of no use.
using ValidationMemo = PassMemo<std::pair<Schemas, Schemas>, QList<SchemaFindings>>;

/// Checks each rendered object against its schema, and fails whatever makes one that the server would refuse.
/// It comes last, since any chart may bring the CRD. So it holds nothing else up.
void validate(Survey &survey, const World &world, ValidationMemo &memo, const StopToken &stop);

} // namespace Pilothouse::Flux
