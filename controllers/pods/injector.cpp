#include "controllers/pods/injector.h"

#include "controllers/pods/injectorflags.h"
#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Consul {
namespace {

const QString usualNamespace = u"consul"_s;

std::unexpected<Error> unread(const QString &why)
{
    return failure(Error::Kind::Failed, u"consul-k8s's settings are not known: %1."_s.arg(why));
}

} // namespace

Injector::Injector(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , isRunning(json[u"status"][u"readyReplicas"].toInt() > 0)
    , settings(injectorSettingsIn(json[u"spec"][u"template"][u"spec"].toObject()))
{
}

InjectorWatch::InjectorWatch(Cluster &cluster)
    : m_lease(cluster, {u"consul-controller-lock"_s, usualNamespace})
{
    // Helm names it after the release, and labels it whatever that is.
    const QString usualName = fieldEquals(u"metadata.name"_s, u"consul-connect-injector"_s);
    m_stores = {cluster.watch<Injector>({.type = deploymentKind, .labelSelector = u"component=connect-injector"_s}),
                cluster.watch<Injector>({.type = deploymentKind, .fieldSelector = usualName})};
    connect(&m_lease, &CounterpartWatch::changed, this, &InjectorWatch::changed);
    for (const Store<Injector> &store : std::as_const(m_stores)) {
        connect(store.notifier(), &UntypedStore::changed, this, &InjectorWatch::changed);
        connect(store.notifier(), &UntypedStore::statusChanged, this, &InjectorWatch::changed);
    }
}

bool InjectorWatch::isLoading() const
{
    return m_lease.isLoading() || std::ranges::any_of(m_stores, &FeedStatus::isLoading, &Store<Injector>::status);
}

Presence InjectorWatch::presence() const
{
    if (m_lease.presence() == Presence::Alive || std::ranges::any_of(all(), &Injector::isRunning))
        return Presence::Alive;
    const auto showsAll = [](const FeedStatus &status) { return status.isLive() && status.sees(usualNamespace); };
    return std::ranges::all_of(m_stores, showsAll, &Store<Injector>::status) ? m_lease.presence() : Presence::Unknown;
}

Result<Store<Injector>::Ptr> InjectorWatch::find() const
{
    QList<Store<Injector>::Ptr> injectors = all();
    if (injectors.isEmpty() && presence() == Presence::Absent)
        return nullptr;
    if (injectors.isEmpty())
        return unread(u"no Deployment that you may read is its injector"_s);

    // One that is down has still set the proxies up. But anyone may label a Deployment in a namespace of their own,
    // and automatic mode does not stand down for one that is not running.
    const ObjectId first = injectors.first()->id;
    const bool isAnyRunning = std::ranges::any_of(injectors, &Injector::isRunning);
    injectors.removeIf([isAnyRunning](const auto &injector) {
        return isAnyRunning ? !injector->isRunning : injector->id.namespaceName != usualNamespace;
    });
    if (injectors.isEmpty())
        return unread(u"%1 is not running"_s.arg(first.path()));

    const Store<Injector>::Ptr chosen = injectors.first();
    for (const auto &injector : std::as_const(injectors)) {
        if (!injector->settings)
            return unread(u"in %1, %2"_s.arg(injector->id.path(), injector->settings.error().message));
        if (injector->settings != chosen->settings)
            return unread(u"%1 and %2 disagree"_s.arg(chosen->id.path(), injector->id.path()));
    }
    return chosen;
}

QList<Store<Injector>::Ptr> InjectorWatch::all() const
{
    QMap<ObjectId, Store<Injector>::Ptr> byId;
    for (const Store<Injector> &store : m_stores) {
        for (const auto &injector : store.all())
            byId.insert(injector->id, injector);
    }
    return byId.values();
}

} // namespace Pilothouse::Consul
