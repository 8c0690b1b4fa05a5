#pragma once

#include "controllers/kustomizations/survey/report.h"

namespace Pilothouse::Flux {

/// Adds a row for a line of a file that fails several builds, and makes it their first cause.
void addBrokenLines(Report &report);
/// Likewise for a server from which none of many sources could be fetched. \a hosts has that of each remote source.
void addDeadServers(Report &report, const QHash<ObjectId, QString> &hosts);

} // namespace Pilothouse::Flux
