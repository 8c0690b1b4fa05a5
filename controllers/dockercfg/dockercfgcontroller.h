#pragma once

#include "controllers/dockercfg/accountwatch.h"
#include "controllers/dockercfg/openshift.h"
#include "controllers/dockercfg/podwatch.h"

namespace Pilothouse::Dockercfg {

/// Gives each service account a token Secret and a pull Secret, as OpenShift did until 4.15. Its rows are the accounts,
/// and, unlisted, the pods that are failing to pull.
class DockercfgController : public Controller
{
    Q_OBJECT

public:
    static inline const QString rotateAction = u"rotate"_s;

    static ControllerInfo describe();

    DockercfgController(Cluster &cluster, Clock &clock, Settings settings);

    [[nodiscard]] ControllerInfo info() const override { return describe(); }
    void start() override;
    [[nodiscard]] FeedStatus status() const override;
    [[nodiscard]] Presence counterpart() const override;
    [[nodiscard]] Result<> mayReconcile() const override;
    /// It would otherwise give every account in the cluster a token that never expires.
    [[nodiscard]] Result<> mayWriteThroughout(const QStringList &namespaces) const override;

    Task<PassResult> pass(ObjectId id, StopToken stop) override;
    void invalidateCache(const ObjectId &id) override { m_histories.remove(id); }
    [[nodiscard]] Decision placeholder(const ObjectId &id) const override;
    [[nodiscard]] Conclusion conclude(const Decision &decision, const RunReport &report) override;
    [[nodiscard]] QList<Action> actions(const ObjectId &id) const override;

    void setSettings(const Settings &settings);
    [[nodiscard]] const UrlSet &urls() const { return m_registryState.urls; }
    [[nodiscard]] QList<RegistryWatch::Entry> registries() const;
    /// As of the row's last pass.
    [[nodiscard]] std::optional<Standing> standingOf(const ObjectId &id) const;
    [[nodiscard]] bool hasStaleUrls(const ObjectId &id) const { return m_outlooks.value(id).hasStaleUrls; }
    /// The pods that name \a secret, or why they cannot be listed.
    [[nodiscard]] Result<QList<ObjectId>> podsUsing(const ObjectId &secret) const;

private:
    /// What has been written for a row lately.
    struct History
    {
        QList<Instant> writes;
        int failures = 0;
    };

    void watchRegistry();
    void followRegistry();
    void announce(const QList<ObjectId> &rows);
    Task<Result<std::optional<Verdict>>> judge(ObjectId id, StopToken stop);
    Task<PassResult> passOverPod(ObjectId id, StopToken stop);
    void holdBackIfUndone(Decision &decision);
    void nameThePodsLeftBehind(Plan &plan) const;

    Cluster &m_cluster;
    Clock &m_clock;
    Settings m_settings;
    RegistryState m_registryState;
    std::unique_ptr<AccountWatch> m_accounts;
    std::unique_ptr<PodWatch> m_pods;
    std::unique_ptr<OpenShiftWatch> m_openShift;
    std::unique_ptr<RegistryWatch> m_registry;
    QHash<ObjectId, Outlook> m_outlooks;
    QHash<ObjectId, History> m_histories;
};

} // namespace Pilothouse::Dockercfg
