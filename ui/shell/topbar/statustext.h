#pragma once

#include "core/session/session.h"
#include "ui/theme/label.h"

namespace Pilothouse {

/// The state of the connection as a whole, in a word.
std::pair<QString, Label::Tone> connectionSummary(Session &session);

/// The mode, who is in charge, and how much is loaded: "Observing · Flux is running in this cluster · 412 objects in
/// all".
/// \a inView is the controller whose page is in view, if any.
QString modeSummary(Session &session, const Reconciler *inView);

} // namespace Pilothouse
