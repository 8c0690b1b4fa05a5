#pragma once

#include "app/cli/command.h"

namespace Pilothouse {

// Each is in the file of its name.
Command windowCommand();
Command statusCommand();
Command planCommand();
Command reconcileCommand();
Command runCommand();
Command renderCommand();
Command diffCommand();
Command graphCommand();
Command whyCommand();
Command historyCommand();
Command blameCommand();
Command timelineCommand();
Command fleetCommand();

} // namespace Pilothouse
