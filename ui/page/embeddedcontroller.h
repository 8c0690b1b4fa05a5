#pragma once

#include "core/session/workspace.h"

namespace Pilothouse {

/// One controller of an open context, with what a page needs to show it and to change its settings.
struct EmbeddedController
{
    [[nodiscard]] const ContextConfig &config() const { return session.cluster().config(); }
    /// Stores \a changed for this context, and hands it to a controller that takes settings at once.
    [[nodiscard]] Result<> changeSettings(const TunableValues &changed) const;

    Workspace &workspace;
    Session &session;
    Reconciler &reconciler;
    QList<Tunable> tunables;
    /// Without it, new settings take effect when the context is next opened.
    std::function<void(const TunableValues &)> reconfigure = {};
};

} // namespace Pilothouse
