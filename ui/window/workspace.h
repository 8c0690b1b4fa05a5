#pragma once

#include "controllers/kustomizations/build/options.h"
#include "controllers/kustomizations/render/checkout.h"
#include "core/base/tunable.h"
#include "core/kube/kubeconfigwatcher.h"
#include "core/runtime/session.h"
#include "ui/widgets/theme.h"
#include "ui/window/preferences.h"

namespace Pilothouse {

class ControllerPage;

/// What the window needs from the application: the kubeconfig, wired-up sessions and pages, and stored preferences.
class Workspace
{
public:
    Workspace() = default;
    virtual ~Workspace() = default;
    Q_DISABLE_COPY_MOVE(Workspace)

    virtual KubeconfigWatcher &kubeconfig() = 0;
    virtual Journal &journal() = 0;
    /// With every controller added, and none started.
    virtual std::unique_ptr<Session> openSession(const ContextConfig &config) = 0;
    virtual std::unique_ptr<ControllerPage> makePage(Session &session, Reconciler &reconciler) = 0;

    [[nodiscard]] virtual const Preferences &preferences() const = 0;
    virtual Result<> changePreferences(const std::function<void(Preferences &)> &change) = 0;
    [[nodiscard]] virtual Appearance appearance() const = 0;
    virtual Result<> setAppearance(Appearance appearance) = 0;
    /// Whether the user has asked that this server stay unlocked for this identity. With \a otherServer, it is
    /// about writing there on the cluster's behalf.
    [[nodiscard]] virtual bool staysUnlocked(const Cluster &cluster, const QString &otherServer) const = 0;
    virtual Result<> setStaysUnlocked(const Cluster &cluster, const QString &otherServer, bool stays) = 0;

    /// Stores one more value of an approval, which later sessions on that cluster then have too.
    virtual Result<> approve(const ContextConfig &config, const QString &name, const QString &value) = 0;
    [[nodiscard]] virtual QList<Tunable> settingsOf(const Reconciler &reconciler) const = 0;
    [[nodiscard]] virtual TunableValues optionsFor(const ContextConfig &config) const = 0;
    /// The value that an option which needs tying would have, if the user tied it to this context.
    [[nodiscard]] virtual QString untiedOption(const ContextConfig &config, const QString &name) const = 0;
    /// Otherwise they take effect when the context is next opened.
    [[nodiscard]] virtual bool takesSettingsAtOnce(const Reconciler &reconciler) const = 0;
    /// Stores \a changed for the session's context, and gives it to a controller that takes it at once.
    virtual Result<> retune(Session &session, Reconciler &reconciler, const TunableValues &changed) = 0;

    [[nodiscard]] virtual Flux::BuildOptions buildOptions() const = 0;
    /// A command; empty to leave the choice to the environment.
    [[nodiscard]] virtual QString editor() const = 0;
    /// How each was last opened, by its top folder.
    [[nodiscard]] virtual QMap<QString, Flux::Target> recentRepositories() const = 0;
    /// The top folder of the latest; empty if there is none.
    [[nodiscard]] virtual QString lastRepository() const = 0;
    virtual Result<> rememberRepository(const QString &folder, const Flux::Target &target) = 0;
};

} // namespace Pilothouse
