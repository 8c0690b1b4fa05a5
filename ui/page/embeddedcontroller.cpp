#include "ui/page/embeddedcontroller.h"

namespace Pilothouse {

Result<> EmbeddedController::changeSettings(const TunableValues &changed) const
{
    if (changed.isEmpty())
        return {};
    Result<> stored = workspace.setOptionsFor(config(), changed);
    // What the new settings would write has not been seen yet.
    session.automaticMode(reconciler).turnOff();
    if (reconfigure)
        reconfigure(workspace.optionsFor(config()));
    return stored;
}

} // namespace Pilothouse
