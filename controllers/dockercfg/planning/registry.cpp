#include "controllers/dockercfg/planning/registry.h"

#include "core/base/text.h"
#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"
#include "core/secrets/masking.h"

#include <QHostAddress>
#include <QRegularExpression>

namespace Pilothouse::Dockercfg {
namespace {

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
    return isComplete() ? urls : sortedSet(urls + present);
}

QString urlsText(const QStringList &urls)
{
    return forDisplay(listed(urls, 12));
}

RegistryWatch::RegistryWatch(Cluster &cluster, Settings settings)
    : m_settings(std::move(settings))
{
    const QList<ObjectId> usual{{serviceKind, u"default"_s, u"docker-registry"_s},
                                {serviceKind, u"openshift-image-registry"_s, u"image-registry"_s}};
    for (const ObjectId &id : usual + m_settings.services) {
        const Query query{serviceKind, id.namespaceName, {}, fieldEquals(u"metadata.name"_s, id.name)};
        const UntypedStore *store = m_services.insert(id, cluster.watch<RegistryService>(query))->notifier();
        connect(store, &UntypedStore::changed, this, &RegistryWatch::noteWhatExists);
        connect(store, &UntypedStore::statusChanged, this, &RegistryWatch::changed);
    }
    noteWhatExists();
}

void RegistryWatch::noteWhatExists()
{
    for (const Entry &entry : entries()) {
        if (entry.service)
            m_seen.insert(entry.id);
    }
    emit changed();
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
    QStringList unread;
    for (const Entry &entry : entries()) {
        if (entry.service)
            set.urls += entry.service->urls(m_settings.clusterDomain);
        if (!entry.isVisible) {
            unread.append(entry.id.path());
            set.isUndecided = set.isUndecided || entry.wasAskedFor;
        }
    }
    set.urls = sortedSet(set.urls);
    if (const Result<> named = checkNames(); !named) {
        set.doubt = named.error().message;
        set.isUndecided = true;
    } else if (!unread.isEmpty()) {
        set.doubt =
            u"You may not read the %1 %2."_s.arg(unread.size() == 1 ? u"Service"_s : u"Services"_s, listed(unread));
        set.isUndecided = set.isUndecided || set.urls.isEmpty();
    }
    return set;
}

Result<> RegistryWatch::checkNames() const
{
    for (const Entry &entry : entries()) {
        if (entry.wasAskedFor && entry.isVisible && !entry.service && !m_seen.contains(entry.id)) {
            return failure(Error::Kind::BadInput, u"The registry's Service %1 does not exist."_s.arg(entry.id.path()),
                           u"Correct --registry-service, or the page's settings."_s);
        }
    }
    return {};
}

} // namespace Pilothouse::Dockercfg
