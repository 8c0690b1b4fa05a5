#pragma once

#include "controllers/kustomizations/build/options.h"
#include "core/runtime/session.h"

namespace Pilothouse {

class ControllerPage;
class Workspace;

/// A setting that can be given as a flag, or under "options" in the settings file.
struct Tunable
{
    QString name;
    QString valueName;
    QString help;
    QString fallback;
    bool (*accepts)(const QString &value);
    bool isRepeatable = false; ///< Its values are kept with spaces between them, and flags add to the stored ones.
};

/// Each tunable's value, by name: the flag's, else the stored one, else its fallback.
using TunableValues = QMap<QString, QString>;

/// One controller, wired into the command line and the window.
struct Feature
{
    ControllerInfo info;
    QList<Tunable> tunables;
    std::unique_ptr<Controller> (*makeController)(Session &session, const TunableValues &values);
    std::unique_ptr<ControllerPage> (*makePage)(Session &session, Reconciler &reconciler, Workspace &workspace);
};

/// In the order of the sidebar.
const QList<Feature> &features();
QStringList controllerNames();
/// The runtime's own, and those of every feature.
QList<Tunable> tunables();

/// "90s" or "2m", from one second to five minutes.
std::optional<Duration> parseTimeout(const QString &text);
Flux::BuildOptions tunedBuildOptions(const TunableValues &values);

/// A session with every controller added, and none started.
std::unique_ptr<Session> makeSession(const ContextConfig &config, Journal &journal, const TunableValues &values);

} // namespace Pilothouse
