#include "core/containers/podset.h"

#include "core/objects/kinds.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

/// From a Service's plain map, or a workload's LabelSelector.
QString selectorText(const GroupKind &type, const QJsonValue &selector)
{
    QStringList terms;
    const QJsonObject labels = (type == serviceKind ? selector : selector[u"matchLabels"]).toObject();
    for (auto label = labels.begin(); label != labels.end(); ++label)
        terms.append(label.key() + u'=' + label->toString());
    for (const QJsonValue term : selector[u"matchExpressions"].toArray()) {
        const QString key = term[u"key"].toString();
        const QString test = term[u"operator"].toString().toLower();
        if (test == u"in" || test == u"notin")
            terms.append(u"%1 %2 (%3)"_s.arg(key, test, term[u"values"].toVariant().toStringList().join(u',')));
        else
            terms.append(test == u"exists" ? key : u'!' + key);
    }
    return terms.join(u',');
}

struct PodOwner : Object
{
    PodOwner(const GroupKind &type, const QJsonObject &json)
        : Object(type, json)
        , selector(selectorText(type, json[u"spec"][u"selector"]))
        , manager(managerOf(json))
        , releaseName(json[u"metadata"][u"annotations"][u"meta.helm.sh/release-name"].toString())
    {
    }

    QString selector;
    std::optional<ObjectId> manager;
    QString releaseName;
};

const QList<GroupKind> &selectingKinds()
{
    static const QList<GroupKind> kinds{deploymentKind, statefulSetKind, daemonSetKind, jobKind};
    return kinds;
}

} // namespace

LivePod::LivePod(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , isRunning(json[u"status"][u"phase"] == "Running"_L1)
{
    const QJsonValue status = json[u"status"];
    for (const QJsonValue condition : status[u"conditions"].toArray())
        isReady = isReady || (condition[u"type"] == "Ready"_L1 && condition[u"status"] == "True"_L1);
    QHash<QString, QJsonValue> statuses;
    for (const QString &list : {u"containerStatuses"_s, u"initContainerStatuses"_s}) {
        for (const QJsonValue entry : status[list].toArray())
            statuses.insert(entry[u"name"].toString(), entry);
    }
    for (const QString &list : {u"containers"_s, u"initContainers"_s}) {
        for (const QJsonValue spec : json[u"spec"][list].toArray()) {
            const QString name = spec[u"name"].toString();
            const QJsonValue own = statuses.value(name);
            const bool runs = own.isObject() ? own[u"state"][u"running"].isObject() : isRunning;
            const bool hasEnded =
                own[u"state"][u"terminated"].isObject() || own[u"lastState"][u"terminated"].isObject();
            containers.append({name, own[u"restartCount"].toInt(), runs, runs || hasEnded});
            for (const QJsonValue port : spec[u"ports"].toArray()) {
                if (port[u"protocol"].toString(u"TCP"_s) == u"TCP")
                    ports.insert(port[u"containerPort"].toInt(), port[u"name"].toString());
            }
        }
    }
    const QJsonValue preferred = json[u"metadata"][u"annotations"][u"kubectl.kubernetes.io/default-container"];
    std::ranges::stable_partition(containers, [&preferred](const Container &any) { return preferred == any.name; });
}

LivePod::Container LivePod::container(const QString &name) const
{
    const auto found = std::ranges::find(containers, name, &Container::name);
    return found == containers.cend() ? Container() : *found;
}

bool PodSet::isDefinedFor(const GroupKind &type)
{
    return selectingKinds().contains(type)
           || QList{podKind, replicaSetKind, serviceKind, fluxReleaseKind}.contains(type);
}

PodSet::PodSet(Cluster &cluster)
    : m_cluster(cluster)
{
}

Task<Result<>> PodSet::follow(ObjectId id, StopToken stop)
{
    const Result<QList<Query>> queries = co_await queriesFor(id, stop);
    if (!queries)
        co_return failure(queries.error());
    QList<Store<LivePod>> added;
    for (const Query &query : *queries) {
        const UntypedStore *store = added.emplaceBack(m_cluster.watch<LivePod>(query)).notifier();
        connect(store, &UntypedStore::changed, this, &PodSet::changed);
        connect(store, &UntypedStore::statusChanged, this, &PodSet::changed);
    }
    m_stores += added;
    const auto isLoading = [](const Store<LivePod> &store) { return store.status().isLoading(); };
    if (!co_await until(this, &PodSet::changed, [&] { return std::ranges::none_of(added, isLoading); }, stop))
        co_return cancelled();
    for (const Store<LivePod> &store : std::as_const(added)) {
        if (!store.status().isLive())
            co_return failure(store.status().error);
    }
    co_return {};
}

Task<Result<QList<Query>>> PodSet::queriesFor(ObjectId id, StopToken stop)
{
    if (id.type == podKind)
        co_return QList{Query{podKind, id.namespaceName, {}, fieldEquals(u"metadata.name"_s, id.name)}};
    const Result<QJsonObject> object = co_await m_cluster.fetch(id, stop);
    if (!object)
        co_return failure(object.error());
    if (id.type != fluxReleaseKind) {
        const QString selector = PodOwner(id.type, *object).selector;
        if (selector.isEmpty())
            co_return failure(Error::Kind::Refused, u"%1 %2 selects no pods."_s.arg(id.type.kind, id.path()));
        co_return QList{Query{podKind, id.namespaceName, selector}};
    }

    QList<Query> queries;
    const QString home = object->value(u"spec")[u"targetNamespace"].toString(id.namespaceName);
    for (const GroupKind &type : selectingKinds()) {
        const auto workloads = co_await m_cluster.list<PodOwner>({type, home}, stop);
        if (!workloads && type == deploymentKind)
            co_return failure(workloads.error());
        for (const auto &workload : workloads.value_or(QList<std::shared_ptr<const PodOwner>>())) {
            if (workload->manager ? workload->manager == id : workload->releaseName == id.name)
                queries.append({podKind, home, workload->selector});
        }
    }
    co_return queries;
}

QList<LivePodPtr> PodSet::pods() const
{
    QMap<ObjectId, LivePodPtr> byId;
    for (const Store<LivePod> &store : m_stores) {
        for (const LivePodPtr &pod : store.all())
            byId.insert(pod->id, pod);
    }
    QList<LivePodPtr> all = byId.values();
    std::ranges::stable_sort(
        all, {}, [](const LivePodPtr &pod) { return std::tuple(pod->deleting, !pod->isReady, !pod->isRunning); });
    return all;
}

LivePodPtr PodSet::find(const ObjectId &id) const
{
    for (const Store<LivePod> &store : m_stores) {
        if (LivePodPtr pod = store.find(id))
            return pod;
    }
    return nullptr;
}

} // namespace Pilothouse
