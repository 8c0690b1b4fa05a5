#pragma once

#include "controllers/kustomizations/apply/rendering/status.h"
#include "core/runtime/writing/eventrecorder.h"

namespace Pilothouse::Flux {

/// The Events that Flux would leave for a run that ended at \a now. A failure has one only if the status records it.
/// \a nextRun is empty unless there will be one. Pure.
QList<EventNote> eventsFor(const StatusWriter &status, const RunReport &report, const QDateTime &now,
                           std::optional<Duration> nextRun = {});

} // namespace Pilothouse::Flux
