#pragma once

#include "core/kube/kinds/pod.h"
#include "core/kube/watch/store.h"

namespace Pilothouse::Incidents {

/// The kinds that are an incident by themselves when they are in trouble, whoever manages them.
class Watched : public QObject
{
    Q_OBJECT

public:
    explicit Watched(Cluster &cluster);

    void start();
    [[nodiscard]] bool isStarted() const { return m_pods.notifier() != nullptr; }
    [[nodiscard]] bool isLoading() const;
    /// Those that the cluster has, and that cannot be listed.
    [[nodiscard]] QStringList unreadKinds() const;

    /// All that have trouble, or suspects to be looked at anyway.
    [[nodiscard]] const QMap<ObjectId, FindingPtr> &noteworthy() const { return m_noteworthy; }
    [[nodiscard]] QList<FindingPtr> noteworthyOwnedBy(const ObjectId &owner) const;
    /// No value if it takes a request to tell. Null if it does not exist.
    [[nodiscard]] std::optional<FindingPtr> find(const ObjectId &id) const;
    [[nodiscard]] QList<ObjectId> unreadyPods(const QString &namespaceName,
                                              const QMap<QString, QString> &selector) const;

signals:
    void changed();

private:
    void follow(const QList<ObjectId> &ids);
    [[nodiscard]] FindingPtr stored(const ObjectId &id) const;

    Cluster &m_cluster;
    Store<Pod> m_pods;
    QMap<GroupKind, Store<Finding>> m_stores;
    QMap<ObjectId, FindingPtr> m_noteworthy;
    QHash<ObjectId, QSet<ObjectId>> m_owned;
};

} // namespace Pilothouse::Incidents
