#pragma once

#include "controllers/pods/lookup.h"
#include "controllers/pods/mapping/mapping.h"
#include "core/graph/relation.h"

namespace Pilothouse::Consul {

/// The cluster's side: pods, and the objects around them that their mappings depend on.
class PodWatch : public QObject
{
    Q_OBJECT

public:
    explicit PodWatch(Cluster &cluster);

    /// Call it once the signals are connected: another reader may have loaded the pods already.
    void catchUp();
    [[nodiscard]] FeedStatus status() const;
    [[nodiscard]] PodPtr find(const ObjectId &id) const { return m_pods.find(id); }
    [[nodiscard]] QList<ObjectId> ids() const { return m_pods.ids(); }
    /// The injected pods of that name, in any namespace.
    [[nodiscard]] QList<ObjectId> namesakesOf(const QString &name) const;

    /// Whether this cluster has, or has had while we watched, a node of that name and address.
    [[nodiscard]] bool hasHadNode(const QString &name, const QString &address) const;

    /// Reads what may not be watched. Call it before inputsFor().
    Task<> prepare(PodPtr pod, StopToken stop);
    [[nodiscard]] Inputs inputsFor(const PodPtr &pod, const Settings &settings, const Server &server) const;

signals:
    /// These pods, or something that they depend on.
    void changed(const QList<Pilothouse::ObjectId> &pods);
    /// An injected pod has gone, or has been replaced by another of its name.
    void departed(const Pilothouse::PodPtr &pod);
    void nodesChanged();
    void statusChanged();

private:
    void followPods(const QList<ObjectId> &ids);
    void followEndpoints(const QList<ObjectId> &ids);
    void followNeighbours(const QList<ObjectId> &ids);
    [[nodiscard]] QList<ObjectId> injectedWhere(const std::function<bool(const Pod &)> &holds) const;
    bool noteNode(const QString &name, const QStringList &addresses);
    [[nodiscard]] Result<QList<Membership>> membershipsOf(const Pod &pod) const;

    Store<Pod> m_pods;
    Store<Service> m_services;
    Store<Endpoints> m_endpoints;
    Lookup<Namespace> m_namespaces;
    Lookup<ClusterNode> m_nodes;
    /// By name and then namespace, so that namesakes are neighbours.
    QMap<std::pair<QString, QString>, PodPtr> m_injected;
    Relation m_members; ///< From Endpoints to pods.
    QHash<QString, QSet<QString>> m_nodeAddresses;
};

} // namespace Pilothouse::Consul
