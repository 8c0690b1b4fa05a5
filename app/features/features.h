#pragma once

#include "app/features/feature.h"

namespace Pilothouse {

/// In the order of the sidebar.
const QList<Feature> &features();
QStringList controllerNames();

/// The runtime's own, and those of every feature.
const QList<Tunable> &tunables();
QString tunedPluginPath(const TunableValues &values);

} // namespace Pilothouse
