#pragma once

#include "core/incidents/causemap.h"
#include "core/kube/kinds/consumer.h"
#include "core/kube/watch/list.h"

namespace Pilothouse {
class Cluster;
} // namespace Pilothouse

namespace Pilothouse::Incidents {

/// Reads the objects whose being unready has made a row fail.
using UnreadyFinder = std::function<Task<QList<Node>>(ObjectId row, StopToken stop)>;

Task<Result<QList<ConsumerPtr>>> listConsumers(Cluster *cluster, Query query, StopToken stop);

/// Reads what no controller watches: the workloads behind a failure, their pods, and what those lack. It remembers
/// what it has read until forget(). What cannot be read is missing only if kubelet says so.
class Investigator
{
public:
    explicit Investigator(Cluster &cluster);

    /// The unready objects behind a failed row, down to their pods.
    Task<QList<Statement>> followDown(UnreadyFinder findUnready, Node row, StopToken stop);
    /// The pod, with links to what it lacks, and a statement on each of those that exists but lacks a key.
    Task<QList<Statement>> examinePod(ConsumerPtr pod, StopToken stop);
    /// Any object, and its pods that are not ready. \a verdict stands unless it or they say more.
    Task<QList<Statement>> examine(Node verdict, StopToken stop);
    void forget();

private:
    using Findings = std::pair<QString, QList<Statement>>; ///< After the message that led to them.

    /// No value if it cannot be looked up.
    Task<std::optional<bool>> isMissing(ObjectId id, StopToken stop);

    Cluster &m_cluster;
    QHash<ObjectId, Findings> m_followed;
    QHash<ObjectId, Findings> m_examined;
    QHash<ObjectId, std::optional<bool>> m_isMissing;
};

} // namespace Pilothouse::Incidents
