#include "core/incidents/watched.h"

#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Incidents {

Watched::Watched(Cluster &cluster)
    : m_cluster(cluster)
{
}

void Watched::start()
{
    const auto listenTo = [this](const auto &store) {
        connect(store.notifier(), &UntypedStore::changed, this, &Watched::follow);
        connect(store.notifier(), &UntypedStore::statusChanged, this, &Watched::changed);
        follow(store.ids());
    };
    m_pods = m_cluster.watch<Pod>(Pod::all());
    listenTo(m_pods);
    for (const GroupKind &type :
         {deploymentKind, statefulSetKind, daemonSetKind, nodeKind, namespaceKind, persistentVolumeClaimKind,
          apiServiceKind, validatingWebhooksKind, mutatingWebhooksKind, externalSecretKind, certificateKind})
        listenTo(*m_stores.insert(type, m_cluster.watch<Finding>({type})));
}

bool Watched::isLoading() const
{
    const auto isLate = [](const auto &store) { return store.status().isLoading(); };
    return isLate(m_pods) || std::ranges::any_of(m_stores, isLate);
}

QStringList Watched::unreadKinds() const
{
    QStringList kinds;
    if (m_pods.status().state == FeedStatus::State::Forbidden)
        kinds.append(podKind.kind);
    for (const auto &[type, store] : m_stores.asKeyValueRange()) {
        if (store.status().state == FeedStatus::State::Forbidden)
            kinds.append(type.kind);
    }
    return kinds;
}

QList<FindingPtr> Watched::noteworthyOwnedBy(const ObjectId &owner) const
{
    QList<ObjectId> ids = m_owned.value(owner).values();
    std::ranges::sort(ids);
    QList<FindingPtr> owned;
    for (const ObjectId &id : std::as_const(ids))
        owned.append(m_noteworthy.value(id));
    return owned;
}

std::optional<FindingPtr> Watched::find(const ObjectId &id) const
{
    if (FindingPtr finding = stored(id))
        return finding;
    if (const PodPtr pod = id.type == podKind ? m_pods.find(id) : nullptr) {
        const auto healthy = std::make_shared<Finding>();
        static_cast<Object &>(*healthy) = *pod;
        return healthy;
    }
    const FeedStatus status = id.type == podKind ? m_pods.status() : m_stores.value(id.type).status();
    return status.provesAbsenceIn(id.namespaceName) ? std::optional<FindingPtr>(nullptr) : std::nullopt;
}

QList<ObjectId> Watched::unreadyPods(const QString &namespaceName, const QMap<QString, QString> &selector) const
{
    QList<ObjectId> ids;
    for (auto entry = m_noteworthy.lowerBound({podKind, namespaceName, {}});
         entry != m_noteworthy.cend() && !selector.isEmpty(); ++entry) {
        const PodPtr pod = entry.key().namespaceName == namespaceName ? m_pods.find(entry.key()) : nullptr;
        if (!pod)
            break;
        const auto isMet = [&](const QString &key) { return pod->labels.value(key) == selector.value(key); };
        if (!pod->hasFinished && std::ranges::all_of(selector.keys(), isMet))
            ids.append(pod->id);
    }
    return ids;
}

FindingPtr Watched::stored(const ObjectId &id) const
{
    if (id.type != podKind)
        return m_stores.value(id.type).find(id);
    const PodPtr pod = m_pods.find(id);
    return pod ? pod->unready : nullptr;
}

void Watched::follow(const QList<ObjectId> &ids)
{
    bool hasChanged = false;
    for (const ObjectId &id : ids) {
        const FindingPtr before = m_noteworthy.take(id);
        for (const ObjectId &owner : before ? before->owners : QList<ObjectId>()) {
            if (m_owned[owner].remove(id) && m_owned[owner].isEmpty())
                m_owned.remove(owner);
        }
        const FindingPtr now = stored(id);
        const bool isNoteworthy = now && (!now->trouble.isEmpty() || !now->suspects.isEmpty());
        if (isNoteworthy) {
            m_noteworthy.insert(id, now);
            for (const ObjectId &owner : now->owners)
                m_owned[owner].insert(id);
        }
        hasChanged = hasChanged || before || isNoteworthy;
    }
    if (hasChanged)
        emit changed();
}

} // namespace Pilothouse::Incidents
