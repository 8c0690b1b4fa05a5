#include "app/userworkspace.h"

#include "ui/page/controllerpage.h"

#include <QCryptographicHash>

namespace Pilothouse {
namespace {

constexpr qsizetype maxRecentRepositories = 20;

const QMap<Appearance, QString> appearanceNames{
    {Appearance::System, u"system"_s}, {Appearance::Light, u"light"_s}, {Appearance::Dark, u"dark"_s}};

Unlock unlockFor(const Cluster &cluster)
{
    const ClusterEntry &entry = cluster.config().cluster;
    QCryptographicHash fingerprint(QCryptographicHash::Sha256);
    fingerprint.addData(entry.authority.load().value_or(QByteArray()));
    fingerprint.addData(entry.tlsServerName.toUtf8());
    fingerprint.addData(QUrl(entry.proxyUrl).toEncoded(QUrl::RemoveUserInfo));
    return {cluster.config().server.toString(), cluster.identity(), QString::fromLatin1(fingerprint.result().toHex())};
}

} // namespace

UserWorkspace::UserWorkspace(const Places &places, Settings settings, TunableValues tuning,
                             Flux::BuildOptions buildOptions)
    : m_kubeconfig(places.kubeconfig)
    , m_journal(places.journalFolder)
    , m_settingsFile(places.settingsFile)
    , m_settings(std::move(settings))
    , m_tuning(std::move(tuning))
    , m_buildOptions(std::move(buildOptions))
{
}

std::unique_ptr<Session> UserWorkspace::openSession(const ContextConfig &config)
{
    return makeSession(config, m_journal, m_tuning);
}

std::unique_ptr<ControllerPage> UserWorkspace::makePage(Session &session, Reconciler &reconciler)
{
    return features().at(controllerNames().indexOf(reconciler.info().name)).makePage(session, reconciler, *this);
}

Appearance UserWorkspace::appearance() const
{
    return appearanceNames.key(m_settings.appearance, Appearance::System);
}

Result<> UserWorkspace::setAppearance(Appearance appearance)
{
    return store([appearance](Settings &settings) { settings.appearance = appearanceNames.value(appearance); });
}

bool UserWorkspace::staysUnlocked(const Cluster &cluster) const
{
    return m_settings.unlocks.contains(unlockFor(cluster));
}

Result<> UserWorkspace::setStaysUnlocked(const Cluster &cluster, bool stays)
{
    return store([unlock = unlockFor(cluster), stays](Settings &settings) {
        settings.unlocks.removeAll(unlock);
        if (stays)
            settings.unlocks.append(unlock);
    });
}

Result<> UserWorkspace::addToOption(const QString &name, const QString &value)
{
    const auto add = [&name, &value](TunableValues &values) {
        values[name] = u"%1 %2"_s.arg(values[name], value).trimmed();
    };
    add(m_tuning);
    return store([&add](Settings &settings) { add(settings.options); });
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
