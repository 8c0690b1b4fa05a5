#include "controllers/dockercfg/registry.h"

#include "core/kube/cluster.h"

#include <QHostAddress>
#include <QRegularExpression>

namespace Pilothouse::Dockercfg {
namespace {

const GroupKind serviceKind{{}, u"Service"_s};

QStringList sortedSet(QStringList texts)
{
    texts.sort();
    texts.removeDuplicates();
    return texts;
}

} // namespace

std::optional<ObjectId> parseServiceName(const QString &text)
{
    const ObjectId id{serviceKind, text.section(u'/', 0, 0), text.section(u'/', 1)};
    return isNamespaceName(id.namespaceName) && isNamespaceName(id.name) ? std::optional(id) : std::nullopt;
}

bool isRegistryUrl(const QString &text)
{
    static const QRegularExpression form(
        uR"(\A(https?://)?([-A-Za-z0-9*.]+|\[[0-9A-Fa-f:]+\])(:\d{1,5})?(/[-\w./]*)?\z)"_s);
    return form.match(text).hasMatch();
}

RegistryService::RegistryService(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , clusterIp(json[u"spec"][u"clusterIP"].toString())
    , port(json[u"spec"][u"ports"][0][u"port"].toInt())
{
}

QStringList RegistryService::urls(const QString &clusterDomain) const
{
    const QHostAddress address(clusterIp);
    if (address.isNull() || port == 0)
        return {};
    QStringList hosts{u"%1.%2.svc"_s.arg(id.name, id.namespaceName)};
    if (!clusterDomain.isEmpty())
        hosts.append(hosts.first() + u'.' + clusterDomain);
    // An image's name cannot hold an IPv6 address.
    bool isIpv4 = false;
    if (const quint32 number = address.toIPv4Address(&isIpv4); isIpv4)
        hosts.append(QHostAddress(number).toString());

    QStringList urls = port == 80 || port == 443 ? hosts : QStringList();
    for (const QString &host : std::as_const(hosts))
        urls.append(host + u':' + QString::number(port));
    return sortedSet(urls);
}

QStringList UrlSet::wantedFor(const QStringList &present) const
{
    return isComplete ? urls : sortedSet(urls + present);
}

RegistryWatch::RegistryWatch(Cluster &cluster, Settings settings)
    : m_settings(std::move(settings))
{
    const QList<ObjectId> usual{{serviceKind, u"default"_s, u"docker-registry"_s},
                                {serviceKind, u"openshift-image-registry"_s, u"image-registry"_s}};
    for (const ObjectId &id : usual + m_settings.services) {
        const Query query{serviceKind, id.namespaceName, {}, fieldEquals(u"metadata.name"_s, id.name)};
        const UntypedStore *store = m_services.insert(id, cluster.watch<RegistryService>(query))->notifier();
        connect(store, &UntypedStore::changed, this, &RegistryWatch::changed);
        connect(store, &UntypedStore::statusChanged, this, &RegistryWatch::changed);
    }
}

FeedStatus RegistryWatch::status() const
{
    for (const Store<RegistryService> &store : m_services) {
        if (const FeedStatus status = store.status(); !status.isLive() && status.state != FeedStatus::State::Forbidden)
            return status;
    }
    return {FeedStatus::State::Live};
}

QList<RegistryWatch::Entry> RegistryWatch::entries() const
{
    QList<Entry> entries;
    for (const auto &[id, store] : m_services.asKeyValueRange()) {
        const bool isVisible = store.status().provesAbsenceIn(id.namespaceName);
        entries.append({id, store.find(id), isVisible, m_settings.services.contains(id)});
    }
    return entries;
}

UrlSet RegistryWatch::urls(const QStringList &more) const
{
    UrlSet set{m_settings.urls + more};
    for (const Entry &entry : entries()) {
        set.isComplete = set.isComplete && entry.isVisible;
        if (entry.service)
            set.urls += entry.service->urls(m_settings.clusterDomain);
    }
    set.urls = sortedSet(set.urls);
    return set;
}

} // namespace Pilothouse::Dockercfg
