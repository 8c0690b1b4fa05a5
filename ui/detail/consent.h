#pragma once

#include "core/session/session.h"

class QWidget;

namespace Pilothouse {

/// Why a click cannot run \a plan now; empty if it can.
QString obstacleTo(const Plan &plan, Session &session, const Reconciler &reconciler);

/// Calls \a proceed: at once, or if the plan deletes anything, when the user has agreed to that.
void withConsentTo(const Plan &plan, Session &session, QWidget *parent, const std::function<void()> &proceed);

} // namespace Pilothouse
