#include "controllers/dockercfg/podwatch.h"

#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Dockercfg {

PodWatch::PodWatch(Cluster &cluster, Clock &clock)
    : m_cluster(cluster)
    , m_clock(clock)
    , m_pods(cluster.watch<Pod>(Pod::all()))
{
    connect(m_pods.notifier(), &UntypedStore::changed, this, &PodWatch::follow);
    connect(m_pods.notifier(), &UntypedStore::statusChanged, this, &PodWatch::changed);
}

void PodWatch::catchUp()
{
    follow(m_pods.ids());
}

PodPtr PodWatch::find(const ObjectId &id) const
{
    const PodPtr pod = m_pods.find(id);
    return pod && !pod->hasFinished ? pod : nullptr;
}

QList<ObjectId> PodWatch::usersOf(const ObjectId &secret) const
{
    QList<ObjectId> pods = m_secrets.sourcesOf(secret);
    std::ranges::sort(pods);
    return pods;
}

Task<Result<QList<Coverage>>> PodWatch::coverageOf(PodPtr pod, StopToken stop)
{
    if (m_clock.steady() >= m_coverageExpiry) {
        m_coverage.clear();
        m_coverageExpiry = m_clock.steady() + 10s;
    }
    QList<Coverage> all;
    for (const QString &name : pod->pullSecrets) {
        const ObjectId id{secretKind, pod->id.namespaceName, name};
        if (!m_coverage.contains(id) && isObjectName(name)) {
            const Result<QJsonObject> secret = co_await m_cluster.fetch(id, stop);
            if (!secret && secret.error().kind != Error::Kind::NotFound
                && secret.error().kind != Error::Kind::Forbidden)
                co_return failure(secret.error());
            m_coverage.insert(id, Coverage::of(secret));
        }
        all.append(m_coverage.value(id));
    }
    co_return all;
}

void PodWatch::follow(const QList<ObjectId> &ids)
{
    QList<ObjectId> concerned;
    bool usersChanged = false;
    for (const ObjectId &id : ids) {
        const PodPtr pod = find(id);
        QList<ObjectId> secrets;
        for (const QString &name : pod ? pod->pullSecrets : QStringList())
            secrets.append({secretKind, id.namespaceName, name});
        usersChanged = m_secrets.set(id, secrets) || usersChanged;

        QList<ObjectId> account;
        if (pod && pod->failedPull)
            account.append({serviceAccountKind, id.namespaceName, pod->serviceAccountOrDefault()});
        if (m_accounts.set(id, account) || !account.isEmpty())
            concerned.append(id);
    }
    emit failuresChanged(concerned);
    if (usersChanged)
        emit changed();
}

} // namespace Pilothouse::Dockercfg
