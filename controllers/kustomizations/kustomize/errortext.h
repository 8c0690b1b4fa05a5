#pragma once

#include <QString>

namespace Pilothouse::Flux {

/// What kustomize printed, without the sentence that it adds for each folder on the way, and with "…" in place of each
/// object, patch and line that it quotes. The cause may come before, between or after those, and stays.
QString withoutQuotedInput(const QString &standardError);

} // namespace Pilothouse::Flux
