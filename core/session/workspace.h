#pragma once

#include "core/kube/config/kubeconfigwatcher.h"
#include "core/runtime/writing/journal.h"
#include "core/session/session.h"
#include "core/settings/settings.h"

namespace Pilothouse {

/// What all windows share: the user's kubeconfig, settings and journal, and the flags that they were started with.
class Workspace
{
public:
    struct Places
    {
        KubeconfigSource kubeconfig;
        QString settingsFile;
        QString stateFolder;
    };

    Workspace(const Places &places, Settings settings, QList<Tunable> tunables, TunableValues flags);

    [[nodiscard]] KubeconfigWatcher &kubeconfig() { return m_kubeconfig; }
    [[nodiscard]] Journal &journal() { return m_journal; }
    [[nodiscard]] QString logFile() const { return logFileIn(m_places.stateFolder); }
    /// It has no controller yet.
    std::unique_ptr<Session> openSession(const ContextConfig &config);

    [[nodiscard]] const Settings &settings() const { return m_settings; }
    [[nodiscard]] const Preferences &preferences() const { return m_settings.window; }
    /// The change holds for this process even if it cannot be saved.
    Result<> changeSettings(const std::function<void(Settings &)> &change);
    Result<> changePreferences(const std::function<void(Preferences &)> &change);

    /// Whether the user has asked that this server stay unlocked for this identity. With \a otherServer, it is
    /// about writing there on the cluster's behalf.
    [[nodiscard]] bool staysUnlocked(const Cluster &cluster, const QString &otherServer) const;
    Result<> setStaysUnlocked(const Cluster &cluster, const QString &otherServer, bool stays);

    [[nodiscard]] TunableValues optionsFor(const ContextConfig &config) const;
    /// What flags, settings or the environment give for an option that reaches one context, even if not for this one.
    [[nodiscard]] QString offeredOption(const ContextConfig &config, const QString &name) const;
    /// They replace any flags of the same names.
    Result<> setOptionsFor(const ContextConfig &config, const TunableValues &changed);
    /// Stores one more value of an approval, which later sessions on that cluster then have too.
    Result<> approve(const ContextConfig &config, const QString &name, const QString &value);

private:
    [[nodiscard]] TunableValues tunedWith(const TunableValues &flags, const ContextConfig &config) const;

    Places m_places;
    KubeconfigWatcher m_kubeconfig;
    Journal m_journal;
    Settings m_settings;
    QList<Tunable> m_tunables;
    TunableValues m_flags;
    std::optional<ClusterKey> m_firstCluster; ///< The flags were given with this one in mind.
};

} // namespace Pilothouse
