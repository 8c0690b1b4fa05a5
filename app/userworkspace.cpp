#include "app/userworkspace.h"

#include "app/tuning.h"
#include "ui/page/controllerpage.h"

namespace Pilothouse {
namespace {

constexpr qsizetype maxRecentRepositories = 20;

const QMap<Appearance, QString> appearanceNames{
    {Appearance::System, u"system"_s}, {Appearance::Light, u"light"_s}, {Appearance::Dark, u"dark"_s}};

const Feature &featureOf(const Reconciler &reconciler)
{
    return features().at(controllerNames().indexOf(reconciler.info().name));
}

Unlock unlockFor(const Cluster &cluster, const QString &otherServer)
{
    const auto [server, fingerprint] = ClusterKey::of(cluster.config());
    return {otherServer.isEmpty() ? server : u"%1 for %2"_s.arg(otherServer, server), cluster.identity(), fingerprint};
}

} // namespace

UserWorkspace::UserWorkspace(const Places &places, Settings settings, TunableValues flags,
                             Flux::BuildOptions buildOptions)
    : m_kubeconfig(places.kubeconfig)
    , m_journal(places.journalFolder)
    , m_settingsFile(places.settingsFile)
    , m_settings(std::move(settings))
    , m_flags(std::move(flags))
    , m_buildOptions(std::move(buildOptions))
{
    m_kubeconfig.setSeparateFiles(preferences().kubeconfigs);
}

std::unique_ptr<Session> UserWorkspace::openSession(const ContextConfig &config)
{
    if (!m_firstCluster)
        m_firstCluster = ClusterKey::of(config);
    return makeSession(config, m_journal, optionsFor(config));
}

std::unique_ptr<ControllerPage> UserWorkspace::makePage(Session &session, Reconciler &reconciler)
{
    return featureOf(reconciler).makePage(session, reconciler, *this);
}

Result<> UserWorkspace::changePreferences(const std::function<void(Preferences &)> &change)
{
    Result<> stored = store([&change](Settings &settings) { change(settings.window); });
    m_kubeconfig.setSeparateFiles(preferences().kubeconfigs);
    return stored;
}

Appearance UserWorkspace::appearance() const
{
    return appearanceNames.key(m_settings.appearance, Appearance::System);
}

Result<> UserWorkspace::setAppearance(Appearance appearance)
{
    return store([appearance](Settings &settings) { settings.appearance = appearanceNames.value(appearance); });
}

bool UserWorkspace::staysUnlocked(const Cluster &cluster, const QString &otherServer) const
{
    return m_settings.unlocks.contains(unlockFor(cluster, otherServer));
}

Result<> UserWorkspace::setStaysUnlocked(const Cluster &cluster, const QString &otherServer, bool stays)
{
    return store([unlock = unlockFor(cluster, otherServer), stays](Settings &settings) {
        settings.unlocks.removeAll(unlock);
        if (stays)
            settings.unlocks.append(unlock);
    });
}

Result<> UserWorkspace::approve(const ContextConfig &config, const QString &name, const QString &value)
{
    return store([&](Settings &settings) { settings.approve(ClusterKey::of(config), name, value); });
}

QList<Tunable> UserWorkspace::settingsOf(const Reconciler &reconciler) const
{
    QList<Tunable> shown = featureOf(reconciler).tunables;
    shown.removeIf([](const Tunable &tunable) { return tunable.label.isEmpty(); });
    return shown;
}

TunableValues UserWorkspace::optionsFor(const ContextConfig &config) const
{
    const bool isFirst = m_firstCluster == ClusterKey::of(config);
    TunableValues flags = m_flags;
    flags.removeIf([isFirst](const auto &flag) { return !isFirst && Settings::approvalNames.contains(flag.key()); });
    // All that was stored has been checked: at the start, or as it was entered.
    TunableValues values = tuned(flags, m_settings.optionsFor(config)).value_or(TunableValues());
    for (const Tunable &tunable : tunables()) {
        if (tunable.needsTying && (!m_flags.contains(tunable.name) || !isFirst))
            values[tunable.name] = m_settings.ownOptionsOf(config).value(tunable.name);
    }
    return values;
}

QString UserWorkspace::untiedOption(const ContextConfig &config, const QString &name) const
{
    return tuned(m_flags, m_settings.optionsFor(config)).value_or(TunableValues()).value(name);
}

bool UserWorkspace::takesSettingsAtOnce(const Reconciler &reconciler) const
{
    return featureOf(reconciler).retune != nullptr;
}

Result<> UserWorkspace::retune(Session &session, Reconciler &reconciler, const TunableValues &changed)
{
    if (changed.isEmpty())
        return {};
    const ContextConfig &config = session.cluster().config();
    m_flags.removeIf([&changed](const auto &flag) { return changed.contains(flag.key()); });
    const Result<> stored = store([&](Settings &settings) { settings.setOptionsFor(config, changed); });
    // What the new settings would write has not been seen yet.
    session.automaticMode(reconciler).turnOff();
    if (takesSettingsAtOnce(reconciler))
        featureOf(reconciler).retune(session, reconciler.controller(), optionsFor(config));
    return stored;
}

QMap<QString, Flux::Target> UserWorkspace::recentRepositories() const
{
    QMap<QString, Flux::Target> targets;
    for (const RecentRepository &recent : m_settings.repositories) {
        const auto sources = Flux::parseSourceFolders(recent.sources).value_or(QMap<ObjectId, QString>());
        targets.insert(recent.folder, {recent.entry, recent.root, sources});
    }
    return targets;
}

Result<> UserWorkspace::rememberRepository(const QString &folder, const Flux::Target &target)
{
    RecentRepository latest{folder, target.entry, target.root, {}};
    for (const auto &[id, sourceFolder] : target.sourceFolders.asKeyValueRange())
        latest.sources.append(id.text() + u'=' + sourceFolder);
    return store([latest](Settings &settings) {
        settings.repositories.removeIf(
            [&latest](const RecentRepository &recent) { return recent.folder == latest.folder; });
        settings.repositories = QList{latest} + settings.repositories.mid(0, maxRecentRepositories - 1);
    });
}

Result<> UserWorkspace::store(const std::function<void(Settings &)> &change)
{
    change(m_settings);
    return Settings::update(m_settingsFile, change);
}

} // namespace Pilothouse
