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

    UserWorkspace(const Places &places, Settings settings, TunableValues tuning);

    KubeconfigWatcher &kubeconfig() override { return m_kubeconfig; }
    Journal &journal() override { return m_journal; }
    std::unique_ptr<Session> openSession(const ContextConfig &config) override;
    std::unique_ptr<ControllerPage> makePage(Session &session, Reconciler &reconciler) override;

    [[nodiscard]] Appearance appearance() const override;
    Result<> setAppearance(Appearance appearance) override;
    [[nodiscard]] bool staysUnlocked(const Cluster &cluster) const override;
    Result<> setStaysUnlocked(const Cluster &cluster, bool stays) override;

private:
    Result<> store(const std::function<void(Settings &)> &change);

    KubeconfigWatcher m_kubeconfig;
    Journal m_journal;
    QString m_settingsFile;
    Settings m_settings;
    TunableValues m_tuning;
};

} // namespace Pilothouse
