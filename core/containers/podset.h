#pragma once

#include "core/kube/watch/cluster.h"

namespace Pilothouse {

/// What it takes to reach a pod's containers.
struct LivePod : Object
{
    struct Container
    {
        QString name;
        int restarts = 0;
        bool isRunning = false;
        bool hasRun = false;

        bool operator==(const Container &) const = default;
    };

    LivePod(const GroupKind &type, const QJsonObject &json);

    /// One with no name if there is none.
    [[nodiscard]] Container container(const QString &name) const;

    QList<Container> containers; ///< The default one first, and init containers last.
    QMap<int, QString> ports; ///< Those for TCP, with their names.
    bool isRunning = false;
    bool isReady = false;
};

using LivePodPtr = std::shared_ptr<const LivePod>;

/// The pods of a pod, a workload, a Service or a HelmRelease, as they come and go.
class PodSet : public QObject
{
    Q_OBJECT

public:
    static bool isDefinedFor(const GroupKind &type);

    explicit PodSet(Cluster &cluster);

    /// Adds those of \a id, and ends once they are listed.
    Task<Result<>> follow(ObjectId id, StopToken stop);
    /// Those that are ready come first, and those that are going last.
    [[nodiscard]] QList<LivePodPtr> pods() const;
    [[nodiscard]] LivePodPtr find(const ObjectId &id) const;

signals:
    void changed();

private:
    Task<Result<QList<Query>>> queriesFor(ObjectId id, StopToken stop);

    Cluster &m_cluster;
    QList<Store<LivePod>> m_stores;
};

} // namespace Pilothouse
