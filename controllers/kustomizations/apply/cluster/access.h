#pragma once

#include "controllers/kustomizations/apply/cluster/fluxflags.h"
#include "controllers/kustomizations/apply/cluster/spec.h"
#include "core/kube/watch/cluster.h"
#include "core/runtime/writing/writegate.h"

namespace Pilothouse::Flux {

/// Where a Kustomization's objects go, and as whom. Nothing here comes from a store.
struct Access
{
    [[nodiscard]] Step step(Verb verb, const ObjectId &target, const QString &reason) const;

    Cluster *cluster = nullptr;
    QString destination = clusterDestination;
    QString impersonate = {};
};

/// Empty only if the object, or its kind, does not exist. It is read in \a version if that is served, and otherwise in
/// the one that the server prefers.
Task<Result<QJsonObject>> lookUp(Access access, ObjectId id, QString version, StopToken stop);
Task<Result<QList<ObjectId>>> listIds(Access access, Query query, StopToken stop);

/// The result of \a work for each item, in their order, with a few under way at a time.
template<typename Value, typename Item, typename Work>
Task<QList<Value>> forEach(QList<Item> items, Work work)
{
    constexpr qsizetype atOnce = 8;
    std::vector<Task<Value>> tasks;
    QList<Value> values;
    while (values.size() < items.size()) {
        while (std::ssize(tasks) < std::min(items.size(), values.size() + atOnce))
            tasks.push_back(work(items.at(std::ssize(tasks))));
        const Value value = co_await tasks[values.size()];
        values.append(value);
    }
    co_return values;
}

/// Opens the way to each Kustomization's cluster. A remote one becomes a destination with a lock of its own.
class Accesses
{
public:
    /// Contexts of the user's, by the name of the ConfigMap in kubeConfig.configMapRef that each stands for.
    using Contexts = QMap<QString, ContextConfig>;

    Accesses(Cluster &home, WriteGate &gate);

    Task<Result<Access>> open(ObjectId kustomization, ApplySpec spec, FluxFlags flags, Contexts contexts,
                              StopToken stop);

private:
    struct Remote
    {
        QString destination;
        std::unique_ptr<Cluster> cluster;
    };

    Task<Result<ContextConfig>> configIn(ObjectId secret, QString key, StopToken stop);
    Access accessTo(const ContextConfig &config);

    Cluster &m_home;
    WriteGate &m_gate;
    std::vector<Remote> m_remotes;
};

} // namespace Pilothouse::Flux
