#pragma once

#include "controllers/seeds/probe.h"
#include "core/runtime/running/controller.h"

namespace Pilothouse::Seeds {

struct Gathered
{
    Seed seed;
    std::optional<Probe> probe = {};
    Settings settings = {};
    Presence kkp = Presence::Absent;
};

/// Terminating Seeds, and those outside the KKP namespace, are decided without contacting their cluster.
bool needsProbe(const Seed &seed, const Settings &settings);

/// Pure: the same Seed and probe always give the same decision.
Decision decide(const Gathered &gathered);

/// The labels of the facts that the table shows.
QStringList columns();

} // namespace Pilothouse::Seeds
