#pragma once

#include "controllers/kustomizations/build/options.h"
#include "core/base/tunable.h"
#include "core/runtime/session.h"

namespace Pilothouse {

class ControllerPage;
class Workspace;

/// One controller, wired into the command line and the window.
struct Feature
{
    ControllerInfo info;
    QList<Tunable> tunables;
    std::unique_ptr<Controller> (*makeController)(Session &session, const TunableValues &values);
    std::unique_ptr<ControllerPage> (*makePage)(Session &session, Reconciler &reconciler, Workspace &workspace);
    /// Applies what was changed in its settings. Without it, the window opens the context again.
    void (*retune)(Session &session, Controller &controller, const TunableValues &values) = nullptr;
};

/// In the order of the sidebar.
const QList<Feature> &features();
QStringList controllerNames();
/// The runtime's own, and those of every feature.
QList<Tunable> tunables();

/// "90s" or "2m", from one second to five minutes.
std::optional<Duration> parseTimeout(const QString &text);
QString tunedPluginPath(const TunableValues &values);
Flux::BuildOptions tunedBuildOptions(const TunableValues &values);

/// A session with every controller added, and none started.
std::unique_ptr<Session> makeSession(const ContextConfig &config, Journal &journal, const TunableValues &values);

} // namespace Pilothouse
