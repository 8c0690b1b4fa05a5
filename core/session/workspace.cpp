#include "core/session/workspace.h"

#include "core/settings/tuning.h"

namespace Pilothouse {
namespace {

Unlock unlockFor(const Cluster &cluster, const QString &otherServer)
{
    const auto [server, fingerprint] = ClusterKey::of(cluster.config());
    return {otherServer.isEmpty() ? server : u"%1 for %2"_s.arg(otherServer, server), cluster.identity(), fingerprint};
}

} // namespace

Workspace::Workspace(const Places &places, Settings settings, QList<Tunable> tunables, TunableValues flags)
    : m_places(places)
    , m_kubeconfig(places.kubeconfig)
    , m_journal(places.stateFolder)
    , m_settings(std::move(settings))
    , m_tunables(std::move(tunables))
    , m_flags(std::move(flags))
{
    m_kubeconfig.setSeparateFiles(preferences().kubeconfigs);
}

std::unique_ptr<Session> Workspace::openSession(const ContextConfig &config)
{
    if (!m_firstCluster)
        m_firstCluster = ClusterKey::of(config);
    return std::make_unique<Session>(config, m_journal, Session::Options::from(optionsFor(config)));
}

Result<> Workspace::changeSettings(const std::function<void(Settings &)> &change)
{
    change(m_settings);
    return Settings::update(m_places.settingsFile, change);
}

Result<> Workspace::changePreferences(const std::function<void(Preferences &)> &change)
{
    Result<> stored = changeSettings([&change](Settings &settings) { change(settings.window); });
    m_kubeconfig.setSeparateFiles(preferences().kubeconfigs);
    return stored;
}

bool Workspace::staysUnlocked(const Cluster &cluster, const QString &otherServer) const
{
    return m_settings.unlocks.contains(unlockFor(cluster, otherServer));
}

Result<> Workspace::setStaysUnlocked(const Cluster &cluster, const QString &otherServer, bool stays)
{
    return changeSettings([unlock = unlockFor(cluster, otherServer), stays](Settings &settings) {
        settings.unlocks.removeAll(unlock);
        if (stays)
            settings.unlocks.append(unlock);
    });
}

TunableValues Workspace::optionsFor(const ContextConfig &config) const
{
    const bool isFirst = m_firstCluster == ClusterKey::of(config);
    TunableValues flags = m_flags;
    for (const Tunable &tunable : m_tunables) {
        if (tunable.reach == Tunable::Reach::Cluster && !isFirst)
            flags.remove(tunable.name);
    }
    TunableValues values = tunedWith(flags, config);
    for (const Tunable &tunable : m_tunables) {
        if (tunable.reach == Tunable::Reach::Context && !(isFirst && m_flags.contains(tunable.name)))
            values[tunable.name] = m_settings.ownOptionsOf(config).value(tunable.name);
    }
    return values;
}

QString Workspace::offeredOption(const ContextConfig &config, const QString &name) const
{
    return tunedWith(m_flags, config).value(name);
}

Result<> Workspace::setOptionsFor(const ContextConfig &config, const TunableValues &changed)
{
    m_flags.removeIf([&changed](const auto &flag) { return changed.contains(flag.key()); });
    return changeSettings([&](Settings &settings) { settings.setOptionsFor(config, changed); });
}

Result<> Workspace::approve(const ContextConfig &config, const QString &name, const QString &value)
{
    return changeSettings([&](Settings &settings) { settings.approve(ClusterKey::of(config), name, value); });
}

TunableValues Workspace::tunedWith(const TunableValues &flags, const ContextConfig &config) const
{
    // All that was stored has been checked: at the start, or as it was entered.
    return tuned(m_tunables, flags, m_settings.optionsFor(config, m_tunables)).value_or(TunableValues());
}

} // namespace Pilothouse
