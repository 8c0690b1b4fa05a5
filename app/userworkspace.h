#pragma once

#include "app/features.h"
#include "app/settings.h"
#include "core/runtime/journal.h"
#include "ui/window/workspace.h"

namespace Pilothouse {

/// The user's kubeconfig, settings and journal, as the window sees them.
class UserWorkspace : public Workspace
{
public:
    struct Places
    {
        KubeconfigSource kubeconfig;
        QString settingsFile;
        QString journalFolder;
    };

    UserWorkspace(const Places &places, Settings settings, TunableValues flags, Flux::BuildOptions buildOptions);

    KubeconfigWatcher &kubeconfig() override { return m_kubeconfig; }
    Journal &journal() override { return m_journal; }
    std::unique_ptr<Session> openSession(const ContextConfig &config) override;
    std::unique_ptr<ControllerPage> makePage(Session &session, Reconciler &reconciler) override;

    [[nodiscard]] const Preferences &preferences() const override { return m_settings.window; }
    Result<> changePreferences(const std::function<void(Preferences &)> &change) override;
    [[nodiscard]] Appearance appearance() const override;
    Result<> setAppearance(Appearance appearance) override;
    [[nodiscard]] bool staysUnlocked(const Cluster &cluster, const QString &otherServer) const override;
    Result<> setStaysUnlocked(const Cluster &cluster, const QString &otherServer, bool stays) override;

    Result<> approve(const ContextConfig &config, const QString &name, const QString &value) override;
    [[nodiscard]] QList<Tunable> settingsOf(const Reconciler &reconciler) const override;
    [[nodiscard]] TunableValues optionsFor(const ContextConfig &config) const override;
    [[nodiscard]] QString untiedOption(const ContextConfig &config, const QString &name) const override;
    [[nodiscard]] bool takesSettingsAtOnce(const Reconciler &reconciler) const override;
    Result<> retune(Session &session, Reconciler &reconciler, const TunableValues &changed) override;

    [[nodiscard]] Flux::BuildOptions buildOptions() const override { return m_buildOptions; }
    [[nodiscard]] QString editor() const override { return optionsFor({}).value(u"editor"_s); }
    [[nodiscard]] QMap<QString, Flux::Target> recentRepositories() const override;
    [[nodiscard]] QString lastRepository() const override { return m_settings.repositories.value(0).folder; }
    Result<> rememberRepository(const QString &folder, const Flux::Target &target) override;

private:
    Result<> store(const std::function<void(Settings &)> &change);

    KubeconfigWatcher m_kubeconfig;
    Journal m_journal;
    QString m_settingsFile;
    Settings m_settings;
    TunableValues m_flags;
    std::optional<ClusterKey> m_firstCluster; ///< The flags were given with this one in mind.
    Flux::BuildOptions m_buildOptions;
};

} // namespace Pilothouse
