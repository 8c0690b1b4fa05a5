#include "controllers/dockercfg/openshift.h"

#include "core/kube/watch/cluster.h"

#include <QJsonArray>

namespace Pilothouse::Dockercfg {
namespace {

const QString configGroup = u"config.openshift.io"_s;
const QString imageGroup = u"image.openshift.io"_s;

bool disablesRegistry(const QString &kind, const QJsonValue &status)
{
    if (kind == u"ClusterOperator")
        return status[u"conditions"][0][u"reason"] == "Removed"_L1;
    // Before 4.14 the registry was not optional, and is in neither list.
    const QJsonValue capabilities = status[u"capabilities"];
    const QString registry = u"ImageRegistry"_s;
    const QJsonValue known = capabilities[u"knownCapabilities"];
    return capabilities.isObject() && (!known.isArray() || known.toArray().contains(registry))
           && !capabilities[u"enabledCapabilities"].toArray().contains(registry);
}

} // namespace

OpenShiftWatch::Config::Config(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , disablesRegistry(Dockercfg::disablesRegistry(type.kind, json[u"status"]))
    , externalUrls(json[u"status"][u"externalRegistryHostnames"].toVariant().toStringList())
{
}

OpenShiftWatch::OpenShiftWatch(Cluster &cluster)
    : m_cluster(cluster)
{
    follow(m_scope.token());
}

bool OpenShiftWatch::isLoading() const
{
    return !m_hasAsked
           || std::ranges::any_of(m_configs, [](const Store<Config> &store) { return store.status().isLoading(); });
}

bool OpenShiftWatch::isRegistryDisabled() const
{
    return std::ranges::any_of(m_configs, [](const Store<Config> &store) {
        return std::ranges::any_of(store.all(), &Config::disablesRegistry);
    });
}

QStringList OpenShiftWatch::externalUrls() const
{
    QStringList urls;
    for (const Store<Config> &store : m_configs) {
        for (const auto &config : store.all())
            urls += config->externalUrls;
    }
    return urls;
}

bool OpenShiftWatch::hidesExternalUrls() const
{
    return m_configs.value(u"Image"_s).status().state == FeedStatus::State::Forbidden;
}

Task<> OpenShiftWatch::follow(StopToken stop)
{
    do {
        const Result<QSet<QString>> groups = co_await m_cluster.discovery().groups(stop);
        if (stop.stop_requested())
            co_return;
        Presence presence = Presence::Unknown;
        if (groups)
            presence = groups->intersects({configGroup, imageGroup}) ? Presence::Alive : Presence::Absent;
        if (presence == Presence::Alive)
            watchConfig();
        const bool isFirst = !std::exchange(m_hasAsked, true);
        if (std::exchange(m_presence, presence) != presence || isFirst)
            emit changed();
    } while (m_presence != Presence::Alive
             && co_await sleepFor(m_cluster.client().clock(), m_presence == Presence::Unknown ? 3s : 60s, stop));
}

void OpenShiftWatch::watchConfig()
{
    const QMap<QString, QString> names{
        {u"ClusterVersion"_s, u"version"_s}, {u"ClusterOperator"_s, u"image-registry"_s}, {u"Image"_s, u"cluster"_s}};
    for (const auto &[kind, name] : names.asKeyValueRange()) {
        const Query query{.type = {configGroup, kind}, .fieldSelector = fieldEquals(u"metadata.name"_s, name)};
        const UntypedStore *store = m_configs.insert(kind, m_cluster.watch<Config>(query))->notifier();
        connect(store, &UntypedStore::changed, this, &OpenShiftWatch::changed);
        connect(store, &UntypedStore::statusChanged, this, &OpenShiftWatch::changed);
    }
}

} // namespace Pilothouse::Dockercfg
