#pragma once

#include "ui/page/pagecatalog.h"

namespace Pilothouse {

class Repository;

/// One controller, wired into the command line and the window.
struct Feature
{
    /// In one session.
    struct Installed
    {
        Reconciler &reconciler;
        std::function<std::unique_ptr<Page>(const EmbeddedController &, Repository &)> makePage;
        /// Applies new settings at once. Without it, the window opens the context again.
        std::function<void(const TunableValues &)> reconfigure = {};
    };

    QString name;
    QList<Tunable> tunables;
    /// Adds the controller to \a session, and does not start it.
    Installed (*install)(Session &session, const TunableValues &values);
    QList<RowGroup> groups = {}; ///< Commands name one of these, if it has any, in place of the controller.
};

} // namespace Pilothouse
