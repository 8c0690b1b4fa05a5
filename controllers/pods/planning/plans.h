#pragma once

#include "controllers/pods/planning/decide.h"

namespace Pilothouse::Consul {

/// What it takes for Consul to agree with one row.
struct Work
{
    Plan plan = {};
    QList<Error> faults = {};
    QString note = {}; ///< Why entries are removed or marked, if the pod is there.
    bool isDraining = false;
    bool isManualOnly = false;
};

Work workFor(const Gathered &gathered);

} // namespace Pilothouse::Consul
